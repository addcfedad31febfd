package faults

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestAnotherUserCanNeitherConnectNorRead(t *testing.T) {
	if os.Getuid() != 0 {
		skipAloud(t, "only root can run a process as another user")
	}
	s, agent := started(t, fake.Faults{})
	agent.Send("private").AwaitReply()
	// Its folder for race reports is not another user's to write.
	delete(s.Env, "GORACE")
	// The folders that agentd did not make are open to all, as a home may be.
	for _, folder := range []string{s.Root, s.Bin, s.AgentdHome} {
		must(t, os.Chmod(folder, 0o755))
	}
	asNobody := func(program string, args ...string) (string, error) {
		const nobody = 65534
		command := exec.Command(program, args...)
		command.Dir, command.Env = "/", s.Env.Pairs()
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		output, err := command.CombinedOutput()
		return string(output), err
	}
	if output, err := asNobody(s.Binary, "version"); err != nil {
		skipAloud(t, fmt.Sprintf("another user cannot run agentd here: %v %s", err, output))
	}
	paths := pathsOf(s)
	wantDenied := func() {
		t.Helper()
		for _, args := range [][]string{
			{s.Binary, "list"}, {s.Binary, "send", agent.Name, "intruder"}, {s.Binary, "peek", agent.Name},
			{"cat", paths.Store}, {"cat", paths.Store + "-wal"}, {"cat", paths.Log},
		} {
			if output, err := asNobody(args[0], args[1:]...); err == nil || !strings.Contains(strings.ToLower(output), "permission denied") {
				t.Errorf("%s: %v, %.200q", args, err, output)
			}
		}
	}
	wantDenied()
	// Each file also guards itself.
	must(t, os.Chmod(paths.State, 0o755))
	must(t, os.Chmod(paths.Run, 0o755))
	wantDenied()
	agent.WantPrompts("private")
}

func TestTextAndEnvironmentReachNoLog(t *testing.T) {
	const marker = "zq7marker"
	t.Parallel()
	s := sandbox(t)
	s.Env["SECRET"] = marker + "-environment"
	s.WriteFile(pathsOf(s).Config, `notify_command = ["sh", "-c", "cat; cat >&2; env; exit 1"]`)
	agent := startFakes(s, 1, fake.Faults{})[0]
	printer := s.Start(rpc.StartParams{Command: []string{"sh", "-c", `cat "$0"; read -r line`, "shown"}, Cwd: folderWith(t, "shown", marker+"-screen")})
	printer.AwaitScreen(marker + "-screen")

	agent.Send(marker + " in a message").AwaitReply()
	agent.Send("approve " + marker)
	agent.AnswerWith(agent.AwaitQuestion(), marker+" in a note", 2)
	agent.AwaitReady()
	agent.Type(marker + " in a draft")
	s.Try("send", agent.Name, marker+" that times out", "--wait", "--timeout", "0.05")
	s.TryWith(`{"jsonrpc":"2.0","id":1,"method":"agent/send","params":{"agent":["`+marker+`"]}}`+"\n{"+marker+"\n", "serve", "--stdio")
	transcript, err := os.OpenFile(agent.Get().Transcript.Path, os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	_, err = fmt.Fprintf(transcript, "%s\n{\"at\":%q}\n", marker, marker)
	must(t, err)
	must(t, transcript.Close())
	s.KillDaemon()
	agent.Press("C-u")
	agent.Send("fail").AwaitReply()
	s.Run("daemon", "stop")

	paths := pathsOf(s)
	must(t, filepath.WalkDir(paths.State, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		forbidden := []string{marker}
		if strings.HasPrefix(path, paths.Store) {
			forbidden = []string{marker + "-environment", marker + "-screen", marker + " in a draft"}
		}
		for _, text := range forbidden {
			if strings.Contains(string(content), text) {
				t.Errorf("%s has %q", entry.Name(), text)
			}
		}
		if path == paths.Log && !strings.Contains(string(content), "message settled") {
			t.Errorf("the log was not in use: %q", content)
		}
		return err
	}))
}

func folderWith(t *testing.T, name, text string) string {
	t.Helper()
	folder := t.TempDir()
	must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	return folder
}

func TestEscapeBytesInAnAgentsTextDoNotReachTheTerminal(t *testing.T) {
	// A new title, a blink in both spellings, and a bell.
	const escapes = "\x1b]2;x\x07\x1b[5m\u009b5m"
	t.Parallel()
	s := sandbox(t)
	cwd := s.Path("folder" + escapes)
	s.WriteFile(cwd+"/.git/HEAD", "ref: refs/heads/branch"+escapes+"\n")
	s.WriteFile(cwd+"/.git/objects/none", "")
	s.WriteFile(cwd+"/.git/refs/none", "")
	agent := s.StartFakeWith(rpc.StartParams{Cwd: cwd}, fake.Faults{})
	agent.Send("message" + escapes).AwaitReply()
	s.WriteFile(cwd+"/file.txt", "context"+escapes+"\n")
	agent.Send("edit file.txt")
	agent.AwaitQuestion()
	const session = "00000000-0000-4000-8000-000000000000"
	s.WriteFile(filepath.Join(s.Home, ".claude/projects/p", session+".jsonl"), claudeSession(t, session, cwd, escapes))
	var observed string
	s.Eventually("the session to be listed", func() bool {
		var agents []rpc.Agent
		if s.RunJSON(&agents, "list"); len(agents) == 2 && strings.Contains(agents[1].Title, "title") {
			observed = agents[1].ID
		}
		return observed != ""
	})

	check := func(command, output, shows string) {
		t.Helper()
		if !strings.Contains(output, shows) {
			t.Errorf("%s does not show %q: %q", command, shows, output)
		}
		for _, escape := range []string{"\x1b]2;x", "\x1b[5m", "\u009b"} {
			if strings.Contains(output, escape) {
				t.Errorf("%s printed %q: %q", command, escape, output)
			}
		}
	}
	for command, shows := range map[string]string{
		"list": "folder", "questions": "Make this edit?", "messages " + agent.Name: "message",
		"get " + agent.Name: "folder", "explain " + agent.Name: "because",
		"get " + observed: "title", "reply " + observed: "reply", "log --no-pager " + observed: "reply",
	} {
		window := inWindow(t, s, strings.Fields(command)...)
		window.AwaitText(ended)
		check(command, window.Received(), shows)
	}
	top := inWindow(t, s, "top")
	top.AwaitText("Make this edit?")
	top.Type("\x1b[B")
	top.AwaitText("reply␛")
	check("top", top.Received(), "branch")
}

// claudeSession is a transcript of one turn, in which every text ends in suffix.
func claudeSession(t *testing.T, id, cwd, suffix string) string {
	t.Helper()
	type object = map[string]any
	var lines strings.Builder
	for _, entry := range []object{
		{"type": "user", "origin": object{"kind": "human"}, "message": object{"role": "user", "content": "prompt" + suffix}},
		{"type": "assistant", "message": object{
			"role": "assistant", "model": "model" + suffix, "stop_reason": "end_turn", "content": []object{{"type": "text", "text": "reply" + suffix}},
		}},
		{"type": "custom-title", "customTitle": "title" + suffix},
	} {
		entry["sessionId"], entry["cwd"], entry["timestamp"], entry["entrypoint"] = id, cwd, time.Now().UTC(), "cli"
		must(t, json.NewEncoder(&lines).Encode(entry))
	}
	return lines.String()
}
