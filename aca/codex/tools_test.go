package codex

import (
	"testing"

	"agentd/rpc"
)

func TestDoing(t *testing.T) {
	for _, c := range []struct {
		name, input string
		want        rpc.Doing
	}{
		{"exec", `text(await tools.exec_command({cmd: "grep tools.apply_patch"}))`, rpc.DoingRunning},
		{"exec", `const p = "+tools.view_image()"; await tools.apply_patch(p)`, rpc.DoingWriting},
		{"exec", "// it's a picture\nimage(await tools.view_image({path: `a`}))", rpc.DoingReading},
		{"exec", `await tools.web__run({})`, rpc.DoingBrowsing},
		{"exec", `await tools.list_mcp_resources({})`, rpc.DoingSearching},
		{"exec", `text(1 + 1)`, rpc.DoingRunning},
		{"spawn_agent", "", rpc.DoingSpawning},
	} {
		if got := readCall("id", c.name, c.input).Doing; got != c.want {
			t.Errorf("%s %s: got %s, want %s", c.name, c.input, got, c.want)
		}
	}
}

func TestPatches(t *testing.T) {
	const none = "no diff"
	update := func(body string) string { return `"*** Begin Patch\n*** Update File: f\n` + body + `\n*** End Patch"` }
	for _, c := range []struct{ name, literal, before, want string }{
		{"add", `'*** Begin Patch\n*** Add File: f\n+it\'s \u00e9\ud83c\udf89\x21\\n\n*** End Patch'`, "", "it's é🎉!\\n\n"},
		{"delete", "`*** Begin Patch\n*** Delete File: f\n*** End Patch\n`", "a\n", ""},
		{"raw", "String.raw`*** Begin Patch\n*** Add File: f\n+a\\n\n*** End Patch`", "", "a\\n\n"},
		{"template", "`*** Begin Patch\n*** Add File: f\n+${x}\n*** End Patch`", "", none},
		{"context", update(`@@\n a\n-b\n+B`), "b\na\nb\nc\n", "b\na\nB\nc\n"},
		{"anchor", update(`@@ two\n-x\n+y`), "one\nx\ntwo\nx\n", "one\nx\ntwo\ny\n"},
		{"two hunks", update(`-x\n+1\n@@\n-x\n+2`), "x\nx\n", "1\n2\n"},
		{"end of file", update(`@@\n-x\n+y\n*** End of File`), "x\nx\n", "x\ny\n"},
		{"append", update(`@@\n+z`), "a", "a\nz\n"},
		{"loose spaces", update(`@@\n-a\n+b`), "  a \n", "b\n"},
		{"CRLF", update(`@@\n-a\n+b`), "a\r\nc\r\n", "b\r\nc\r\n"},
		{"no fit", update(`@@\n-q\n+b`), "a\n", none},
		{"move", update(`*** Move to: g\n@@\n-a\n+b`), "a\n", none},
		{"two patches", update(`-a`) + "," + update(`-a`), "a\n", none},
	} {
		got := none
		for _, edit := range readCall("id", "exec", "await tools.apply_patch("+c.literal+")").Edits {
			if after, ok := edit.Apply(c.before); ok && edit.Path == "f" {
				got = after
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func FuzzPatch(f *testing.F) {
	f.Add(`tools.apply_patch("*** Begin Patch\n*** Update File: f\n@@ a\n-b\n+\u00e9\n*** End of File\n*** End Patch")`, "a\nb\n")
	f.Fuzz(func(t *testing.T, script, before string) {
		for _, edit := range readCall("id", "exec", script).Edits {
			if after, ok := edit.Apply(before); !ok && after != "" {
				t.Errorf("a change that does not fit gave %q", after)
			}
		}
	})
}
