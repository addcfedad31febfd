local check = require("support.check")

local CODE = "local a = 1\nlocal b = '{file} 100%'\nreturn a + b\n"

return {
  {
    "of two agents in one folder, a send reaches only the one chosen",
    function(world, open)
      local editor = open()
      editor:knows(0)
      editor:command("Agentd")
      world:start("one", "two")
      editor:sees("\n one .*\n two ")
      editor:command('Agentd send two  say "%"  | {file} \\n <cword>')
      editor:is_told("to two")
      editor:command("Agentd send . again")
      local sent = { 'say "%"  | {file} \\n <cword>', "again" }
      world:received("two", sent)

      editor:command("Agentd send onr is a slip")
      editor:sees("No agent is called onr")
      editor:pick("one")
      world:received("one", { "onr is a slip" })
      check.equal(world:entries("two", "prompt"), sent)
    end,
  },
  {
    "a range, a selection, the file, diagnostics, the quickfix list and a template",
    function(world, open)
      world:write("src/x.lua", CODE)
      world:start("api")
      local editor = open({ args = { "src/x.lua" }, setup = { templates = { look = "Look at {line}, {mine}." } } })
      editor:command("Agentd send api --diagnostics")
      editor:is_told("there are no diagnostics here")
      editor:eval([[vim.diagnostic.set(vim.api.nvim_create_namespace("lint"), 0, {
        { lnum = 2, col = 7, message = "bad sum", severity = 1, source = "lint" },
        { lnum = 0, col = 6, message = "short name", severity = 2 },
      })]])
      editor:command("2,3Agentd send")
      editor:pick("api")
      editor:is_told("to api")
      editor:type("ggwv$h<Cmd>lua require('agentd').send({ text = 'Why?' })<CR>")
      editor:command("Agentd send api --file Read")
      editor:command("Agentd send --diagnostics")
      editor:command("3Agentd send --template=fix")
      editor:command("vimgrep /return/ %")
      editor:command("Agentd send --quickfix")
      editor:command("Agentd send --template look")
      check.becomes(function()
        return vim.tbl_map(function(message)
          return message.text
        end, world:run("messages", "api"))
      end, {
        "src/x.lua:2-3\n```lua\nlocal b = '{file} 100%'\nreturn a + b\n```",
        "Why?\n\nsrc/x.lua:1\n```lua\na = 1\n```",
        "Read\n\nsrc/x.lua",
        "src/x.lua:1:7: warn: short name\nsrc/x.lua:3:8: error: bad sum (lint)",
        "Fix these problems.\n\nsrc/x.lua:3:8: error: bad sum (lint)\n\nsrc/x.lua:3\n```lua\nreturn a + b\n```",
        "src/x.lua:3:1: return a + b",
        "Look at src/x.lua:3, {mine}.",
      })
    end,
  },
  {
    "--insert adds to the input box and submits nothing",
    function(world, open)
      world:write("x.lua", CODE)
      world:start("api")
      local editor = open({ args = { "x.lua" } })
      editor:command("Agentd send api --insert --line")
      editor:is_told("added to the input box of api")
      world:reaches("api", "draft", true)
      check.equal(world:entries("api", "prompt"), {})
      world:run("keys", "api", "Enter")
      world:received("api", { "x.lua:1" })
    end,
  },
  {
    "composed text survives a failed send and a closed window",
    function(world, open)
      world:start("api")
      local editor = open()
      editor:command("Agentd compose api")
      editor:sees("Message to api")
      editor:type("first<CR>second")
      world:run("stop", "api")
      editor:type("<C-s>")
      editor:is_told("api has exited")
      editor:type("q")
      editor:misses("Message to api")
      editor:command("Agentd send api third")
      editor:becomes("#vim.g.told", 2)
      world:run("resume", "api")
      editor:command("Agentd compose api")
      editor:sees("first *\nsecond *\n *\nthird")
      editor:type("<CR>")
      editor:misses("Message to api")
      world:received("api", { "first\nsecond\n\nthird" })
    end,
  },
  {
    "a queued message is edited, cancelled or sent now",
    function(world, open)
      world:start("api")
      world:prompt("api", "hold gate", "working")
      local long = ("x"):rep(9000)
      for _, text in ipairs({ long, "unwanted", "urgent" }) do
        world:run("send", "api", text)
      end
      local editor = open()
      editor:command("Agentd queue api")
      editor:sees("Queue of api %(3%).*queued +%d+s +held by turn +xxx")
      editor:type("e")
      editor:sees("Edit the message to api")
      editor:type("Iedited <C-s>")
      editor:sees("held by turn +edited xxx")
      editor:command("Agentd queue")
      editor:type("j")
      editor:press("x")
      editor:sees("Queue %(2%)")
      editor:press("s")
      world:received("api", { "urgent" }, "queued")
      world:write("gate", "")
      world:received("api", { "hold gate", "urgent", "edited " .. long })
      editor:sees("Nothing is waiting")
    end,
  },
  {
    "a failed message is announced and retried, and a paused queue goes on",
    function(world, open)
      -- A message fails when a shell takes its agent's place.
      world:run("start", "--name", "api", "--", "sh")
      vim.uv.fs_symlink(world.agentd, world:path("practice-agent"))
      local function launch()
        world:reaches("api", "process", "shell")
        world:run("keys", "api", "--text", "./practice-agent practice", "Enter")
        world:reaches("api", "ready", true)
      end
      launch()
      local editor = open()
      world:prompt("api", "hold", "working")
      world:run("send", "api", "lost")
      editor:command("Agentd queue")
      editor:sees("lost")
      world:signal(world:run("get", "api").pid, "sigterm")
      editor:is_told("a message to api failed")
      editor:sees("api +failed")
      launch()
      editor:press("r")
      editor:sees("Nothing is waiting")
      world:received("api", { "lost" })

      world:prompt("api", "hold", "working")
      editor:command("Agentd send api afterwards")
      editor:is_told("queued for api, held by turn")
      editor:command("Agentd interrupt")
      editor:sees("held by paused")
      editor:press("c")
      world:received("api", { "lost", "hold", "afterwards" })
    end,
  },
}
