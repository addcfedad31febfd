-- Terminals that run `agentd attach`. Closing one detaches; the agent runs on.
local client = require("agentd.client")
local config = require("agentd.config")
local describe = require("agentd.describe")
local keys = require("agentd.ui.keys")
local say = require("agentd.say")
local store = require("agentd.store")
local target = require("agentd.target")
local window = require("agentd.ui.window")

local M = {}

---@type agentd.Action[]
M.actions = {
  {
    name = "close",
    keys = { "<C-q>", "q" },
    hint = true,
    also = "t",
    desc = "Detach; the agent runs on",
    run = window.close_current,
  },
}

---@param agent agentd.Agent
function M.mark_seen(agent)
  client.request("agent/markSeen", { agent = agent.id }, function() end)
end

--- Returns the window of this tab page that shows an agent's terminal.
---@param id string
---@return integer?
local function window_of(id)
  return vim.iter(vim.api.nvim_tabpage_list_wins(0)):find(function(shown)
    return vim.b[vim.api.nvim_win_get_buf(shown)].agentd_terminal == id
  end)
end

local function open_window(buffer)
  local layout, size = config.options.terminal.layout, config.options.terminal.size
  if layout == "float" then
    return window.float(buffer, math.floor(vim.o.columns * 0.85), math.floor(vim.o.lines * 0.8), {})
  end
  local whole = (layout == "left" or layout == "right") and vim.o.columns or vim.o.lines
  return window.split(buffer, layout, math.floor(whole * size))
end

---@param agent agentd.Agent
local function label(buffer, agent)
  local state = table.concat({ describe.state(agent), describe.ending(agent) }, ", ")
  for _, shown in ipairs(vim.fn.win_findbuf(buffer)) do
    window.bar(shown, agent.name, state .. "  " .. keys.hints("terminal", M.actions))
  end
end

--- After a detach the window goes. After an error or the agent's exit it has something to show.
local function ended(buffer, id, code)
  if code ~= 0 or not vim.api.nvim_buf_is_valid(buffer) then
    return
  end
  client.request("agent/get", { agent = id }, function(err, agent)
    if (err or agent.process ~= "exited") and vim.api.nvim_buf_is_valid(buffer) then
      vim.api.nvim_buf_delete(buffer, { force = true })
    end
  end)
end

--- A terminal window follows the output only while its cursor is on the last line.
local function follow_output()
  if vim.fn.line("w$") == vim.fn.line("$") then
    vim.fn.cursor(vim.fn.line("$"), 1)
  end
end

---@param agent agentd.Agent
---@param binary string
---@return integer window
local function attach(agent, binary)
  local buffer = window.scratch()
  vim.bo[buffer].modifiable, vim.b[buffer].agentd_terminal = true, agent.id
  local shown = open_window(buffer)
  -- Before the job starts, so that the agent is resized only once.
  label(buffer, agent)
  vim.api.nvim_win_call(shown, function()
    vim.fn.jobstart({ binary, "attach", "--", agent.id }, {
      term = true,
      on_exit = function(_, code)
        ended(buffer, agent.id, code)
      end,
    })
    follow_output()
  end)
  vim.api.nvim_create_autocmd("WinLeave", { buffer = buffer, callback = follow_output })
  vim.bo[buffer].bufhidden, vim.bo[buffer].filetype = "wipe", "agentd_terminal"
  keys.bind(buffer, "terminal", M.actions, function()
    return agent
  end)
  require("agentd.links").bind(buffer, agent)
  store.watch(function()
    if not vim.api.nvim_buf_is_valid(buffer) then
      return true
    end
    label(buffer, store.find(agent.id) or agent)
  end)
  return shown
end

--- Shows an agent's terminal, and marks the agent seen.
---@param agent agentd.Agent
---@param focus boolean
function M.show(agent, focus)
  local binary, advice = config.binary()
  if not binary then
    return say.error(advice)
  elseif not agent.managed then
    return say.error(("%s was started elsewhere; once it has ended, :Agentd resume takes it over"):format(agent.name))
  end
  -- The reply that brought this agent may be older than what has been heard of it since.
  agent = store.find(agent.id) or agent
  local shown = window_of(agent.id)
  if shown and vim.fn.jobwait({ vim.bo[vim.api.nvim_win_get_buf(shown)].channel }, 0)[1] ~= -1 then
    -- This is the last screen of an earlier run.
    window.close(shown)
    shown = nil
  end
  shown = shown or attach(agent, binary)
  target.remember(agent.id)
  M.mark_seen(agent)
  if focus then
    vim.api.nvim_set_current_win(shown)
    vim.cmd.startinsert()
    if agent.activity == "waiting" then
      -- The CLI would take the rest of a word for an answer.
      require("agentd.typing").drop_run()
    end
  end
end

---@param agent agentd.Agent
---@param focus boolean
function M.toggle(agent, focus)
  local shown = window_of(agent.id)
  if shown then
    return window.close(shown)
  end
  M.show(agent, focus)
end

return M
