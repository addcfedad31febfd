-- Undo and redo. Each first shows what it will do to the files, and then does exactly that.
local changes = require("agentd.changes")
local client = require("agentd.client")
local confirm = require("agentd.ui.confirm")
local say = require("agentd.say")
local window = require("agentd.ui.window")

local M = {}

---@class agentd.UndoOptions
---@field turn? integer By default the latest that changed files and is not undone.
---@field paths? string[] Only these files or folders, from the work tree's root.

--- The refusals that the user may override, having read them.
local doubts = { approximate = true, shared = true }

---@param plan agentd.Undo
---@param doubt string?
---@return agentd.Line[]
local function preview(plan, doubt)
  local lines = confirm.sentences({ doubt }, "AgentdWaiting")
  for index, line in ipairs(changes.lines(plan.files)) do
    line[#line + 1] = plan.files[index].merged and { "  keeps later edits", "AgentdMuted" } or nil
    table.insert(lines, line)
  end
  lines[#lines + 1] = #plan.notes > 0 and {} or nil
  return vim.list_extend(lines, confirm.sentences(plan.notes))
end

---@param verb "undo"|"redo"
---@param agent agentd.Agent
---@param params table
---@param undisturbed fun(): boolean
---@param doubt? string
local function offer(verb, agent, params, undisturbed, doubt)
  local method = "agent/" .. verb
  client.request(method, vim.tbl_extend("error", params, { dryRun = true }), function(err, plan)
    if err and not doubt and verb == "undo" and doubts[vim.tbl_get(err, "data", "reason")] then
      return offer(verb, agent, vim.tbl_extend("force", params, { force = true }), undisturbed, err.message)
    end
    local focus = undisturbed()
    if err then
      return say.error(err.message)
    end
    local function carrying_out(tell)
      return function()
        local exact = { turn = verb == "undo" and plan.turn or nil, expect = plan.token, tell = tell }
        client.call(method, vim.tbl_extend("force", params, exact), function(done)
          require("agentd.alerts").reload_buffers()
          require("agentd.review").refresh()
          say.news(("turn %d of %s is %sne"):format(done.turn, agent.name, verb))
        end)
      end
    end
    confirm.ask({
      title = ("%s turn %d of %s?"):format(verb:gsub("^%l", string.upper), plan.turn, agent.name),
      lines = preview(plan, doubt),
      choices = { yes = carrying_out(false), tell = carrying_out(true) },
    }, focus)
  end)
end

---@param agent agentd.Agent
---@param options? agentd.UndoOptions
function M.undo(agent, options)
  options = options or {}
  offer("undo", agent, { agent = agent.id, turn = options.turn, paths = options.paths }, window.watch_keys())
end

---@param agent agentd.Agent
function M.redo(agent)
  offer("redo", agent, { agent = agent.id }, window.watch_keys())
end

return M
