package daemon

import (
	"crypto/rand"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"agentd/aca"
	"agentd/internal/agent"
	"agentd/rpc"
	"agentd/store"
)

const maxNameLength = 64

func newID(prefix string) string { return prefix + strings.ToLower(rand.Text()[:10]) }

func isNameRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || strings.ContainsRune("._-", r)
}

// checkName allows only what is safe as an argument and cannot be taken for HOST/agent.
func checkName(name string) error {
	if name == "" || utf8.RuneCountInString(name) > maxNameLength || strings.ContainsAny(name[:1], ".-") ||
		strings.ContainsFunc(name, func(r rune) bool { return !isNameRune(r) }) {
		return rpc.Errorf(rpc.CodeInvalidParams, "invalidName",
			"%.80q is an invalid name; use up to %d letters, digits, dots, dashes and underscores, with no dot or dash first", name, maxNameLength)
	}
	return nil
}

// nameTaken reports whether an agent has a name, or is about to. The caller holds the lock.
func (d *daemon) nameTaken(name string) bool { return d.reserved[name] || d.lookUp(name) != nil }

// checkFreeName refuses a name that is invalid or taken. The caller holds the lock.
func (d *daemon) checkFreeName(name string) error {
	if err := checkName(name); err != nil {
		return err
	}
	if d.nameTaken(name) {
		return rpc.Errorf(rpc.CodeRefused, "nameTaken", "the name %s is already taken; choose another, or free it with agentd rm %s", name, name)
	}
	return nil
}

// reserveName keeps a name, or else a free one like fallback, for an agent that is being started.
func (d *daemon) reserveName(name, fallback string) (reserved string, release func(), err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if name == "" {
		name = freeName(fallback, d.nameTaken)
	}
	if err := d.checkFreeName(name); err != nil {
		return "", nil, err
	}
	d.reserved[name] = true
	return name, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.reserved, name)
	}, nil
}

// defaultName is that of the worktree's branch, where that makes a name, or else that of the program.
func defaultName(launch store.Launch, worktree *rpc.Worktree) string {
	if worktree != nil {
		words := strings.FieldsFunc(worktree.Branch, func(r rune) bool { return !isNameRune(r) })
		if name := strings.Join(words, "-"); name != "" && canBeNumbered(name) {
			return name
		}
	}
	name := launch.Kind
	if launch.Profile != "" {
		name = launch.Profile
	} else if name == aca.Generic {
		name = filepath.Base(launch.Command[0])
	}
	if !canBeNumbered(name) {
		return "agent"
	}
	return name
}

// canBeNumbered reports whether a name is valid, and still is with the number that freeName may add.
func canBeNumbered(name string) bool { return checkName(name+"-1000") == nil }

// freeName returns base, or if that is taken, the first free one of base-2, base-3 and so on.
func freeName(base string, taken func(string) bool) string {
	name := base
	for n := 2; taken(name); n++ {
		name = base + "-" + strconv.Itoa(n)
	}
	return name
}

func (d *daemon) rename(_ *call, params rpc.RenameParams) (rpc.Agent, error) {
	return d.change(params.Agent, func(r *runner) error {
		renamed := r.agent.Record()
		if params.Name == renamed.Name {
			return nil
		}
		if err := checkName(params.Name); err != nil {
			return err
		}
		_, release, err := d.reserveName(params.Name, "")
		if err != nil {
			return err
		}
		defer release()
		renamed.Name = params.Name
		return r.commit("the new name", func() error { return d.store.PutAgent(&renamed) }, agent.Renamed{Name: params.Name})
	})
}
