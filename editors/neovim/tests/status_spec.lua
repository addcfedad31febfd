-- What the daemon says of an agent, as the plugin draws and announces it.
local check = require("support.check")

return {
  {
    "a failure, an interrupt, a stop and a kill each read as what they are, and each word is a filter",
    function(world, open)
      world:start("fine", "broke", "cut", "ended", "shot")
      local editor = open()
      editor:command("Agentd")
      editor:knows(5)
      world:prompt("fine", "hello", "idle")
      world:prompt("broke", "fail", "idle")
      editor:is_told("broke failed")
      world:prompt("cut", "hold", "working")
      world:run("keys", "cut", "Escape")
      world:run("stop", "ended")
      editor:sees("\n cut +! interrupted")
      world:signal(world:run("get", "shot").pid, "sigkill")
      editor:is_told("shot has exited: killed by SIGKILL")
      editor:sees("\n shot +✗ exited [^\n]*killed by SIGKILL")
      editor:sees("\n ended +· exited [^\n]*stopped")
      check.equal(table.concat(editor:eval("vim.g.told")):find("ended"), nil)

      local seen = {}
      repeat
        editor:type("f")
        local word, names = unpack(editor:eval([[{
          vim.wo.winbar:match("· (%a+) ·"),
          vim.fn.sort(vim.tbl_map(function(line) return line:match("^ (%l+) ") end, vim.fn.getline(3, "$"))),
        }]]))
        local listed = vim.tbl_map(function(agent)
          return agent.name
        end, world:run("list", "--filter", word))
        check.equal({ word, names }, { word, vim.fn.sort(listed) })
        seen[word] = table.concat(names, " ")
      until word == "all"
      check.equal({ seen.done, seen.failed, seen.interrupted, seen.killed }, { "fine", "broke", "cut", "shot" })
    end,
  },
  {
    "a limited agent shows its reset, and what holds its queue",
    function(world, open)
      world:start("spent")
      local editor = open()
      editor:command("Agentd")
      editor:knows(1)
      world:prompt("spent", "limit 2h", "idle")
      editor:is_told("spent is limited until")
      world:run("send", "spent", "later")
      editor:sees("\n spent +◷ limited [^\n]*1 %(limit%)[^\n]*resets at ")
    end,
  },
  {
    "next takes an agent that waits in another project before one that is done in this",
    function(world, open)
      world:write(world.home .. "/other/file", "")
      world:start("near", "stuck", { "far", "--cwd", world.home .. "/other" })
      world:prompt("near", "hello", "idle")
      world:run("keys", "stuck", "--text", "a draft")
      world:reaches("stuck", "draft", true)
      local editor = open()
      editor:knows(3)
      world:run("send", "stuck", "behind the draft")
      editor:is_told("stuck has a message that cannot go in")
      editor:command("Agentd next")
      editor:becomes("vim.wo.winbar:match('stuck')", "stuck")
      world:prompt("far", "approve", "waiting")
      editor:becomes("require('agentd').statusline()", "far waiting · stuck stuck · near done")
      editor:command("Agentd next")
      editor:is_in("agentd_question")
    end,
  },
  {
    "a yes that reaches beyond the question says so",
    needs = "claude",
    function(world, open)
      world:run("start", "--name", "cc", "--", unpack(world.commands.claude))
      world:wait("cc", "ready")
      world:prompt("cc", ("[[write %s|hello]]"):format(world:path("new.txt")), "waiting")
      local editor = open()
      editor:command("Agentd answer")
      editor:sees("│ 1 Yes +│\n│ 2 Yes.*%(changes.*mode%)")
    end,
  },
  {
    "a list that arrives late does not undo what has been heard since",
    function(world, open)
      world:start("api")
      world:prompt("api", "hold", "working")
      local withdrawn = world:run("send", "api", "withdrawn")
      local editor = open({ setup = { autoconnect = false } })
      editor:eval([[(function(client)
        local request = client.request
        client.request = function(method, params, done)
          request(method, params, method ~= "message/list" and done or function(err, result)
            _G.deliver = function() done(err, result) end
          end)
        end
      end)(require("agentd.client"))]])
      editor:command("Agentd queue")
      editor:becomes("_G.deliver ~= nil", true)
      world:run("cancel", withdrawn.id)
      world:run("send", "api", "newer")
      editor:sees("newer")
      editor:eval("_G.deliver()")
      check.equal(
        editor:eval("vim.tbl_map(function(m) return m.text end, require('agentd.store').messages)"),
        { "newer" }
      )
    end,
  },
  {
    "a daemon from before statuses shows the activity, and one message says to restart it",
    function(world, open)
      world:start("api")
      world:prompt("api", "approve", "waiting")
      local editor = open({ setup = { autoconnect = false } })
      editor:eval([[(function(decode)
        vim.json.decode = function(body, options)
          return decode(body:gsub('"needsYou"', '"a"'):gsub('"status":"waiting"', '"b":0'):gsub("message/hold", "c"), options or {})
        end
      end)(vim.json.decode)]])
      editor:command("Agentd")
      editor:sees("api +%? waiting")
      editor:command("Agentd next")
      editor:is_in("agentd_question")
      check.equal(editor:eval("require('agentd').agents()[1].status"), vim.NIL)
      check.equal(editor:eval("vim.g.told"), { "agentd: run `agentd daemon restart`: the daemon is out of date" })
    end,
  },
}
