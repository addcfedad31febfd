-- Lands an agent's work: shows the steps first, and then their progress and the check's output.
local changes = require("agentd.changes")
local client = require("agentd.client")
local confirm = require("agentd.ui.confirm")
local keys = require("agentd.ui.keys")
local output = require("agentd.ui.output")
local say = require("agentd.say")
local text = require("agentd.text")
local window = require("agentd.ui.window")

local M = {}

---@class agentd.LandOptions
---@field into? string By default the branch that the worktree started from.
---@field squash? boolean
---@field message? string
---@field check? string A shell command that must pass first. By default the project's.
---@field no_check? boolean
---@field keep? boolean Leave the agent and its worktree.

--- For each agent that is being landed, the title of its output.
local under_way = {} ---@type table<string, string>

---@type agentd.Action[]
M.actions = {
  {
    name = "stop",
    keys = { "x" },
    hint = true,
    desc = "Stop the landing, if the target has not moved",
    run = function(request)
      client.cancel(request)
    end,
  },
  { name = "close", keys = { "q" }, hint = true, desc = "Close; the landing goes on", run = window.close_current },
}

---@param progress agentd.LandProgress
function M.progress(progress)
  local title = under_way[progress.agent]
  if title then
    output.add(title, progress.output or (progress.text or "") .. "\n")
  end
end

---@param agent agentd.Agent
---@param params table
local function carry_out(agent, params)
  if under_way[agent.id] then
    return say.error(agent.name .. " is already being landed")
  end
  local title = "Landing " .. agent.name
  local shown = output.open(title, keys.hints("land", M.actions))
  under_way[agent.id] = title
  local request = client.request("agent/land", params, function(err, landing)
    under_way[agent.id] = nil
    require("agentd.alerts").reload_buffers()
    if err then
      local is_shown = vim.api.nvim_win_is_valid(shown)
      output.add(title, "\n" .. err.message .. "\n")
      output.finish(title, true)
      if not is_shown then
        return say.error(err.message)
      end
      window.bar(shown, agent.name .. " has not landed", keys.hints("land", { M.actions[2] }))
      return say.news(("%s has not landed: %s"):format(agent.name, text.split(err.message)[1]), vim.log.levels.WARN)
    end
    output.add(title, landing.warning and "\n" .. landing.warning .. "\n" or "")
    output.finish(title, landing.warning ~= nil)
    say.news(("%s has landed on %s: %s"):format(agent.name, landing.into, changes.plural(#landing.commits, "commit")))
  end)
  keys.bind(vim.api.nvim_win_get_buf(shown), "land", M.actions, function()
    return request
  end)
  vim.api.nvim_set_current_win(shown)
end

---@param plan agentd.Landing
---@return agentd.Line[]
local function preview(plan)
  local lines = {}
  for number, step in ipairs(plan.steps or {}) do
    vim.list_extend(lines, confirm.sentences({ number .. ". " .. step }))
  end
  for _, part in ipairs({
    { "Conflicts ahead:", plan.conflicts or {}, "AgentdFailed" },
    { "Not committed yet:", plan.uncommitted },
    {
      "Commits:",
      vim.tbl_map(function(commit)
        return commit.id:sub(1, 7) .. " " .. commit.subject
      end, plan.commits),
    },
  }) do
    if #part[2] > 0 then
      vim.list_extend(lines, { {}, { { " " .. part[1], "AgentdMuted" } } })
      vim.list_extend(lines, confirm.sentences(part[2], part[3]))
    end
  end
  return lines
end

---@param agent agentd.Agent
---@param options? agentd.LandOptions
function M.land(agent, options)
  options = options or {}
  local params = {
    agent = agent.id,
    into = options.into,
    squash = options.squash,
    message = options.message,
    check = options.check,
    noCheck = options.no_check,
    keep = options.keep,
    env = not agent.host and require("agentd.lifecycle").environment() or nil,
  }
  local undisturbed = window.watch_keys()
  client.request("agent/land", vim.tbl_extend("error", params, { dryRun = true }), function(err, plan)
    local focus = undisturbed()
    if err then
      return say.error(err.message)
    elseif plan.untrusted then
      return require("agentd.trust").ask({ agent = agent.id }, focus, function()
        M.land(agent, options)
      end)
    end
    local function carrying_out(fix)
      return function()
        carry_out(agent, vim.tbl_extend("force", params, { into = plan.into, fix = fix }))
      end
    end
    confirm.ask({
      title = ("Land %s on %s?"):format(agent.name, plan.into),
      lines = preview(plan),
      choices = { yes = carrying_out(false), fix = carrying_out(true) },
    }, focus)
  end)
end

return M
