package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/fsnotify/fsnotify"

	"agentd/aca"
	"agentd/internal/client/display"
	"agentd/rpc"
)

// checkTranscripts looks into the folders that exist, and counts those that may need a watch.
func checkTranscripts(clis aca.Set, env rpc.Env) (checks []Check, folders int) {
	const subject = "transcripts"
	for _, cli := range clis {
		if cli.Transcripts == nil {
			continue
		}
		for _, root := range cli.Transcripts.Roots(env, nil, "") {
			if _, err := os.Stat(root); errors.Is(err, fs.ErrNotExist) {
				continue
			}
			var found census
			found.walk(cli.Transcripts, root, cli.Transcripts.Depth)
			folders += found.folders
			check := Check{subject, OK, fmt.Sprintf("%s: %s in %s", cli.Kind, display.Count(found.files, "file"), display.Path(root)), ""}
			if len(found.faults) > 0 {
				check.Status, check.Remedy = Problem, "make it a folder that you can read, with files that you can read: chmod -R u+rX "+display.Path(root)
				check.Says += fmt.Sprintf("; %d cannot be read (%v)", len(found.faults), found.faults[0])
			}
			checks = append(checks, check)
		}
	}
	if len(checks) == 0 {
		checks = []Check{{subject, Absent, "no CLI has made its folder of sessions yet", ""}}
	}
	return checks, folders
}

// census is what lies under one root.
type census struct {
	files, folders int
	faults         []error
}

func (c *census) walk(transcripts *aca.Transcripts, folder string, depth int) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		c.faults = append(c.faults, err)
		return
	}
	c.folders++
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if entry.IsDir() && depth > 0 {
			c.walk(transcripts, path, depth-1)
		} else if _, ok := transcripts.Identify(path); ok && entry.Type().IsRegular() {
			c.files++
			if file, err := os.Open(path); err != nil {
				c.faults = append(c.faults, err)
			} else {
				_ = file.Close()
			}
		}
	}
}

// checkWatches compares the folders with the limits of inotify, where the system has it.
func checkWatches(settings string, folders int) []Check {
	const subject = "watches"
	data, err := os.ReadFile(filepath.Join(settings, "max_user_watches"))
	limit, _ := strconv.Atoi(strings.TrimSpace(string(data)))
	if err != nil || limit == 0 {
		return nil
	}
	says := fmt.Sprintf("%s of transcripts, and a limit of %d watches", display.Count(folders, "folder"), limit)
	raise := fmt.Sprintf("run sudo sysctl fs.inotify.max_user_watches=%d, and keep it in /etc/sysctl.d", max(524288, 4*folders))
	switch err := tryWatch(settings); {
	case err != nil:
		return []Check{{subject, Problem, "no folder can be watched: " + err.Error(), raise + "; raise fs.inotify.max_user_instances too"}}
	case folders > limit:
		return []Check{{subject, Problem, says, raise}}
	case folders > limit/2:
		// Editors draw on the same limit.
		return []Check{{subject, Warning, says, raise}}
	}
	return []Check{{subject, OK, says, ""}}
}

// tryWatch finds out whether other programs have used the limits up.
func tryWatch(folder string) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	return errors.Join(watcher.Add(folder), watcher.Close())
}
