-- The keys of a conversation.
local api = require("agentd")

---@param log agentd.Log
local function review(log)
  local turn = log.view.turns[vim.fn.line(".")]
  if not (turn and turn.number) then
    return require("agentd.say").news("no changes are on record for this turn")
  end
  api.review(log.agent.id, { turn = turn.number })
end

---@type agentd.Action[]
return {
  {
    name = "send",
    keys = { "s" },
    hint = true,
    desc = "Write the agent a message",
    run = function(log)
      api.compose({ agent = log.agent.id })
    end,
  },
  { name = "review", keys = { "d" }, hint = true, desc = "Review the changes of this turn", run = review },
  {
    name = "all",
    keys = { "A" },
    desc = "Load all earlier turns",
    run = function(log)
      log.feed:go_back(true)
    end,
  },
  {
    name = "tools",
    keys = { "I" },
    desc = "Toggle the input and result of each call",
    run = function(log)
      log:start(not log.feed.tools, log:time_at_cursor())
    end,
  },
  {
    name = "resume",
    keys = { "R" },
    desc = "Resume the session",
    run = function(log)
      if require("agentd.say").confirm(("Resume %s?"):format(log.agent.name)) then
        require("agentd.lifecycle").resume(log.agent)
      end
    end,
  },
  { name = "close", keys = { "q" }, desc = "Close", run = require("agentd.ui.window").close_current },
}
