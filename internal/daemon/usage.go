package daemon

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"agentd/internal/conversation/usage"
	"agentd/rpc"
)

func (d *daemon) usage(c *call, params rpc.UsageParams) (report rpc.UsageReport, err error) {
	grouping := usage.Grouping{By: cmp.Or(params.By, rpc.ByDay), Since: params.Since, ProjectOf: d.projectOf}
	if !slices.Contains(rpc.UsageGroups(), grouping.By) {
		return report, rpc.Errorf(rpc.CodeInvalidParams, "badGroup", "cannot count by %.40q; use one of %s", params.By, strings.Join(rpc.UsageGroups(), ", "))
	}
	if grouping.Zone, err = time.LoadLocation(cmp.Or(params.TimeZone, "Local")); err != nil {
		return report, rpc.Errorf(rpc.CodeInvalidParams, "badTimeZone", "there is no time zone %.80q; use a name such as Europe/Oslo or UTC", params.TimeZone)
	}
	d.addClientRoots(c)
	selection, err := d.selectUsage(params.Agent)
	if err != nil {
		return report, err
	}
	return rpc.UsageReport{Rows: selection.Report(grouping)}, nil
}

// selectUsage selects the requests of an agent, also a removed one, or with no name all requests.
func (d *daemon) selectUsage(nameOrID string) (usage.Selection, error) {
	if nameOrID == "" {
		return d.meter.All()
	}
	found, err := d.find(nameOrID)
	if err == nil {
		return d.meter.Of(d.sessionsOf(&found))
	}
	if sessions := d.sessionsOfRemoved(nameOrID); len(sessions) > 0 {
		return d.meter.Of(sessions)
	}
	return usage.Selection{}, err
}

// addUsage gives each of an agent's turns the requests from its start until the next turn's.
func (d *daemon) addUsage(nameOrID string, turns []rpc.TurnSummary) {
	if len(turns) == 0 {
		return
	}
	selection, err := d.selectUsage(nameOrID)
	if err != nil {
		return
	}
	starts := make([]time.Time, len(turns))
	for i, turn := range turns {
		if starts[i] = turn.StartedAt; i > 0 && starts[i].Before(starts[i-1]) {
			starts[i] = starts[i-1] // A clock has been set back.
		}
	}
	for i, sum := range selection.Between(starts) {
		turns[i].Usage = unlessNone(sum)
	}
}

func unlessNone(sum rpc.Usage) *rpc.Usage {
	if sum == (rpc.Usage{}) {
		return nil
	}
	return &sum
}
