package worktree

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"agentd/rpc"
)

func FuzzListOfCheckouts(f *testing.F) {
	f.Add("worktree /a\nHEAD 1\nbranch refs/heads/main\n\nworktree b\ndetached\nlocked initializing\nprunable gone\n")
	f.Add("")
	f.Fuzz(func(t *testing.T, out string) {
		all := parseCheckouts(out, "/nowhere")
		if len(all) == 0 {
			t.Fatal("there is no main checkout")
		}
		for _, c := range all {
			if c.path != "" && !filepath.IsAbs(c.path) || c.unfinished && !c.locked {
				t.Errorf("got %+v", c)
			}
		}
	})
}

// Whatever the list says, a worktree gets only files that git ignores there, and loses none of its own.
func FuzzInclude(f *testing.F) {
	for _, seed := range []string{".env\n", "*\n", "\ufeff.env\r\nconf/\r\n", "*\n!.env", "../*\n/../source/.env", "[\n\\\n\x00**/"} {
		f.Add(seed)
	}
	program, err := exec.LookPath("git")
	if err != nil {
		f.Skip(err)
	}
	home := f.TempDir()
	g, source, root := Git{Program: program, Env: rpc.Env{"HOME": home}}, filepath.Join(home, "source"), filepath.Join(home, "root")
	write := func(t testing.TB, path, text string) {
		_ = os.MkdirAll(filepath.Dir(path), 0o700) // The write fails if this has.
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{".env", "conf/a b.env", ":odd.env", "own.env", "unignored.txt"} {
		write(f, filepath.Join(source, name), "copied")
	}
	write(f, filepath.Join(root, ".gitignore"), "*.env\n")
	write(f, filepath.Join(root, "own.env"), "own")
	for _, dir := range []string{source, root} {
		if _, err := g.in(dir).run(f.Context(), "init"); err != nil {
			f.Fatal(err)
		}
	}
	f.Fuzz(func(t *testing.T, list string) {
		write(t, filepath.Join(source, includeFile), list)
		if err := g.include(t.Context(), source, root); err != nil {
			t.Fatal(err)
		}
		var copied []string
		_ = fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, _ error) error {
			if text, _ := os.ReadFile(filepath.Join(root, name)); string(text) == "copied" {
				copied = append(copied, name)
				return os.Remove(filepath.Join(root, name))
			}
			return nil
		})
		for _, name := range copied {
			if name == "own.env" || !strings.HasSuffix(name, ".env") {
				t.Errorf("%s was copied", name)
			}
		}
		if list == "*\n" && len(copied) != 3 {
			t.Errorf("only %q were copied", copied)
		}
	})
}
