local text = require("agentd.text")

local M = {}

--- Tells of something on one line, since a longer message would wait for a key.
---@param message string
---@param level? integer
function M.news(message, level)
  local line = text.fit("agentd: " .. text.line(message), math.max(vim.v.echospace, 40))
  vim.notify(line, level or vim.log.levels.INFO)
end

--- Tells in full why something that the user asked for was not done.
---@param message string
function M.error(message)
  -- Within a command, a message of this level would be thrown as an exception.
  vim.schedule(function()
    vim.notify("agentd: " .. table.concat(text.lines(message), "\n"), vim.log.levels.ERROR)
  end)
end

--- Asks a question whose default answer is no.
---@param question string
---@return boolean
function M.confirm(question)
  return vim.fn.confirm(text.line(question), "&Yes\n&No", 2) == 1
end

return M
