local check = require("support.check")

local NAME_AT_CURSOR = "vim.api.nvim_get_current_line():match('%S+')"
local FIRST_WORDS = "vim.tbl_map(function(line) return line:match('%S+') end, vim.fn.getline(2, '$'))"

return {
  {
    "this project comes first, those in need rise, and the cursor stays on its agent",
    function(world, open)
      world:write(world.home .. "/other/file", "")
      world:start({ "far", "--cwd", world.home .. "/other" }, "calm", "busy")
      world:prompt("far", "approve", "waiting")
      local editor = open()
      editor:command("Agentd")
      editor:becomes(FIRST_WORDS, { "~/demo", "calm", "busy", "~/other", "far" })
      editor:becomes(NAME_AT_CURSOR, "calm")

      world:prompt("busy", "hold gate; approve", "working")
      world:run("send", "busy", "later")
      editor:sees("\n busy +● working +%d+s +1 %(turn%) +practice [^\n]* main")
      world:write("gate", "")
      editor:sees("\n busy +%? waiting [^\n]*1 %(question%)[^\n]*Run this command%?")
      check.equal(editor:eval(FIRST_WORDS), { "~/demo", "busy", "calm", "~/other", "far" })
      check.equal(editor:eval(NAME_AT_CURSOR), "calm")

      editor:type("f")
      editor:sees("Agents %(2%) · active")
      editor:type("ff")
      editor:sees("No agent passes this filter")
      editor:type("fff")
      editor:sees("Agents %(3%) · all")

      editor:go_to("far")
      world:run("rm", "far")
      editor:becomes(NAME_AT_CURSOR, "calm")
    end,
  },
  {
    "observed sessions are marked, follow the time window, and have a preview",
    function(world, open)
      world:observe({ age = 600, reply = "first line\nsecond line" })
      world:observe({ age = 2700 })
      local editor = open()
      editor:command("Agentd list")
      editor:sees("Agents %(1%) · all · last 30m.*10m[^\n]*observed")
      editor:sees("Last reply of [^\n]*\n│first line +│\n│second line")
      editor:type("p")
      editor:misses("first line")
      editor:type("+")
      editor:sees("Agents %(2%) · all · last 1h")
      editor:type("---")
      editor:sees("Agents %(0%) · all · last 5m")
      editor:type("+p")
      editor:sees("first line")
      editor:type("t")
      editor:is_told("was started elsewhere")
      editor:type("<C-w>k")
      editor:misses("first line")
    end,
  },
  {
    "its keys interrupt, rename, stop, resume and remove, and g? lists them",
    function(world, open)
      world:start("api")
      world:prompt("api", "hold", "working")
      local editor = open({ setup = { keys = { list = { interrupt = "I", seen = false } } } })
      editor:go_to("api")
      editor:type("g?")
      editor:sees(" I +Interrupt its turn")
      editor:misses("Mark it seen")
      editor:type("G")
      editor:sees(" f +Cycle the filter")
      editor:type("q")
      editor:press("I")
      editor:sees("interrupted")
      editor:type("r<C-u>web<CR>")
      editor:sees("\n web ")
      editor:type("x")
      editor:sees("Stop web%?")
      editor:type("y")
      editor:sees("web +· exited")
      editor:press("R")
      editor:is_in("agentd_terminal")
      editor:sees("> hold")
      editor:type("<C-q>")
      editor:go_to("web")
      editor:type("D")
      editor:sees("Remove web%?")
      editor:type("y")
      editor:sees("No agents%.")
    end,
  },
  {
    "with 200 agents, a change rewrites only the rows that it touches",
    function(world, open)
      for number = 1, 199 do
        world:observe({ age = 130, cwd = world.home .. "/project" .. number % 10 })
      end
      world:start("api")
      local editor = open()
      editor:command("Agentd")
      editor:sees("Agents %(200%)")
      editor:type("G")
      editor:becomes("vim.fn.line('.')", 212)
      local last = editor:eval(NAME_AT_CURSOR)
      editor:eval([[vim.api.nvim_buf_attach(0, false, { on_lines = function(_, _, _, from, to)
        for row = from + 1, to do vim.g.rewritten = math.max(vim.g.rewritten or 0, row) end
      end })]])
      world:run("rename", "api", "web")
      editor:becomes("vim.fn.getline(3):match('%S+')", "web")
      check.equal(editor:eval("vim.g.rewritten"), 3)
      world:prompt("web", "approve", "waiting")
      editor:becomes("vim.fn.getline(3):match('waiting')", "waiting")
      check.equal(editor:eval(NAME_AT_CURSOR), last)
    end,
  },
}
