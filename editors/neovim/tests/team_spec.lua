local check = require("support.check")

local PROFILE = '[agents.drill]\ncommand = "agentd"\nargs = ["practice"]\nkind = "practice"\n'

return {
  {
    "an agent starts in a worktree of this project, with its set-up in view",
    function(world, open)
      world:configure(PROFILE)
      world:git("commit", "--allow-empty", "-m1")
      local editor = open()
      editor:command("Agentd start --worktree=broken --setup='echo no $((6 * 7)); exit 3' drill")
      editor:sees("Setting up broken.*\nno 42")
      editor:is_told("no 42")
      editor:command("only")

      local setup = ("echo step $((1 + 1)); until [ -e %s ]; do sleep 0.05; done"):format(world:path("gate"))
      editor:command(("Agentd start --name=fix --worktree=fix-1 --setup='%s' drill"):format(setup))
      editor:sees("Setting up fix%-1.*\nstep 2")
      editor:type("ityping on")
      editor:sees("typing on")
      world:write("gate", "")
      editor:sees("Type a prompt")
      editor:misses("Setting up")
      check.equal(editor:eval("{ vim.fn.mode(), vim.fn.getline(1) }"), { "i", "typing on" })
      editor:command("Agentd")
      editor:sees("\n~/demo *\n fix [^\n]* fix%-1")
      check.equal(
        editor:eval("vim.fn.chdir(...) and require('agentd.project').current()", world:run("get", "fix").cwd),
        world.work
      )
    end,
  },
  {
    "W in the list starts an agent in a worktree, and waits for no key",
    function(world, open)
      world:configure(PROFILE)
      world:git("commit", "--allow-empty", "-m1")
      local editor = open({ plain = true })
      editor:command("Agentd")
      editor:sees("No agents")
      editor:type("Wfrom-list<CR>")
      editor:pick("drill")
      editor:sees("Type a prompt")
      editor:becomes("vim.fn.mode()", "t")
    end,
  },
  {
    "an agent of another machine is started, sent to, answered and attached",
    function(world, open)
      world:with_lab(function(lab)
        lab:configure(PROFILE)
        world:write("src/a.txt", "old\n")
        local editor = open({ args = { "src/a.txt" } })
        editor:command("Agentd")
        editor:type("O")
        editor:pick("lab")
        editor:sees("Directory on lab")
        editor:type(lab.work .. "<CR>")
        editor:pick("drill")
        editor:sees("Type a prompt")
        local name = lab:run("list")[1].name
        editor:type("<C-q>")
        editor:command("Agentd rename lab/" .. name .. " api")
        editor:is_told("is now lab/api")
        editor:sees("\n lab/api ")
        editor:command("1wincmd w")
        editor:command("Agentd send lab/api --file approve")
        editor:is_told("lab/api asks")
        editor:sees("\nlab:[^\n]*\n lab/api +%? waiting")
        editor:command("Agentd next")
        editor:sees("lab/api asks")
        editor:press("1")
        editor:is_told("lab/api has finished")
        lab:received("api", { "approve\n\nsrc/a.txt" })
        lab:received("api", { "Yes" }, "answer")
      end)
    end,
  },
  {
    "a plan's tasks are shown live, answered, continued after a restart, and stopped",
    function(world, open)
      world:configure(PROFILE)
      local task = '[[task]]\nname = "%s"\nagent = "drill"\nprompt = "%s"\nafter = [%s]\n'
      world:write("ship.toml", task:format("build", "approve", "") .. task:format("deploy", "hold", '"build"'))
      local editor = open()
      editor:command("Agentd plans")
      editor:sees("No plan has run")
      local run = world:spawn({ "plan", "run", "ship.toml" })
      editor:sees("ship  running, 0 of 2 done *\n build +waiting.*\n deploy +pending")
      world:signal(run.pid, "sigkill")
      world:run("daemon", "restart")
      editor:sees("held since the daemon restarted")
      editor:press("c")
      editor:misses("held since")
      editor:becomes("require('agentd').agents()[1].question ~= nil", true)
      editor:type("<CR>")
      editor:is_in("agentd_question")
      editor:press("1")
      editor:sees("1 of 2 done *\n build +done.*\n deploy +running")
      editor:press("x")
      editor:sees("Stop the plan ship")
      editor:type("y")
      editor:sees("ship  stopped")
    end,
  },
  {
    "a task whose check fails is failed, and is not announced as finished",
    function(world, open)
      world:configure(PROFILE)
      world:write("p.toml", '[[task]]\nname = "build"\nagent = "drill"\nprompt = "hello"\ncheck = "exit 1"\n')
      local editor = open()
      editor:command("Agentd")
      editor:knows(0)
      world:spawn({ "plan", "run", "p.toml" }):wait()
      editor:is_told("build failed")
      editor:sees("build +✗ failed")
      check.equal(table.concat(editor:eval("vim.g.told")):find("finished"), nil)
    end,
  },
}
