// Package selftest runs an installed CLI under agentd, against the scripted model in a scratch
// home, and judges by what reached the model or the disk. Its checks serve agentd selftest, the
// conformance suite and the version matrix.
package selftest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

// Options say how to test a CLI.
type Options struct {
	// Agentd is the binary under test.
	Agentd string
	// Env is the caller's environment. It serves only to find the CLI and its Node.js.
	Env rpc.Env
	// Questions adds a check for each kind of question.
	Questions bool
	// Large adds a message and an answer that a terminal passes on in many pieces.
	Large bool
	// Only, if not nil, picks checks by name.
	Only *regexp.Regexp
	// Patience bounds each wait. Time in which the CLI or agentd is at work counts a fifth,
	// or less on a crowded machine. Zero means 10 s.
	Patience time.Duration
	// RestartWithin, if not zero, is how long after the start a failed check is still followed by the rest.
	RestartWithin time.Duration
	// Keep is a folder for recordings, or empty.
	Keep string
	// Mending keeps only what failed, and adds the CLI's transcript and the model's last request.
	Mending bool
}

// Report is how one CLI did.
type Report struct {
	Kind    string  `json:"kind"`
	Version string  `json:"version"`
	Passed  bool    `json:"passed"`
	Checks  []Check `json:"checks"`
}

// Check is how one check went.
type Check struct {
	Name   string `json:"name"`
	Passed bool   `json:"passed"`
	Why    string `json:"why"`
	// NotOffered marks a pass that shows nothing, as this version lacks the feature.
	NotOffered bool `json:"notOffered,omitempty"`
	// NotRun marks a check that an earlier failure kept from running.
	NotRun bool `json:"notRun,omitempty"`
	// Unsafe marks a failure in which something was typed or run wrongly.
	Unsafe bool `json:"unsafe,omitempty"`
	// Evidence is the screen of a check that failed or was not offered, and what agentd and the model saw.
	Evidence string `json:"-"`
}

// ErrNotInstalled says that the CLI's program is not on PATH.
var ErrNotInstalled = errors.New("not installed")

// Run tests one CLI. However it ends, it leaves no process, and no file outside Options.Keep.
// An error means that there is no verdict on the CLI.
func Run(ctx context.Context, cli *aca.CLI, options Options) (Report, error) {
	report := Report{Kind: cli.Kind}
	options.Patience = cmp.Or(options.Patience, 10*time.Second)
	found, err := findProgram(ctx, cli.Programs[0], options.Env)
	if err != nil {
		return report, err
	}
	list := checks(options.Questions)
	if options.Large {
		list = append(largeChecks(), list...)
	}
	if options.Only != nil {
		list = slices.DeleteFunc(list, func(c check) bool { return !options.Only.MatchString(c.name) })
	}
	if len(list) == 0 {
		return report, fmt.Errorf("no check's name matches %q", options.Only)
	}

	asking, stopAsking := context.WithCancel(ctx)
	defer stopAsking()
	asked := make(chan error, 1)
	go func() {
		var err error
		report.Version, err = found.version(asking, cli)
		asked <- err
	}()
	s := suite{cli: cli, program: found, options: options, began: time.Now()}
	results, err := s.run(ctx, list)
	defer time.AfterFunc(options.Patience/5, stopAsking).Stop()
	err = errors.Join(err, <-asked, ctx.Err())
	report.Checks = results
	report.Passed = err == nil && !slices.ContainsFunc(results, func(c Check) bool { return !c.Passed })
	return report, err
}

// suite takes one CLI through the checks. They share an agent until one fails.
type suite struct {
	cli     *aca.CLI
	program program
	options Options
	began   time.Time

	current  *session
	failures int
	// dead is true once an agent has never become ready.
	dead bool
}

func (s *suite) run(ctx context.Context, list []check) (results []Check, err error) {
	defer func() { err = errors.Join(err, s.endSession()) }()
	for _, c := range list {
		if why := s.reasonToSkip(c); why != "" {
			results = append(results, Check{Name: c.name, NotRun: true, Why: "not run: " + why})
			continue
		}
		if c.untrusted {
			err = s.endSession()
		}
		if s.current == nil && err == nil {
			s.current, err = openSession(ctx, s.cli, s.program, s.options, c.untrusted)
		}
		if err != nil {
			return results, err
		}
		result := s.current.try(c)
		if ctx.Err() != nil {
			return results, nil
		}
		if results = append(results, result); !result.Passed {
			s.failures++
			s.dead = !s.current.wasReady
			if err := s.endSession(); err != nil {
				return results, err
			}
		}
	}
	return results, nil
}

// reasonToSkip keeps the waits of a broken version from piling up.
func (s *suite) reasonToSkip(c check) string {
	switch limit := s.options.RestartWithin; {
	case s.dead:
		return "the CLI never became ready"
	case s.current == nil && limit > 0 && time.Since(s.began) > limit:
		return "an earlier check failed"
	case s.failures >= 3 && !c.hazard:
		return "three checks have failed"
	}
	return ""
}

func (s *suite) endSession() error {
	ended := s.current
	if s.current = nil; ended == nil {
		return nil
	}
	return ended.close()
}
