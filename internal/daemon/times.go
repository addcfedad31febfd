package daemon

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"agentd/internal/agent"
	"agentd/internal/system/wallclock"
	"agentd/rpc"
)

// pinTime turns a request's time of day into a moment. Only this machine knows the client's time zone,
// so that is done before the request may go to another.
func (c *call) pinTime() error {
	var given struct{ At, TimeZone string }
	var params map[string]json.RawMessage
	timed := c.Method == rpc.MethodAgentSend || c.Method == rpc.MethodMessageEdit || c.Method == rpc.MethodMessageRetry
	if !timed || c.Decode(&given) != nil || !wallclock.IsLocal(given.At) || c.Decode(&params) != nil {
		return nil //nolint:nilerr // The method itself reports bad params.
	}
	zone, err := c.clientZone(given.TimeZone)
	if err != nil {
		return badTime(given.At, err)
	}
	at, err := wallclock.Parse(given.At, time.Now().In(zone))
	if err != nil {
		return badTime(given.At, err)
	}
	if params["at"], err = json.Marshal(at); err == nil {
		c.Params, err = json.Marshal(params)
	}
	return err
}

// clientZone returns the time zone that a request gives, or else that of the client's process.
func (c *call) clientZone(given string) (*time.Location, error) {
	env, _ := c.clientEnv(nil) // Without it, the machine's zone is the best guess.
	if name, set := env["TZ"]; set {
		given = cmp.Or(given, name, "UTC")
	}
	return wallclock.Zone(given)
}

func badTime(text string, why error) error {
	return rpc.Errorf(rpc.CodeInvalidParams, "badTime", "a message cannot be held until %.60q: %v", text, why)
}

// setTime gives a message the time that a request names. It runs on the agent's goroutine.
func (r *runner) setTime(m *rpc.Message, text string) (err error) {
	switch word := strings.ToLower(strings.TrimSpace(text)); {
	case text == "", word == rpc.AtNow:
		m.At, m.AtReset = time.Time{}, false
	case word == rpc.AtReset:
		m.At, err = r.agent.ResetTime()
		m.AtReset = true
	default:
		if m.At, err = wallclock.Parse(text, time.Now()); err != nil {
			return badTime(text, err)
		}
		m.AtReset = false
	}
	return err
}

// alarm brings a Tick at a time of day, even if the machine has slept, which the runner's timer does not count.
type alarm struct {
	at   time.Time
	stop func()
}

// setAlarm replaces the agent's alarm. The zero time is none.
func (r *runner) setAlarm(at time.Time) {
	if at.Equal(r.alarm.at) {
		return
	}
	if r.alarm.stop != nil {
		r.alarm.stop()
	}
	if r.alarm = (alarm{at: at}); at.IsZero() {
		return
	}
	r.alarm.stop = wallclock.Alarm(at, func() {
		r.post(func() {
			// If the clock has been set back meanwhile, the step asks for the same time again.
			r.setAlarm(time.Time{})
			r.step(agent.Tick{})
		})
	})
}
