package hosts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"agentd/internal/config"
	"agentd/internal/system/sock"
	"agentd/rpc"
)

const (
	firstRetryAfter, lastRetryAfter = 250 * time.Millisecond, 30 * time.Second
	// greetWithin ends a command that connects and then says nothing.
	greetWithin = 30 * time.Second
)

// link keeps the connection to one host.
type link struct {
	// keepsTimes is false for a host of a release that would ignore a message's time.
	keepsTimes atomic.Bool

	*Hosts
	name string
	host config.Host
	ctx  context.Context
	stop context.CancelFunc
	// tried closes when the first attempt has succeeded or failed, and ended when run returns.
	tried, ended chan struct{}
	madeAt       time.Time
	// hurry cuts the pause before the next attempt short.
	hurry chan struct{}

	mu   sync.Mutex
	conn *rpc.Conn
	// changed is closed and replaced when an attempt succeeds or a connection ends.
	changed chan struct{}
	fault   string
	agents  []rpc.Agent
	// callers are the clients whose agent/start or session/search is on its way.
	callers map[*rpc.Request]bool
	// landers are the clients whose agent/land is on its way, each with the agent that it named.
	landers map[*rpc.Request]string
	// lastSend closes when the latest send has its answer.
	lastSend chan struct{}
}

func newLink(h *Hosts, name string, host config.Host) *link {
	l := &link{
		Hosts: h, name: name, host: host, madeAt: time.Now(), callers: map[*rpc.Request]bool{}, fault: "still connecting",
		tried: make(chan struct{}), ended: make(chan struct{}), hurry: make(chan struct{}, 1), changed: make(chan struct{}),
	}
	l.ctx, l.stop = context.WithCancel(h.ctx)
	return l
}

func (l *link) run() {
	defer close(l.ended)
	defer l.replaceAll(nil)
	tried := sync.OnceFunc(func() { close(l.tried) })
	for pause := firstRetryAfter; l.ctx.Err() == nil; pause = min(2*pause, lastRetryAfter) {
		err := l.connect(func() {
			tried()
			pause = firstRetryAfter
		})
		l.setConn(nil, err.Error())
		l.markLost()
		tried()
		select {
		case <-time.After(pause):
		case <-l.hurry:
			time.Sleep(firstRetryAfter)
		case <-l.ctx.Done():
		}
	}
}

// connect follows the host until the connection ends, and says why it did.
func (l *link) connect(connected func()) error {
	args := commandOn(l.host, "serve", "--stdio")
	command := exec.Command(args[0], args[1:]...)
	var stderr lastWords
	command.Env, command.Stderr, command.WaitDelay = l.env, &stderr, 100*time.Millisecond
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	socket, err := sock.Start(command)
	if err != nil {
		return err
	}
	notifications := make(chan *rpc.Request, 256)
	conn := rpc.NewClient(sock.PastGreeting(socket, "Content-Length:"), func(ctx context.Context, req *rpc.Request) (any, error) {
		if req.Method == rpc.MethodAgentSetupOutput {
			// At once, so that it comes before the start's result.
			l.tellCallers(rpc.MethodAgentStart, req)
			return nil, nil
		}
		if req.Method == rpc.MethodSessionIndexProgress {
			l.tellCallers(rpc.MethodSessionSearch, req)
			return nil, nil
		}
		if req.Method == rpc.MethodAgentLandProgress {
			l.tellLanders(req)
			return nil, nil
		}
		select {
		case notifications <- req:
		case <-ctx.Done():
		}
		return nil, nil
	})
	if err = l.greet(conn); err == nil {
		connected()
		err = l.follow(conn, notifications)
	}
	_ = conn.Close()
	_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
	_ = command.Wait()
	if !errors.Is(err, rpc.ErrClosed) {
		return err
	}
	if code := command.ProcessState.ExitCode(); code > 0 && stderr.String() == "" {
		return fmt.Errorf("%s exited with code %d", args[0], code)
	}
	return errors.New(cmp.Or(stderr.String(), "the connection ended"))
}

func (l *link) greet(conn *rpc.Conn) error {
	ctx, cancel := context.WithTimeout(l.ctx, greetWithin)
	defer cancel()
	var greeting rpc.InitializeResult
	var start rpc.Subscription
	err := conn.Call(ctx, rpc.MethodInitialize, rpc.InitializeParams{ProtocolVersion: new(rpc.ProtocolVersion), ClientName: "agentd"}, &greeting)
	if err == nil {
		err = conn.Call(ctx, rpc.MethodAgentSubscribe, rpc.SubscribeParams{Local: true, Reviews: true}, &start)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("no answer within %v", greetWithin)
	}
	if err == nil {
		l.keepsTimes.Store(greeting.Capabilities[rpc.CapabilityAt])
		l.setConn(conn, "")
		l.replaceAll(start.Agents)
	}
	return err
}

func (l *link) follow(conn *rpc.Conn, notifications <-chan *rpc.Request) error {
	for {
		select {
		case req := <-notifications:
			l.apply(req)
		case <-conn.Done():
			return rpc.ErrClosed
		case <-l.ctx.Done():
			return l.ctx.Err()
		}
	}
}

func (l *link) setConn(conn *rpc.Conn, fault string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.conn, l.fault = conn, fault
	close(l.changed)
	l.changed = make(chan struct{})
}

func (l *link) status() rpc.Host {
	l.mu.Lock()
	defer l.mu.Unlock()
	return rpc.Host{Name: l.name, Connected: l.conn != nil, Error: l.fault}
}

// awaitFirstTry lets the list that started the daemon have a quick host's agents.
func (l *link) awaitFirstTry() {
	select {
	case <-l.tried:
	case <-time.After(time.Until(l.madeAt.Add(answerWithin))):
	}
}

// connection returns a connection other than a broken one. If there is none, it waits for
// the next attempt, or with patience for as many as ctx allows.
func (l *link) connection(ctx context.Context, broken *rpc.Conn, patient bool) (*rpc.Conn, error) {
	for waited := false; ; waited = true {
		l.mu.Lock()
		conn, changed := l.conn, l.changed
		l.mu.Unlock()
		if conn != nil && conn != broken {
			return conn, nil
		}
		if waited && !patient {
			return nil, l.unreachable()
		}
		if !waited {
			select {
			case l.hurry <- struct{}{}:
			default:
			}
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, l.unreachable()
		case <-l.ctx.Done():
			return nil, l.unreachable()
		}
	}
}

func (l *link) unreachable() error {
	return rpc.Errorf(rpc.CodeFailed, "hostUnreachable", "the host %s cannot be reached: %s", l.name, l.status().Error)
}

// callNow makes a request only if the host is connected.
func (l *link) callNow(ctx context.Context, method string, params, result any) error {
	l.mu.Lock()
	conn := l.conn
	l.mu.Unlock()
	if conn == nil {
		return rpc.ErrClosed
	}
	return conn.Call(ctx, method, params, result)
}
