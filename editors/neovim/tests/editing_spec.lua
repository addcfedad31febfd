-- A queued message while it is open for editing.
local check = require("support.check")

--- Opens the edit of a message that waits behind a turn, which ends when the file "gate" exists.
local function edit(world, open)
  world:start("api")
  world:prompt("api", "hold gate", "working")
  world:run("send", "api", "first draft")
  local editor = open()
  editor:command("Agentd queue")
  editor:sees("first draft")
  editor:type("e")
  editor:sees("Edit the message to api")
  editor:type("A, mended<Esc>")
  return editor
end

local function is_held_by(world, hold)
  check.becomes(function()
    return world:run("messages", "api")[2].heldBy
  end, hold)
end

return {
  {
    "it is held while a window shows it, also after a daemon restart, and goes in once as edited",
    function(world, open)
      local editor = edit(world, open)
      is_held_by(world, "editing")
      editor:type("q")
      is_held_by(world, "turn")
      editor:command("Agentd queue")
      editor:type("e")
      editor:sees("first draft, mended")
      world:run("daemon", "restart")
      is_held_by(world, "editing")
      world:write("gate", "")
      world:reaches("api", "turn", "completed")
      editor:sees("held by editing")
      editor:type("<CR>")
      world:received("api", { "hold gate", "first draft, mended" })
    end,
  },
  {
    "an edit that comes too late keeps its text, and is never a second message, also in a restored session",
    function(world, open)
      local editor = edit(world, open)
      editor:command("let g:edit = bufnr() | close")
      world:write("gate", "")
      world:received("api", { "hold gate", "first draft" })
      editor:command("execute 'sbuffer' g:edit")
      editor:is_told("too late to edit the message to api")
      editor:type("<CR>")
      editor:is_told("your text is kept.*delivered")
      check.equal(editor:eval("vim.fn.getline(1)"), "first draft, mended")
      editor:command("mksession")
      check.equal(editor:quit(), nil)

      editor = open({ args = { "-S" } })
      editor:knows(1)
      editor:type("ifirst draft, mended<Esc><CR><C-s>")
      editor:command("Agentd send api last")
      world:received("api", { "hold gate", "first draft", "last" })
    end,
  },
}
