local check = require("support.check")

-- Unless it is a helper's helper, this agent starts one more of its sort.
local PROFILE = [[
[agents.drill]
command = "sh"
args = ["-c", "agentd start drill >/dev/null 2>&1; exec agentd practice"]
kind = "practice"
]]

return {
  {
    "A in the list offers the CLIs that take MCP, and starts one that delegates",
    function(world, open)
      world:configure(PROFILE .. '[agents.standin]\ncommand = "cat"\nkind = "codex"\n')
      local editor = open({ plain = true })
      editor:command("Agentd")
      editor:sees("No agents")
      editor:type("A")
      editor:sees("standin")
      editor:misses("drill")
      editor:pick("standin")
      editor:sees("has no tools to ask other agents")
      editor:type("<CR>")
      world:reaches("standin", "delegate", true)
    end,
  },
  {
    "an agent is started to delegate, its helpers are shown as its own, and a stop offers to take them",
    function(world, open)
      world:configure(PROFILE)
      local editor = open()
      editor:command("Agentd start --delegate --background --name=lead drill")
      editor:is_told("has no tools to ask other agents")
      editor:command("Agentd")
      editor:sees("\n lead [^\n]*delegates")
      editor:sees("\n drill [^\n]*helper of lead")
      editor:sees("\n drill%-2 [^\n]*helper of drill")

      editor:type(":Agentd stop lead<CR>")
      editor:sees("Stop the helpers of lead too %(drill, drill%-2%)%?")
      editor:type("y")
      editor:is_told("lead and its helpers have stopped")
      check.equal(world:run("get", "drill-2").process, "exited")
    end,
  },
}
