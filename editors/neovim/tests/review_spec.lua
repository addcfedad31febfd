local check = require("support.check")

local BEFORE = "one\ntwo\nthree\nfour\n"
local AFTER = "one\n2\n2.5\nthree\nfour\n"

--- Opens the review of a turn of api that changed a.txt, and any other files.
local function review(world, open, files)
  world:write("a.txt", BEFORE)
  world:commit()
  world:start("api")
  world:turn("api", vim.tbl_extend("error", { ["a.txt"] = AFTER }, files or {}))
  local editor = open()
  editor:command("Agentd review")
  editor:sees("After: a.txt.*2%.5")
  editor:misses("still running")
  return editor
end

local function has_comments(world, want)
  check.becomes(function()
    return vim.tbl_map(function(comment)
      return ("%s%d-%d %s"):format(comment.old and "old " or "", comment.line, comment.endLine, comment.text)
    end, world:run("review", "api"))
  end, want)
end

return {
  {
    "comments on a range and on the old side are the daemon's, and keep the sides level",
    function(world, open)
      local editor = review(world, open)
      check.equal(editor:eval("{ vim.wo.diff, vim.fn.line('.') }"), { true, 2 })
      editor:comment("Vj", "first<CR>second")
      editor:comment("<C-w>h2G", "was fine")
      has_comments(world, { "2-3 first\nsecond", "old 2-2 was fine" })
      editor:sees("┃ first *\n[^\n]*┃ second.*three[^\n]*three")
      editor:sees("two[^\n]*2[^\n]*\n[^\n]*┃ was fine")

      world:run("comment", "api", "a.txt:5", "from the shell")
      editor:sees("four *\n[^\n]*┃ from the shell")
      editor:type("<C-w>lGc")
      editor:sees("Comment on a.txt:5")
      editor:type("A!<C-s>")
      editor:sees("┃ from the shell!")
      editor:misses("Comment on")
      editor:type("2Gx")
      editor:sees('Delete the comment "first second"')
      editor:type("y")
      has_comments(world, { "old 2-2 was fine", "5-5 from the shell!" })

      editor:type("ggcunfinished<Esc>q")
      editor:misses("unfinished")
      world:run("daemon", "restart")
      editor:becomes("require('agentd.store').connections", 2)
      editor:type("c")
      editor:sees("│unfinished")
      editor:type("qX")
      editor:sees("Discard 2 comments")
      editor:type("y")
      editor:misses("┃")
      editor:type("q")
      editor:becomes("{ vim.fn.tabpagenr('$'), #vim.api.nvim_list_wins(), vim.wo.diff }", { 1, 1, false })
    end,
  },
  {
    "a newer turn neither replaces what is being read nor is accepted with it",
    function(world, open)
      local editor = review(world, open)
      world:turn("api", { ["b.txt"] = "later\n" })
      editor:sees("There are newer changes")
      editor:misses("b.txt")
      editor:type("A")
      editor:sees("up to turn 1%?")
      editor:type("y")
      editor:sees("After: b.txt.*later.*to review, %+1 %-0")
      editor:type("o")
      editor:pick("turn 1")
      editor:sees("After: a.txt.*api: turn 1")
      editor:command("Agentd review --all")
      editor:sees("a.txt *\n[^\n]*b.txt")
      editor:command("Agentd review")
      editor:sees("api: to review")
      world:run("review", "api", "--accept")
      editor:sees("Nothing to review")
      editor:command("quit")
      editor:becomes("vim.fn.tabpagenr('$')", 1)
    end,
  },
  {
    "hunks go to the quickfix list, and gf to the file",
    function(world, open)
      local editor = review(world, open, { ["b %|#.txt"] = "new\n" })
      editor:type("jgf")
      editor:becomes("{ vim.fn.expand('%:p'), vim.fn.line('.'), vim.fn.tabpagenr() }", { world:path("a.txt"), 3, 1 })
      editor:type("gtQ")
      editor:sees("a.txt|2| %+2 %-1  2 *\nb %%|#.txt|1| %+1 %-0  new")
      editor:type("j<CR>")
      editor:becomes("{ vim.fn.expand('%:t'), vim.fn.getline(1) }", { "b %|#.txt", "new" })
    end,
  },
  {
    "files that are binary, in another encoding or hostile are shown as what they are",
    function(world, open)
      local editor = review(world, open, {
        ["b.bin"] = "\0\1",
        ["c.txt"] = "caf\233\r\nau lait",
        ["d%{execute('let g:ran=1')}\n.txt"] = "\27]0;x\7\nvim: set ft=evil:\n",
      })
      editor:type("<Tab>")
      editor:sees("After: b.bin.*%(binary%)")
      editor:type("c")
      editor:is_told("a comment goes on lines")
      editor:type("<Tab>")
      editor:sees("CRLF, no last line end.*café *\n")
      editor:type("<Tab>")
      editor:sees("%^%[%]0;x%^G.*ft=evil")
      editor:command("edit")
      check.equal(editor:eval("{ vim.bo.filetype, vim.fn.line('$'), vim.g.ran }"), { "", 2 })
    end,
  },
  {
    "an undo shows its files first, takes no stray key, and can be for one file and be redone",
    function(world, open)
      local editor = review(world, open, { ["b.txt"] = "new\n" })
      editor:type("u")
      editor:sees("Undo turn 1 of api%?.* M %+1 %-2  a.txt.* D +%-1  b.txt")
      editor:type("y")
      editor:is_told("did not stand alone")
      editor:press("yy")
      editor:pause()
      editor:confirm("Undo turn", "n")
      check.equal(world:read("a.txt"), AFTER)

      editor:press("U")
      editor:confirm("a.txt +│ *\n │ +│")
      editor:is_told("is undone")
      check.equal({ world:read("a.txt"), world:read("b.txt") }, { BEFORE, "new\n" })
      editor:press("<C-r>")
      editor:confirm("Redo turn 1 of api%?")
      editor:is_told("is redone")
      check.equal(world:read("a.txt"), AFTER)

      editor:command("Agentd undo api --turn=1 b.txt")
      editor:confirm("b.txt", "t")
      check.await("the agent to be told", function()
        return (world:entries("api", "prompt")[2] or ""):find("b.txt")
      end)
    end,
  },
  {
    "a large file is in diff mode by git's hunks, folded between them, and the next file as ever",
    function(world, open)
      local lines = {}
      for number = 1, 30000 do
        lines[number] = ("line %d of a file that has over a mebibyte é\r\n"):format(number)
      end
      world:write("a large.txt", table.concat(lines))
      lines[100], lines[200], lines[300] = "changed\r\n", "", lines[300] .. "added\r\n"
      world:write("a.txt", BEFORE)
      world:commit()
      world:start("api")
      world:turn("api", { ["a large.txt"] = table.concat(lines), ["a.txt"] = AFTER })
      local editor = open()
      editor:command("Agentd review")
      editor:becomes("{ vim.wo.diff, vim.o.diffexpr, vim.fn.line('.'), vim.fn.line('$') }", { true, "", 100, 30000 })
      editor:sees("CRLF.*line 100 of[^\n]*changed")
      local at =
        "{ vim.fn.line('.'), vim.fn.diff_filler('.'), vim.fn.foldclosed(vim.fn.line('.') - 7), vim.fn.getline('.') }"
      editor:type("]c")
      editor:becomes(at, { 200, 1, 107, "line 201 of a file that has over a mebibyte é" })
      editor:type("]czz")
      editor:becomes(at, { 300, 0, 206, "added" })
      editor:sees("%-%-%-%-[^\n]*added *\n[^\n]*line 301 of[^\n]*line 301 of")
      check.equal(editor:eval("vim.o.fsync"), true)
      editor:command("edit")
      editor:becomes("{ vim.fn.line('$'), vim.fn.getline(300), vim.bo.modifiable }", { 30000, "added", false })
      editor:type("<Tab>")
      editor:sees("After: a.txt.*%-%-%-%-[^\n]*2")
      check.equal(editor:eval("vim.wo.foldmethod"), "diff")
    end,
  },
  {
    "an undo of a turn that another agent shared says so, and is done only on a yes",
    function(world, open)
      world:write("a.txt", BEFORE)
      world:commit()
      world:start("api", "web")
      world:prompt("web", "hold gate", "working")
      world:turn("api", { ["a.txt"] = AFTER })
      world:run("interrupt", "web")
      world:wait("web", "idle")
      local editor = open()
      editor:command("Agentd undo api")
      editor:confirm("Undo turn 1 of api%?.*another agent.* M %+1 %-2  a.txt", "n")
      check.equal(world:read("a.txt"), AFTER)
      editor:command("Agentd undo api")
      editor:confirm("another agent")
      editor:is_told("turn 1 of api is undone")
      check.equal(world:read("a.txt"), BEFORE)
    end,
  },
  {
    "f in a landing hands a failed check to the agent",
    function(world, open)
      world:commit()
      world:start({ "api", "--worktree", "fixed" })
      world:turn("api", { ["a.txt"] = "new\n" })
      local editor = open()
      editor:command("Agentd land api --check='echo got $((6 * 7)); false'")
      editor:confirm("Land api on main%?", "f")
      editor:sees("api has not landed.*Asking api to fix its work %(3 of 3%).*got 42")
      check.await("the agent to be told", function()
        return (world:entries("api", "prompt")[2] or ""):find("got 42")
      end)
      check.equal(world:read("a.txt"), nil)
    end,
  },
  {
    "a project's commands are shown before they run, and a failed check stays in view",
    function(world, open)
      world:write(".agentd.toml", 'setup = ["echo set up"]\ncheck = "echo checking $((6 * 7)); test -e good"\n')
      world:commit()
      local editor = open()
      editor:command("Agentd start --name=api --worktree=checked --background --kind=practice agentd practice")
      editor:confirm("Trust this project.*echo set up.*echo checking")
      editor:is_told("api has started")
      world:wait("api", "ready")
      world:turn("api", { ["a.txt"] = "new\n" })
      editor:command("Agentd land")
      editor:confirm("Land api on main%?.*test %-e good.*a.txt")
      editor:sees("api has not landed.*checking 42")
      check.equal(world:read("a.txt"), nil)
      editor:press("q")

      editor:command("Agentd land api --check='echo waiting; sleep 600'")
      editor:confirm("sleep 600")
      editor:sees("Landing api.*\nwaiting")
      editor:press("x")
      editor:sees("api has not landed")
      editor:press("q")

      world:turn("api", { good = "" })
      editor:command("Agentd land --squash --message='Add two files' api")
      editor:confirm("Land api")
      editor:is_told("api has landed on main: 1 commit")
      editor:misses("Landing api")
      check.equal(world:read("a.txt"), "new\n")
    end,
  },
  {
    "an agent of another machine is reviewed, and its files open through the daemon",
    function(world, open)
      world:with_lab(function(lab)
        lab:write("a.txt", BEFORE)
        lab:commit()
        lab:start("api")
        lab:turn("api", { ["a.txt"] = AFTER })
        lab:prompt("api", "see a.txt:3", "idle")
        local editor = open()
        editor:knows(1)
        editor:command("Agentd review lab/api")
        editor:sees("After: a.txt.*2%.5")
        editor:comment("", "from afar")
        editor:sees("┃ from afar")
        has_comments(lab, { "2-2 from afar" })
        local where =
          "{ vim.fn.bufname():match('^agentd://remote/lab/api/.*/(.*)'), vim.fn.getline('.'), vim.bo.modifiable }"
        editor:type("Q")
        editor:is_in("qf")
        editor:type("<CR>")
        editor:becomes(where, { "a.txt", "2", false })
        editor:command("Agentd log lab/api")
        editor:sees("> see a.txt:3")
        editor:type("?a.txt<CR>gf")
        editor:becomes(where, { "a.txt", "2.5", false })
      end)
    end,
  },
}
