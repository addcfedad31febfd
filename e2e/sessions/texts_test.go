package sessions

import (
	"slices"
	"strings"

	"agentd/rpc"
)

const (
	shellLike   = "!touch ran.txt"
	commandLike = "/init is a word"
)

var awkward = []string{
	shellLike, commandLike, "exit", "shot.png", "/usr/bin is full", `ends in \`, "mail me @nobody",
	"日本語で答えて 🚀 请用中文", "one\n\n  two\nthree", strings.Repeat("eight by\n", 12_000) + "end",
}

// awkwardTexts checks that each text reaches the model once and unchanged, or is refused.
func (r *run) awkwardTexts() {
	before := len(r.s.Model.Texts())
	var want []string
	for _, text := range awkward {
		if slices.Contains(r.Session.Refused, text) {
			if err := r.s.Call(rpc.MethodAgentSend, rpc.SendParams{Agent: r.narrow.ID, Text: text}, &rpc.Message{}); err == nil {
				r.Fatalf("%q is not refused", text)
			}
			continue
		}
		if r.Session.FilesLongPastes && len(text) > 30_000 {
			r.narrow.Send(text).AwaitReply()
			text = r.s.AwaitPrompt("<pasted_content ").Text
		} else {
			r.expectReply(r.narrow.Send(text), text)
		}
		want = append(want, text)
	}
	got := r.s.Model.Texts()[before:]
	if !slices.EqualFunc(got, want, func(got, want string) bool { return strings.TrimSpace(got) == want }) {
		r.Errorf("the model got\n%.60q, want\n%.60q", got, want)
	}
	if r.s.Exists("ran.txt") {
		r.Error("a text ran as a shell command")
	}
}

// waitsForDraft has a person paste a draft that wraps, and send it while a message waits.
func (r *run) waitsForDraft() {
	const draft = "这是一份还没有写完的草稿，它比窗口更宽一些\nsecond line"
	r.narrow.AwaitReady()
	r.narrow.Type("\x1b[200~" + draft + "\x1b[201~")
	r.narrow.AwaitHeld(rpc.HoldDraft)
	before := len(r.s.Model.Texts())
	message := r.narrow.Send("behind the draft")
	message.AwaitHeld(rpc.HoldDraft)
	r.narrow.Press("Enter")
	r.expectReply(message, "behind the draft")
	if got := r.s.Model.Texts()[before:]; len(got) != 2 || strings.TrimSpace(got[0]) != draft {
		r.Errorf("the model got %q", got)
	}
}
