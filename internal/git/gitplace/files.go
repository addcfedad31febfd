package gitplace

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentd/internal/system/regular"
)

// symbolic starts a HEAD that names a branch.
const symbolic = "ref: "

// upwards yields an absolute directory and each one above it.
func upwards(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for folder := dir; yield(folder) && folder != filepath.Dir(folder); {
			folder = filepath.Dir(folder)
		}
	}
}

// gitDirOf returns where a folder's .git leads, or "" if it has none.
func gitDirOf(folder string) string {
	path := filepath.Join(folder, ".git")
	if !exists(path) {
		return ""
	}
	if target, ok := strings.CutPrefix(readLine(path), "gitdir: "); ok {
		return Resolve(folder, target)
	}
	return Resolve(folder, ".git")
}

func commonDirOf(gitDir string) string {
	if common := readLine(filepath.Join(gitDir, "commondir")); common != "" {
		return Resolve(gitDir, common)
	}
	return gitDir
}

func isGitDir(dir string) bool {
	if dir == "" || readLine(filepath.Join(dir, "HEAD")) == "" {
		return false
	}
	common := commonDirOf(dir)
	return exists(filepath.Join(common, "objects")) && exists(filepath.Join(common, "refs"))
}

// core holds the settings that say where a repository's main work tree is.
type core struct {
	bare     bool
	worktree string
}

// readCore follows no includes, and neither does git for these two settings.
func readCore(repository string) (c core) {
	for _, name := range []string{"config", "config.worktree"} {
		inCore := false
		for line := range strings.Lines(readFile(filepath.Join(repository, name))) {
			if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
				var section string
				section, line, _ = strings.Cut(line[1:], "]")
				inCore = strings.EqualFold(section, "core")
			}
			if !inCore {
				continue
			}
			switch key, value, given := strings.Cut(line, "="); strings.ToLower(strings.TrimSpace(key)) {
			case "bare":
				c.bare = !given || slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(configValue(value)))
			case "worktree":
				c.worktree = configValue(value)
			}
		}
	}
	return c
}

// configValue takes the quotes, escapes and comment out of what follows the = of a setting.
func configValue(text string) string {
	var value []byte
	quoted, end := false, 0
	text = strings.TrimSpace(text)
	for i := 0; i < len(text) && (quoted || text[i] != '#' && text[i] != ';'); i++ {
		switch {
		case text[i] == '"':
			quoted = !quoted
			continue
		case text[i] == '\\' && i+1 < len(text):
			i++
		}
		if value = append(value, text[i]); quoted || text[i] != ' ' && text[i] != '\t' {
			end = len(value)
		}
	}
	return string(value[:end])
}

// Resolve returns the real form of a path that may be relative to base.
func Resolve(base, path string) string {
	if !filepath.IsAbs(path) {
		path = base + "/" + path
	}
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	return filepath.Clean(path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func readLine(path string) string { return strings.TrimSpace(readFile(path)) }

// readFile returns "" for anything but a file of a size that git's settings can have.
func readFile(path string) string {
	const maxSize = 1 << 20
	data, _ := regular.Read(path, maxSize)
	return string(data)
}

// WorktreeOf returns the root of the linked worktree that has this git directory, whether it is still there or not.
func WorktreeOf(gitDir string) string {
	return Resolve(gitDir, filepath.Dir(readLine(filepath.Join(gitDir, "gitdir"))))
}

// GitDir returns the git directory of the work tree with that root, which holds its index and HEAD.
func GitDir(root string) string { return gitDirOf(root) }
