package worktree

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"agentd/internal/config/project"
	"agentd/internal/git/gitplace"
	"agentd/internal/system/script"
	"agentd/rpc"
)

// Keeper keeps one daemon's changes to worktrees out of each other's way. The zero Keeper is ready.
type Keeper struct {
	// mu is held while git adds or removes a worktree, since two such runs can trip over each other.
	mu sync.Mutex
	// opening counts, by a worktree's path, the agents that are on their way into it.
	opening map[string]int
}

// Vet refuses a request that could never be met in this repository. It makes nothing.
func (g Git) Vet(ctx context.Context, want rpc.Worktree) error {
	// Git reads these three as other things than a branch of that name.
	special := strings.EqualFold(want.Branch, "HEAD") || want.Branch == "@" || strings.HasPrefix(want.Branch, "-")
	if _, err := g.run(ctx, "check-ref-format", "refs/heads/"+want.Branch); err != nil || special {
		return cmp.Or(ctx.Err(), invalidBranch(
			"%.80q is an invalid branch name; use one such as fix/login, with no dash first, no spaces and none of ~^:?*[\\", want.Branch))
	}
	if strings.HasPrefix(want.Base, "-") {
		return rpc.Errorf(rpc.CodeInvalidParams, "invalidBase", "%.80q is an invalid base; name a branch, a tag or a commit", want.Base)
	}
	if err := g.vetCase(ctx, want.Branch); err != nil {
		return err
	}
	all, err := g.checkouts(ctx)
	if err == nil && all[0].branch == want.Branch {
		return rpc.Errorf(rpc.CodeRefused, "mainCheckout",
			"the branch %s is in the main checkout, %s; name another branch, or start there without a worktree", want.Branch, all[0].path)
	}
	return err
}

func invalidBranch(format string, args ...any) error {
	return rpc.Errorf(rpc.CodeInvalidParams, "invalidBranch", format, args...)
}

// Open makes or finds the worktree of a branch and runs its set-up. It returns the directory
// that matches g.Dir there. The worktree cannot be removed until release is called.
func (k *Keeper) Open(ctx context.Context, g Git, want rpc.Worktree, show func(string)) (dir string, release func(), err error) {
	if err := g.Vet(ctx, want); err != nil {
		return "", nil, err
	}
	k.mu.Lock()
	root, main, err := g.findOrAdd(ctx, want)
	if err != nil {
		k.mu.Unlock()
		return "", nil, err
	}
	release = k.hold(root)
	k.mu.Unlock()

	dir = g.counterpart(ctx, root)
	if err = g.in(dir).setUp(ctx, project.Root(g.Dir), main, want.Setup, show); err == nil {
		err = g.in(dir).verify(ctx, root, want.Branch)
	}
	if err != nil {
		release()
		return "", nil, cmp.Or(ctx.Err(), err)
	}
	return dir, release, nil
}

// hold keeps a worktree from being removed until release is called. The caller has the lock.
func (k *Keeper) hold(root string) (release func()) {
	if k.opening == nil {
		k.opening = map[string]int{}
	}
	k.opening[root]++
	return func() {
		k.mu.Lock()
		defer k.mu.Unlock()
		if k.opening[root]--; k.opening[root] == 0 {
			delete(k.opening, root)
		}
	}
}

// setUp copies the included files from the checkout at source, and then runs the commands.
func (g Git) setUp(ctx context.Context, source, main string, commands []string, show func(string)) error {
	if err := g.include(ctx, source, gitplace.Of(g.Dir).Checkout); err != nil {
		return err
	}
	env := rpc.Env{}
	maps.Copy(env, Env(g.Env))
	env["AGENTD_PROJECT"] = main
	for _, command := range commands {
		show("$ " + command + "\n")
		if err := script.Run(ctx, command, g.Dir, env, show); err != nil {
			return rpc.Errorf(rpc.CodeFailed, "setupFailed", "no agent was started in %s, because the set-up command %v", g.Dir, err)
		}
	}
	return nil
}

