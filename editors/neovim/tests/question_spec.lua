local check = require("support.check")

return {
  {
    "a question takes no focus and no keys until it is asked for",
    function(world, open)
      world:start("api")
      local editor = open({ args = { "notes.txt" } })
      editor:knows(1)
      editor:type("i")
      world:prompt("api", "approve make deploy", "waiting")
      editor:is_told("api asks: Run this command%?")
      editor:type("1<CR>1<Esc>")
      editor:becomes("vim.fn.getline(1, '$')", { "1", "1" })
      check.equal(editor:eval("#vim.api.nvim_list_wins()"), 1)

      editor:command("Agentd answer")
      editor:sees("api asks.*Run this command%?.*│ make deploy.* 1 Yes.* 2 No")
      editor:type("<CR>")
      editor:is_in("agentd_question")
      check.equal(world:entries("api", "answer"), {})
      editor:press("1")
      world:received("api", { "Yes" }, "answer")
      editor:is_in("text")
      editor:is_told("api has finished")
      check.equal(editor:eval("vim.g.told"), { "agentd: api asks: Run this command?", "agentd: api has finished" })
    end,
  },
  {
    "keys typed while connecting keep the focus in the file",
    function(world, open)
      world:start("api")
      world:prompt("api", "approve", "waiting")
      local editor = open({ args = { "notes.txt" }, setup = { autoconnect = false } })
      editor:type(":Agentd answer api<CR>i1")
      editor:sees("api asks")
      editor:type("1")
      editor:becomes("{ vim.fn.getline(1), vim.bo.filetype }", { "11", "text" })
      check.equal(world:entries("api", "answer"), {})
    end,
  },
  {
    "free text, ticks and a review come one after another, and a refusal takes a note",
    function(world, open)
      world:start("api")
      world:prompt("api", "several; approve", "waiting")
      local editor = open()
      editor:go_to("api")
      editor:type("<CR>")
      editor:sees("4 [^\n]*needs a text")
      editor:press("4")
      editor:sees("\n[^\n]+: *$")
      editor:type("OCaml<CR>")
      editor:sees("1 %[ %] Lint")
      editor:type("123/Tests<CR> ")
      editor:sees("%[x%] Lint.*%[ %] Tests.*%[x%] Race detector")
      editor:press("<CR>")
      editor:sees("Send these answers%?.*│ OCaml.* 1 Yes")
      editor:type("/Yes<CR>")
      editor:press("<CR>")
      editor:sees("│ │ make deploy")
      editor:type("inot on a Friday<CR>")
      editor:sees("No[^\n]*: not on a Friday.*Not sent yet")
      editor:press("<CR>")
      editor:is_in("agentd_list")
      local answers = world:entries("api", "answer")
      check.equal(vim.list_slice(answers, 1, 3), { "OCaml", "Lint, Race detector", "Yes" })
      assert(answers[4]:find("^No.*: not on a Friday$"), answers[4])
    end,
  },
  {
    "after an answer the float goes on to the next agent that asks, which a repeated key does not answer",
    function(world, open)
      world:start("one", "two")
      world:prompt("one", "approve first", "waiting")
      world:prompt("two", "approve second", "waiting")
      local editor = open({ args = { "notes.txt" } })
      editor:command("Agentd next")
      editor:sees("one asks")
      editor:press("1")
      editor:sees("two asks.*│ second")
      editor:type("1")
      editor:is_told("too soon")
      check.equal(world:entries("two", "answer"), {})
      editor:press("1")
      world:received("two", { "Yes" }, "answer")
      editor:is_in("text")
    end,
  },
  {
    "the float closes when the question is answered elsewhere, and does not show the next",
    function(world, open)
      world:start("api")
      world:prompt("api", "approve one; approve two", "waiting")
      local editor = open({ args = { "notes.txt" } })
      editor:command("Agentd answer api")
      editor:is_in("agentd_question")
      world:run("answer", "api", "1")
      editor:is_in("text")
      editor:is_told("api asks")
      check.equal(editor:eval("#vim.api.nvim_list_wins()"), 1)
      check.equal(world:run("get", "api").question.detail, "two")
    end,
  },
  {
    "an edit opens in diff mode, and afterwards only the unchanged buffer reloads",
    function(world, open)
      world:write("a.txt", "old\n")
      world:write("b.txt", "old\n")
      world:start("api")
      local editor = open({ args = { "--cmd", "set noautoread", "-o", "a.txt", "b.txt" } })
      editor:type("<C-w>jimine <Esc><C-w>k")
      editor:knows(1)
      world:prompt("api", "edit a.txt; edit b.txt", "waiting")
      editor:is_told("api asks")
      editor:command("Agentd next")
      editor:sees("d diff")
      editor:type("d")
      editor:sees("Now: a.txt.*Proposed: a.txt.*api asks.*│ a.txt.* 1 Yes.* 2 No")
      local edited = { "old", "A line from the practice agent." }
      check.equal(editor:eval("{ vim.wo.diff, vim.fn.getline(1, '$') }"), { true, edited })
      editor:type("q")
      editor:is_in("agentd_question")
      editor:type("d")
      editor:press("1")
      editor:sees("│ b.txt.*d diff")
      editor:type("d")
      editor:sees("Proposed: b.txt")
      world:run("answer", "api", "1")
      editor:becomes("vim.fn.getbufline('a.txt', 1, '$')", edited)
      check.equal(editor:eval("vim.fn.getbufline('b.txt', 1, '$')"), { "mine old" })
      check.equal(editor:eval("{ vim.fn.tabpagenr('$'), vim.fn.bufname(), vim.o.autoread }"), { 1, "a.txt", false })
    end,
  },
  {
    "next goes round the questions, and then to the terminal of an agent that is done",
    function(world, open)
      world:start("done", "one", "two")
      world:prompt("done", "hello", "idle")
      world:prompt("one", "approve", "waiting")
      world:prompt("two", "choose", "waiting")
      local editor = open()
      for _, shown in ipairs({ "one asks", "two asks", "> hello" }) do
        editor:command("Agentd next")
        editor:sees(shown)
      end
      editor:misses("two asks")
      world:reaches("done", "unseen", false)
    end,
  },
}
