local check = require("support.check")

return {
  {
    "a message waits for its time, and goes along to another CLI",
    function(world, open)
      world:configure(('[agents.other]\nkind = "practice"\ncommand = %q\nargs = ["practice"]\n'):format(world.agentd))
      world:start("api")
      local editor = open()
      editor:command("Agentd send api --at=+2h later")
      editor:is_told("queued for api until .*%d:%d%d")
      editor:command("Agentd send api --at=soon never")
      editor:is_told("give a time such as")

      world:run("send", "api", "limit 1h")
      editor:is_told("api is limited until .*:Agentd handoff")
      editor:command("Agentd handoff api --name=next")
      editor:pick("other")
      editor:is_told("next has taken over from api")
      check.equal(world:run("get", "api").status, "exited")
      editor:command("Agentd queue next")
      editor:sees("Queue of next %(1%).*next +queued .*held by time until .*later")
      editor:press("G")
      editor:type("tnow<CR>")
      check.becomes(function()
        return world:entries("next", "prompt")[2]
      end, "later")
    end,
  },
}
