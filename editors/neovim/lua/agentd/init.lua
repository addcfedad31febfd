-- The Lua API; see :help agentd-api. Modules load on first use, and no function waits for the daemon.
local M = {}

local function store()
  return require("agentd.store")
end

---@param name string?
---@param need string
---@param prompt string
---@param act fun(agent: agentd.Agent)
local function with_agent(name, need, prompt, act)
  local target = require("agentd.target")
  target.resolve(name, target.needs[need], prompt, act)
end

--- Runs `act` once connected, and tells it whether it may take the focus: not if the user has
--- typed on meanwhile, or is in the middle of a text.
---@param act fun(focus: boolean)
local function when_ready(act)
  local undisturbed = require("agentd.ui.window").watch_keys()
  store().ready(function()
    act(undisturbed())
  end)
end

--- Sets options. Calling it is optional.
---@param options? table See :help agentd-options.
function M.setup(options)
  local mistake = require("agentd.config").set(options or {})
  if mistake then
    return require("agentd.say").error("setup: " .. mistake)
  end
  vim.defer_fn(function()
    if #vim.api.nvim_list_uis() > 0 and require("agentd.config").options.autoconnect then
      store().start(true)
    end
  end, 50)
end

--- Returns a copy of the current agents, as the protocol gives them. It is empty until connected.
---@return agentd.Agent[]
function M.agents()
  store().start()
  return vim.deepcopy(store().agents)
end

--- Returns a summary such as "api waiting · 2 working", in the format of 'statusline'.
---@return string
function M.statusline()
  return require("agentd.statusline").get()
end

--- Opens the list of agents.
function M.list()
  require("agentd.list").panel:open()
end

--- Starts an agent, and shows its terminal.
---@param options? agentd.StartOptions
function M.start(options)
  require("agentd.lifecycle").start(options or {})
end

--- Toggles an agent's terminal.
---@param agent? string
function M.attach(agent)
  when_ready(function(focus)
    with_agent(agent or vim.b.agentd_terminal, "terminal", "Attach to:", function(found)
      require("agentd.terminal").toggle(found, focus)
    end)
  end)
end

--- Sends a message. With nothing to send, it is `compose`.
---@param options? agentd.SendOptions
function M.send(options)
  require("agentd.send").send(options or {})
end

--- Opens a buffer in which to write a message, starting with what `send` would send.
---@param options? agentd.SendOptions
function M.compose(options)
  require("agentd.send").compose(options or {})
end

--- Opens an agent's question.
---@param agent? string
function M.answer(agent)
  when_ready(function(focus)
    with_agent(agent, "question", "Answer:", function(found)
      require("agentd.question").open(found, focus)
    end)
  end)
end

--- Goes to the agent that needs you: to its question, or else to its terminal.
function M.next()
  when_ready(function(focus)
    require("agentd.next").go(focus)
  end)
end

--- Opens the queue of one agent, or of all.
---@param agent? string
function M.queue(agent)
  if not agent then
    return require("agentd.queue").open()
  end
  with_agent(agent, "managed", "Show the queue of:", require("agentd.queue").open)
end

--- Opens the progress of the plans that run.
function M.plans()
  require("agentd.plans").panel:open()
end

--- Opens an agent's conversation, and follows it.
---@param agent? string Also a session's id, or the name of a removed agent.
function M.log(agent)
  when_ready(function(focus)
    if agent and agent ~= "." and agent ~= "?" and not store().find(agent) then
      return require("agentd.log").open_session({ id = agent, name = agent })
    end
    with_agent(agent or vim.b.agentd_terminal, "session", "Read:", function(found)
      require("agentd.log").open(found, focus)
    end)
  end)
end

--- Searches all sessions.
---@param options? agentd.SearchOptions
function M.search(options)
  require("agentd.search").search(options or {})
end

--- Finds the agent whose work is meant: the one named, or else the one that the current window is about.
---@param name string?
---@param prompt string
---@param act fun(agent: agentd.Agent, focus: boolean)
local function with_work(name, prompt, act)
  name = name or vim.b.agentd_terminal or vim.b.agentd_log or vim.b.agentd_review
  when_ready(function(focus)
    with_agent(name, "work", prompt, function(found)
      act(found, focus)
    end)
  end)
end

--- Opens an agent's changes in a tab page.
---@param agent? string
---@param options? agentd.ReviewOptions
function M.review(agent, options)
  with_work(agent, "Review:", function(found, focus)
    require("agentd.review").open(found, options or {}, focus)
  end)
end

--- Shows what undoing a turn would do to the files, and does it on a yes.
---@param agent? string
---@param options? agentd.UndoOptions
function M.undo(agent, options)
  with_work(agent, "Undo a turn of:", function(found)
    require("agentd.undo").undo(found, options)
  end)
end

--- Is `undo` for taking the latest undo back.
---@param agent? string
function M.redo(agent)
  with_work(agent, "Redo a turn of:", require("agentd.undo").redo)
end

--- Shows the steps that would bring an agent's work onto its base branch, and takes them on a yes.
---@param agent? string
---@param options? agentd.LandOptions
function M.land(agent, options)
  with_work(agent, "Land:", function(found)
    require("agentd.land").land(found, options)
  end)
end

--- Gives an agent's work to a new agent of another CLI, and stops it.
---@param agent? string
---@param options? agentd.HandoffOptions
function M.handoff(agent, options)
  with_agent(agent or vim.b.agentd_terminal or vim.b.agentd_log, "handover", "Hand over the work of:", function(found)
    require("agentd.handoff").handoff(found, options or {})
  end)
end

---@param action string
---@param need string
---@param prompt string
---@return fun(agent: string?)
local function lifecycle(action, need, prompt)
  return function(agent)
    with_agent(agent, need, prompt, require("agentd.lifecycle")[action])
  end
end

--- Interrupts an agent's turn.
M.interrupt = lifecycle("interrupt", "input", "Interrupt:")
--- Lets an agent's paused queue go on.
M.continue = lifecycle("continue", "input", "Continue the queue of:")
--- Stops an agent. It stays in the list, and can be resumed.
M.stop = lifecycle("stop", "live", "Stop:")
--- Restarts an exited agent, or takes an observed session over.
M.resume = lifecycle("resume", "resumable", "Resume:")
--- Stops an agent and forgets it.
M.remove = lifecycle("remove", "managed", "Remove:")

--- Renames an agent.
---@param agent? string
---@param name? string By default the user is asked.
function M.rename(agent, name)
  with_agent(agent, "managed", "Rename:", function(found)
    require("agentd.lifecycle").rename(found, name)
  end)
end

return M
