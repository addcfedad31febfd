-- The progress of the plans that run, or else of the latest one.
local Panel = require("agentd.ui.panel")
local client = require("agentd.client")
local columns = require("agentd.ui.columns")
local describe = require("agentd.describe")
local lifecycle = require("agentd.lifecycle")
local say = require("agentd.say")
local store = require("agentd.store")
local text = require("agentd.text")

local M = {}

---@class agentd.TaskRow
---@field id string
---@field plan_id string
---@field plan agentd.Plan
---@field task agentd.Task

local ACTIVE = { starting = true, running = true, checking = true }

---@type agentd.Column[]
local COLUMNS = {
  {
    title = "TASK",
    max = 28,
    cell = function(row)
      return row.task.name, "AgentdName"
    end,
  },
  {
    title = "STATE",
    cell = function(row)
      return row.task.state, describe.group(ACTIVE[row.task.state] and "working" or row.task.state)
    end,
  },
  {
    title = "AGENT",
    max = 28,
    cell = function(row)
      return row.task.agentName or row.task.kind
    end,
  },
  {
    title = "WORKTREE",
    max = 20,
    spare = 1,
    cell = function(row)
      return row.task.worktree, "AgentdBranch"
    end,
  },
  {
    title = "WHY",
    cell = function(row)
      return row.task.reason, "AgentdMuted"
    end,
  },
}

---@param plan agentd.Plan
---@return agentd.Line
local function heading(plan)
  local done = #vim.tbl_filter(function(task)
    return task.state == "done"
  end, plan.tasks)
  return {
    { text.line(plan.name), "AgentdHeading" },
    { ("  %s, %d of %d done"):format(text.line(plan.state), done, #plan.tasks), "AgentdMuted" },
    { plan.needsEnv and "  held since the daemon restarted" or "", "AgentdWaiting" },
  }
end

---@return agentd.Page
local function render(width)
  local plans = vim.tbl_filter(function(plan)
    return plan.state == "running"
  end, store.plans)
  local title = ("Plans (%d running)"):format(#plans)
  plans[1] = plans[1] or store.plans[#store.plans]
  if #plans == 0 then
    return Panel.remark(title, "No plan has run. `agentd plan run FILE` runs one.")
  end
  local rows = {} ---@type agentd.TaskRow[]
  for _, plan in ipairs(plans) do
    for _, task in ipairs(plan.tasks) do
      table.insert(rows, { id = plan.id .. "/" .. task.name, plan_id = plan.id, plan = plan, task = task })
    end
  end
  local titles, lines = columns.lay_out(COLUMNS, rows, width)
  local page = { title = title, lines = { titles }, items = {} }
  for index, row in ipairs(rows) do
    if row.task == row.plan.tasks[1] then
      table.insert(page.lines, heading(row.plan))
    end
    table.insert(page.lines, lines[index])
    page.items[#page.lines] = row
  end
  return page
end

---@param row agentd.TaskRow
local function open(row)
  local agent = store.find(row.task.agent)
  if not agent then
    return say.news(("%s has no agent"):format(row.task.name))
  end
  require("agentd.next").visit(agent, true)
end

---@param row agentd.TaskRow
local function why(row)
  vim.notify(table.concat(text.lines(row.task.reason or row.task.state), "\n"))
end

---@param row agentd.TaskRow
local function continue(row)
  client.call("plan/resume", { plan = row.plan.id, env = lifecycle.environment() })
end

---@param row agentd.TaskRow
local function stop(row)
  if say.confirm(("Stop the plan %s and its agents?"):format(row.plan.name)) then
    client.call("plan/stop", { plan = row.plan.id })
  end
end

M.panel = Panel.new({
  name = "plans",
  render = render,
  actions = {
    { name = "open", keys = { "<CR>" }, hint = true, desc = "Answer the task's agent, or else attach", run = open },
    { name = "why", keys = { "K" }, desc = "Show all of the reason", run = why },
    {
      name = "continue",
      keys = { "c" },
      careful = true,
      about = "plan_id",
      hint = true,
      desc = "Go on after a daemon restart",
      run = continue,
    },
    { name = "stop", keys = { "x" }, hint = true, desc = "Stop the plan", run = stop },
    Panel.close,
  },
})

return M
