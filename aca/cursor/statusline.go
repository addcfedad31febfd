package cursor

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"agentd/aca/internal/jsonedit"
	"agentd/rpc"
)

// FooterCommand is the subcommand of agentd that prints Footer.
const FooterCommand = "cursor-footer"

// hookWords come between agentd's path and the user's own command.
const hookWords = " hook --kind cursor --then "

// SettingsPath returns the path of Cursor CLI's settings.
func SettingsPath(env rpc.Env) string {
	return filepath.Join(cmp.Or(env["CURSOR_CONFIG_DIR"], filepath.Join(env["HOME"], ".cursor")), "cli-config.json")
}

// InstallStatusLine makes Cursor run the hook of the agentd at that path, and then the user's own status line.
func InstallStatusLine(settings, agentd string) (changed bool, err error) {
	return editCommand(settings, func(command string) (string, error) {
		program, err := quote(agentd)
		if err != nil {
			return "", err
		}
		then, err := quote(forShell(cmp.Or(ownCommand(command), program+" "+FooterCommand)))
		return program + hookWords + then, err
	})
}

// RemoveStatusLine undoes InstallStatusLine.
func RemoveStatusLine(settings string) (changed bool, err error) {
	return editCommand(settings, func(command string) (string, error) { return ownCommand(command), nil })
}

// ownCommand returns the user's part of a status-line command, as they wrote it.
func ownCommand(command string) string {
	_, then, ours := strings.Cut(command, hookWords)
	if !ours {
		return command
	}
	if len(then) > 1 && (then[0] == '"' || then[0] == '\'') {
		then = then[1 : len(then)-1]
	}
	if strings.HasSuffix(then, " "+FooterCommand) {
		return ""
	}
	return fromShell(then)
}

// quote makes one word for Cursor, which splits a command at spaces and quotes and has no escapes.
func quote(word string) (string, error) {
	switch {
	case !strings.ContainsAny(word, " \t\n'\""):
		return word, nil
	case !strings.ContainsAny(word, "'\n"):
		return "'" + word + "'", nil
	case !strings.ContainsAny(word, "\"\n"):
		return `"` + word + `"`, nil
	}
	return "", errors.New("the status-line command has a line break or both kinds of quote, which Cursor cannot pass on; move it into a script")
}

// forShell escapes what is plain text to Cursor but not to the shell that the hook uses.
func forShell(command string) string {
	var out strings.Builder
	var open rune
	for _, r := range command {
		if open == 0 && strings.ContainsRune("\\$`|&;<>()*?[]{}#!", r) || open == '"' && strings.ContainsRune("\\$`", r) {
			out.WriteByte('\\')
		}
		open = quoteAfter(open, r)
		out.WriteRune(r)
	}
	return out.String()
}

// fromShell undoes forShell.
func fromShell(command string) string {
	var out strings.Builder
	var open rune
	escaped := false
	for _, r := range command {
		if escaped = r == '\\' && open != '\'' && !escaped; !escaped {
			open = quoteAfter(open, r)
			out.WriteRune(r)
		}
	}
	return out.String()
}

// quoteAfter returns the quote that is open after r, or 0.
func quoteAfter(open, r rune) rune {
	switch {
	case r == open:
		return 0
	case open == 0 && (r == '"' || r == '\''):
		return r
	}
	return open
}

// editCommand changes statusLine.command and no other byte of the file. An empty command is none.
func editCommand(path string, change func(command string) (string, error)) (changed bool, err error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	text := bytes.TrimPrefix(data, []byte("\ufeff"))
	bom := data[:len(data)-len(text)]
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}\n")
	}
	var settings struct{ StatusLine *struct{ Command string } }
	if err := json.Unmarshal(text, &settings); err != nil || bytes.TrimSpace(text)[0] != '{' {
		return false, fmt.Errorf("%s is left as it is, since it does not hold Cursor's settings: %w", path, cmp.Or(err, errors.New("not an object")))
	}
	line, before := []byte("{}"), ""
	if settings.StatusLine != nil {
		line, before = jsonedit.Get(text, "statusLine"), settings.StatusLine.Command
	}
	after, err := change(before)
	if err != nil || after == before {
		return false, err
	}

	if after == "" {
		line = jsonedit.Delete(jsonedit.Delete(line, "command"), "type")
	} else {
		if before == "" {
			line = jsonedit.Set(line, "type", jsonedit.String("command"))
		}
		line = jsonedit.Set(line, "command", jsonedit.String(after))
	}
	if bytes.Contains(line, []byte(":")) {
		text = jsonedit.Set(text, "statusLine", line)
	} else {
		text = jsonedit.Delete(text, "statusLine")
	}
	return true, replaceFile(path, append(bytes.Clone(bom), text...))
}

// replaceFile writes all of the file or nothing, and keeps its mode and a link to it.
func replaceFile(path string, data []byte) error {
	mode := fs.FileMode(0o600)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".agentd-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.Write(data)
	if err := errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
