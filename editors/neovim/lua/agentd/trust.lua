-- Asks before a project's own commands first run, and again when they have changed.
local client = require("agentd.client")
local confirm = require("agentd.ui.confirm")
local window = require("agentd.ui.window")

local M = {}

--- Shows the commands, and goes on once the user has agreed to exactly those.
---@param where {agent: string?, cwd: string?, host: string?}
---@param focus boolean
---@param trusted fun()
function M.ask(where, focus, trusted)
  local undisturbed = window.watch_keys()
  client.request("project/get", where, function(err, project)
    focus = undisturbed() and focus
    if err then
      return require("agentd.say").error(err.message)
    end
    local lines = confirm.sentences({ project.file .. " has commands that would run with your rights." })
    for _, part in ipairs({ { "In a new worktree:", project.setup or {} }, { "Before a landing:", { project.check } } }) do
      if #part[2] > 0 then
        vim.list_extend(lines, { {}, { { " " .. part[1], "AgentdMuted" } } })
        vim.list_extend(lines, confirm.sentences(part[2], "AgentdWaiting"))
      end
    end
    local function agree()
      client.call("project/trust", vim.tbl_extend("error", where, { digest = project.digest }), trusted)
    end
    confirm.ask({ title = "Trust this project's commands?", lines = lines, choices = { yes = agree } }, focus)
  end)
end

return M
