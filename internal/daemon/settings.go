package daemon

import (
	"os"
	"sync"

	"agentd/aca"
	"agentd/internal/config"
	"agentd/rpc"
)

// settings is config.toml, read again whenever it is used and has changed.
type settings struct {
	path  string
	build func(*config.Config) aca.Set

	mu      sync.Mutex
	readAs  os.FileInfo
	good    *config.Config
	known   aca.Set
	mistake error
}

func newSettings(options Options) *settings {
	s := &settings{path: options.Paths.Config, build: options.CLIs, good: config.Default()}
	s.known = s.build(s.good)
	_, _ = s.current()
	return s
}

// current returns the last good config, and the mistake in the file if it has one now.
func (s *settings) current() (*config.Config, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	info, _ := os.Stat(s.path)
	if unchanged(s.readAs, info) && s.mistake == nil {
		return s.good, nil
	}
	s.readAs, s.mistake = info, nil
	if cfg, err := config.Load(s.path); err != nil {
		s.mistake = rpc.Errorf(rpc.CodeFailed, "badConfig", "%v", err)
	} else if known := s.build(cfg); cfg.CheckHandsTo(known.Has) != nil {
		s.mistake = rpc.Errorf(rpc.CodeFailed, "badConfig", "%s: %v", s.path, cfg.CheckHandsTo(known.Has))
	} else {
		s.good, s.known = cfg, known
	}
	return s.good, s.mistake
}

func unchanged(before, after os.FileInfo) bool {
	if before == nil || after == nil {
		return before == after
	}
	return os.SameFile(before, after) && before.Size() == after.Size() && before.ModTime().Equal(after.ModTime())
}

func (s *settings) clis() aca.Set {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.known
}

// cli returns the CLI of a kind. A kind whose profile has been deleted counts as generic.
func (s *settings) cli(kind string) *aca.CLI {
	if cli := s.clis().ByKind(kind); cli != nil {
		return cli
	}
	return s.clis().ByKind(aca.Generic)
}
