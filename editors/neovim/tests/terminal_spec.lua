local check = require("support.check")

return {
  {
    "start opens a terminal with the editor's environment, and attach toggles it",
    function(world, open)
      local editor = open()
      editor:command("let $GREETING = 'from the editor'")
      editor:command(
        [[Agentd start --name=sh sh -c 'echo "$GREETING in ${PWD##*/}:$NVIM."; read line; echo "got $line"']]
      )
      editor:sees("from the editor in demo:%.")
      editor:becomes("vim.fn.mode()", "t")
      editor:command("Agentd attach")
      editor:misses("from the editor")
      editor:command("Agentd attach")
      editor:sees("from the editor")
      editor:type("bye<CR>")
      editor:sees(" sh +exited.*got bye")
      check.equal(world:run("get", "sh").exitCode, 0)
    end,
  },
  {
    "start offers what is installed, and the commands rename, stop, resume and remove",
    function(world, open)
      world:configure('[agents.drill]\ncommand = "agentd"\nargs = ["practice"]\nkind = "practice"\n')
      local editor = open({ setup = { terminal = { layout = "float" } } })
      editor:command("Agentd start --name first --prompt 'hello there'")
      editor:pick("drill")
      editor:sees("│ *> hello there")
      editor:type("<C-\\><C-\\>")
      editor:is_in("")
      editor:command("Agentd rename first second")
      editor:is_told("first is now second")
      editor:command("Agentd stop")
      editor:pick("second")
      editor:is_told("second has stopped")
      editor:command("Agentd resume second")
      editor:sees("│ *> hello there")
      editor:command("Agentd remove second")
      editor:knows(0)
    end,
  },
  {
    "resume offers to go on where the session may be open elsewhere",
    function(world, open)
      world:start("api")
      world:run("stop", "api")
      local editor = open()
      -- The practice agent never leaves that in doubt, so the refusal is put in the daemon's place.
      editor:eval([[(function(client)
        local request = client.request
        client.request = function(method, params, done)
          if method == "agent/resume" and not params.force then
            return vim.schedule_wrap(done)({ message = "api may be open", data = { reason = "maybeInUse" } })
          end
          request(method, params, done)
        end
      end)(require("agentd.client"))]])
      editor:knows(1)
      editor:go_to("api")
      editor:press("R")
      editor:sees("api may be open")
      editor:pick("Resume it all the same")
      editor:is_in("agentd_terminal")
      world:reaches("api", "process", "running")
    end,
  },
  {
    "the editor closes in a turn and opens again",
    function(world, open)
      local editor = open()
      editor:command("Agentd start --name=api --kind=practice --prompt='hold gate' agentd practice")
      editor:sees(" api +working")
      local pid = world:run("get", "api").pid
      check.equal(editor:quit(), nil)

      editor = open()
      editor:becomes("require('agentd').statusline()", "api working")
      world:write("gate", "")
      editor:is_told("api has finished")
      editor:becomes("require('agentd').statusline()", "api done")
      editor:command("Agentd attach api")
      editor:sees("> hold gate.*● ")
      editor:becomes("require('agentd').statusline()", "")
      check.equal(world:run("get", "api").pid, pid)
    end,
  },
  {
    "Claude Code takes a selection, asks for an edit, and the buffer reloads",
    needs = "claude",
    function(world, open)
      world:write("greet.lua", 'print("helo")\n')
      local editor = open({ args = { "greet.lua" } })
      editor:command("Agentd start --name=cc --background claude")
      editor:is_told("cc has started")
      local path = world:path("greet.lua")
      editor:command(("1Agentd send cc [[read %s]] [[edit %s|helo|hello]] [[say Mended it.]]"):format(path, path))
      editor:is_told("cc asks")
      editor:command("Agentd next")
      editor:sees("cc asks.*greet.lua.* 1 Yes.*d diff")
      editor:type("d")
      editor:sees('print%("helo"%)[^\n]*print%("hello"%)')
      editor:press("1")
      editor:is_told("cc has finished")
      editor:becomes("vim.fn.getline(1)", 'print("hello")')
      editor:command("Agentd")
      editor:sees("│Mended it%..*\n cc [^\n]* %+1 %-1 +claude +%S[^\n]* %d+[%%k]? +main")
      editor:type("t")
      editor:sees("greet.lua:1")
    end,
  },
}
