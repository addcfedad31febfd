local check = require("support.check")

local function numbered(word)
  return function(turn)
    return ("%s %d of many\nand a second line"):format(word, turn)
  end
end

return {
  {
    "the log follows a turn, also over a daemon restart, with a fold for each and gf to the agent's files",
    function(world, open)
      world:write("src/x.lua", "one\ntwo\n")
      world:start("api")
      world:prompt("api", "see src/x.lua:2.", "idle")
      world:prompt("api", "second", "idle")
      local editor = open()
      editor:command("Agentd log")
      editor:sees("## Turn 1 [^\n]* see src/x.lua[^\n]*\n[^\n]*## Turn 2.*> second")
      editor:is_in("markdown")
      world:reaches("api", "unseen", false)

      world:prompt("api", "hold gate", "working")
      editor:sees("api · working.*## Turn 3.*> hold gate")
      world:run("daemon", "restart")
      world:write("gate", "")
      world:wait("api", "idle")
      world:prompt("api", "fail", "idle")
      editor:sees("> fail.*· ")
      editor:becomes("vim.fn.line('.') == vim.fn.line('$')", true)
      check.equal(editor:eval("vim.fn.searchcount({ pattern = '^> hold gate' }).total"), 1)

      editor:type("gg/src<CR>gf")
      editor:becomes("{ vim.fn.expand('%:p'), vim.fn.line('.') }", { world:path("src/x.lua"), 2 })
    end,
  },
  {
    "an agent's text makes no fold, sets no option, and leaves no code block open",
    function(world, open)
      world:observe({ turns = 2, reply = "## Turn 9\n\27[2J\n```\nvim: set ft=evil:" })
      local editor = open()
      editor:knows(1)
      editor:command("Agentd log")
      editor:sees("ft=evil: *\n[^\n]*```")
      editor:command("edit | normal! zM")
      editor:sees("## Turn 1[^\n]*\n[^\n]*## Turn 2[^\n]*\n[^\n]*│ *\n")
      check.equal(editor:eval("vim.bo.filetype"), "markdown")
    end,
  },
  {
    "a long conversation opens at its end, and earlier turns load on the way up",
    function(world, open)
      world:observe({ turns = 600, prompt = numbered("prompt"), reply = numbered("reply") })
      local editor = open()
      editor:knows(1)
      editor:command("Agentd log")
      editor:becomes("vim.fn.getline(vim.fn.line('.') - 1)", "reply 600 of many")
      local first = editor:eval("tonumber(vim.fn.getline(5):match('prompt (%d+)'))")
      editor:type("gg")
      editor:becomes("tonumber(vim.fn.getline(vim.fn.line('.') - 1):match('reply (%d+)'))", first - 1)
      editor:type("A")
      editor:becomes("vim.fn.getline(3)", "> prompt 1 of many")
      check.equal(editor:eval("#vim.fn.matchbufline('%', '^reply', 1, '$')"), 600)
    end,
  },
  {
    "a search opens an old session at the hit, and a stopped agent is resumed from there",
    function(world, open)
      local function reply(turn)
        return turn == 7 and "the zeppelin has landed" or "nothing"
      end
      world:observe({ age = 86400, turns = 30, reply = reply })
      local editor = open()
      editor:command("Agentd search no such 'words")
      editor:is_told("no session has no such 'words")
      editor:command("Agentd search --project zeppelin")
      editor:sees("1: practice in demo, 1d: the zeppelin has landed")
      editor:type("1<CR>")
      editor:becomes("{ vim.fn.getline('.'), vim.fn.foldclosed('.') }", { "the zeppelin has landed", -1 })
      editor:type("q")

      world:start("api")
      world:prompt("api", "about a blimp", "idle")
      world:run("stop", "api")
      editor:command("Agentd search")
      editor:sees("Search all sessions: zeppelin")
      editor:type("<C-u>blimp<CR>")
      editor:pick("api in demo")
      editor:sees("api · exited.*> about a blimp")
      editor:type("R")
      editor:sees("Resume api%?")
      editor:type("y")
      editor:is_in("agentd_terminal")
    end,
  },
}
