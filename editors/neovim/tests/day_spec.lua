-- A piece of work from the prompt to the merge.
local check = require("support.check")
local picture = require("support.picture")

local SERVER = [[
package main

import (
	"log"
	"net/http"
)

func main() {
	mux := http.NewServeMux()
	server := &http.Server{
		Addr:    ":8080",
		Handler: mux,
	}
	log.Fatal(server.ListenAndServe())
}
]]

local TIMEOUTS = "Handler: mux,\n\t\tReadTimeout: 5 * time.Minute,\n\t\tIdleTimeout: time.Hour,"
local FIRST = [[
sed -e 's|^\t"net/http"|&\n\t"time"|' server.go > new
mv new server.go; echo 'Slow clients are now cut off.' > CHANGES.md]]
local SECOND = "sed -e 's/time.Minute/time.Second/' -e 's/time.Hour/time.Minute/' server.go > new; mv new server.go"

--- Runs in the editor. It gives the first number on each line of the buffer that has a highlight.
local COLOURED = [[(function(group)
  return vim.iter(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })):map(function(mark)
    return mark[4].hl_group == group and vim.fn.getline(mark[2] + 1):match("%d+") or nil
  end):totable()
end)(...)]]

--- Gives the pictures' list more to show than one agent.
local function bystanders(world)
  if vim.env.PICTURES then
    world:start({ "docs", "--worktree", "docs" }, { "tests", "--worktree", "flaky" })
    world:turn("docs", { ["README.md"] = "# Server\n\nIt listens on port 8080.\n" })
    world:prompt("tests", "work 1h", "working")
    world:run("send", "tests", "then run them all")
  end
end

return {
  {
    "Claude Code works in a worktree, and its work is read, reviewed, undone and landed",
    needs = "claude",
    function(world, open)
      world:write("server.go", SERVER)
      world:commit()
      bystanders(world)
      local tree = world.work .. ".worktrees/timeouts"
      world:script("Add timeouts", {
        { ["do"] = "read", path = tree .. "/server.go" },
        { ["do"] = "edit", path = tree .. "/server.go", old = "Handler: mux,", text = TIMEOUTS },
        { ["do"] = "shell", command = FIRST },
        { ["do"] = "say", text = "I added **two timeouts** in `server.go:14`:\n\n- one for reading\n- one for idling" },
      })
      world:script(
        "Seconds, not minutes",
        { { ["do"] = "shell", command = SECOND }, { ["do"] = "say", text = "Shortened." } }
      )
      local editor = open({ args = { "server.go", "-c", "set nohlsearch tabstop=4 laststatus=3" }, size = { 120, 36 } })
      editor:command(
        "Agentd start --name=api --worktree=timeouts --prompt='Add timeouts to the server' --background claude"
      )
      editor:is_told("api asks")
      editor:go_to("api")
      editor:type("<CR>")
      editor:sees("api asks.*make this edit.*ReadTimeout.* 1 Yes.*d diff")
      check.equal(editor:eval(COLOURED, "AgentdAdded"), { "13", "14" })
      picture(editor, "0-question")
      editor:press("1")
      editor:is_told("api has finished")

      editor:sees("api +✓ done[^\n]*%+4 %-0")
      picture(editor, "1-list")
      editor:press("q")
      editor:command("Agentd log api")
      editor:sees("## Turn 1.*> Add timeouts to the server.*%- Bash.*I added %*%*two timeouts")
      editor:sees("%- Read server.go.*%- Edit server.go")
      picture(editor, "2-log")
      editor:type("I")
      editor:sees("command: *\n.*│ +mv new server.go.*description: Run a command.*I added")
      editor:type("I")
      editor:misses("description: ")

      editor:type("d")
      editor:sees("A %+1 +CHANGES.md.* M %+3 +server.go")
      editor:sees("After: CHANGES.md")
      editor:type("<Tab>")
      editor:sees("After: server.go.*ReadTimeout")
      editor:comment("/ReadTimeout<CR>", "Seconds, not minutes.")
      editor:press("jc")
      editor:sees("Comment on server.go:15")
      editor:type("A minute is enough here.")
      picture(editor, "3-comment")
      editor:type("<C-s>")
      editor:sees(
        "ReadTimeout[^\n]*\n[^\n]*┃ Seconds, not minutes%.[^\n]*\n[^\n]*IdleTimeout[^\n]*\n[^\n]*┃ A minute"
      )
      editor:misses("Comment on")
      picture(editor, "4-review")

      editor:press("S")
      editor:sees("Send 2 comments to api")
      editor:type("<CR>")
      editor:sees("time.Minute,[^\n]*time.Second,.*api: to review, %+2 %-2")
      editor:misses("still running")
      world:wait("api", "idle")
      editor:misses("CHANGES.md")
      local review = world:run("messages", "api")[2].text
      assert(review:find("server.go:14.*Seconds, not minutes.*server.go:15.*A minute is enough"), review)
      picture(editor, "5-follow-up")

      editor:press("u")
      editor:is_in("agentd_confirm")
      picture(editor, "6-undo")
      editor:confirm("Undo turn 2 of api%?.* M %+2 %-2  server.go")
      editor:is_told("turn 2 of api is undone")
      assert(world:read(tree .. "/server.go"):find("5 %* time.Minute"))

      editor:press("gm")
      editor:is_in("agentd_confirm")
      picture(editor, "7-land")
      editor:confirm("Land api on main%?")
      editor:is_told("api has landed on main: 1 commit")
      editor:becomes("vim.fn.tabpagenr('$')", 1)
      editor:becomes("vim.fn.getbufline('server.go', 14)", { "\t\tReadTimeout: 5 * time.Minute," })
      check.equal({ world:read("CHANGES.md"), (vim.uv.fs_stat(tree)) }, { "Slow clients are now cut off.\n" })
      picture(editor, "8-landed")
    end,
  },
}