// findOrAdd returns the paths of the branch's worktree and of the main checkout.
func (g Git) findOrAdd(ctx context.Context, want rpc.Worktree) (root, main string, err error) {
	all, err := g.checkouts(ctx)
	if err != nil {
		return "", "", err
	}
	main = all[0].path
	if i := slices.IndexFunc(all, func(c checkout) bool { return c.branch == want.Branch }); i >= 0 {
		if all[i].unfinished {
			return "", "", refusal("locked", "git has not finished making the worktree %s; try again, or see git worktree list", all[i].path)
		}
		if !all[i].stale {
			return all[i].path, main, nil
		}
		// Its folder was deleted behind git's back.
		if !(Note{Root: all[i].path}).Gone() {
			return "", "", refusal("noWorktree", "%s has files, but is no longer a worktree; see git worktree repair", all[i].path)
		}
		return all[i].path, main, g.checkOutAgain(ctx, all[i], gitplace.Of(g.Dir).Repository)
	}
	settings, err := project.Read(g.Dir)
	if err != nil {
		return "", "", err
	}
	base := cmp.Or(want.Base, settings.Base, "HEAD")
	flags, start, err := g.startingPoint(ctx, want, base)
	if err != nil {
		return "", "", err
	}
	root = g.freePath(ctx, all, want.Branch)
	if _, err := g.run(ctx, slices.Concat([]string{"worktree", "add", "--quiet"}, flags, []string{"--", root, start})...); err != nil {
		return "", "", err
	}
	if len(flags) > 0 && flags[0] == "-b" {
		g.noteBase(ctx, want.Branch, base)
	}
	root, err = filepath.EvalSymlinks(root)
	return root, main, err
}

// startingPoint returns what git worktree add is to check out, and the flags that make the branch.
func (g Git) startingPoint(ctx context.Context, want rpc.Worktree, base string) (flags []string, start string, err error) {
	if g.commit(ctx, "refs/heads/"+want.Branch) != "" {
		return nil, want.Branch, nil
	}
	if want.Base == "" {
		if remote, err := g.remoteStart(ctx, want.Branch); remote != "" || err != nil {
			return []string{"--track", "-b", want.Branch}, remote, err
		}
	}
	switch start = g.commit(ctx, base); {
	case start == "" && base == "HEAD":
		return nil, "", rpc.Errorf(rpc.CodeNotFound, "noBase", "%s has no commit yet for the branch %s to start from; make one first", g.Dir, want.Branch)
	case start == "":
		return nil, "", rpc.Errorf(rpc.CodeNotFound, "noBase", "there is no commit %.80q in %s for the branch %s to start from", base, g.Dir, want.Branch)
	}
	return []string{"-b", want.Branch}, start, nil
}

// remoteStart returns the remote's branch that a new branch with no base stands for, or "". A name that
// stands for any other commits is refused, since the agent would work on the wrong code.
func (g Git) remoteStart(ctx context.Context, branch string) (string, error) {
	found, _ := g.run(ctx, "for-each-ref", "--format=%(refname)", "refs/remotes/*/"+branch)
	switch remotes := strings.Fields(found); {
	case len(remotes) == 1:
		return remotes[0], nil
	case len(remotes) > 1:
		return "", invalidBranch("several remotes have the branch %s; name one as the base, such as %s",
			branch, strings.TrimPrefix(remotes[0], "refs/remotes/"))
	case g.commit(ctx, "refs/remotes/"+branch) != "":
		_, bare, _ := strings.Cut(branch, "/")
		return "", invalidBranch("%s is a remote's branch; name it without the remote, as %s", branch, bare)
	case g.commit(ctx, "refs/tags/"+branch) != "", strings.HasPrefix(branch, "refs/"):
		return "", invalidBranch("%s names a tag or a ref, not a branch; give it as the base of a new branch", branch)
	}
	return "", nil
}

// freePath lies beside the main checkout, where no tool that walks the project meets it.
// For a submodule that is beside the outermost project, since beside the submodule is inside that.
func (g Git) freePath(ctx context.Context, all []checkout, branch string) string {
	project, name := all[0].path, branch
	for {
		outer, _ := g.in(project).run(ctx, "rev-parse", "--show-superproject-working-tree")
		if outer == "" {
			break
		}
		project, name = gitplace.Of(outer).Project, filepath.Base(project)+"/"+name
	}
	base := filepath.Join(project+gitplace.WorktreesSuffix, strings.ReplaceAll(name, "/", "-"))
	for path, n := base, 2; ; path, n = base+"-"+strconv.Itoa(n), n+1 {
		if _, err := os.Lstat(path); err != nil && !slices.ContainsFunc(all, func(c checkout) bool { return c.path == path }) {
			return path
		}
	}
}

// counterpart returns the folder under root that g.Dir is in its own checkout, or else root.
func (g Git) counterpart(ctx context.Context, root string) string {
	prefix, _ := g.run(ctx, "rev-parse", "--show-prefix")
	dir := filepath.Join(root, prefix)
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
		return root
	}
	return dir
}

// verify makes sure that the set-up has left g.Dir in the worktree and on its branch.
func (g Git) verify(ctx context.Context, root, branch string) error {
	top, _ := g.run(ctx, "rev-parse", "--show-toplevel")
	head, _ := g.run(ctx, "symbolic-ref", "--quiet", "HEAD")
	if top != root || head != "refs/heads/"+branch {
		return rpc.Errorf(rpc.CodeFailed, "wrongCheckout", "no agent was started, because %s is not a checkout of the branch %s; see git worktree list", g.Dir, branch)
	}
	return nil
}
