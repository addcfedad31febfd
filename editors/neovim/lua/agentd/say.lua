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

--- Neovim's own prompts leave their text behind, and a message after that would wait for a key.
---@param callback fun(answer: any)
---@return fun(answer: any)
local function on_answer(callback)
  return function(answer)
    vim.cmd.redraw()
    if answer then
      callback(answer)
    end
  end
end

--- Is vim.ui.select, but for a cancel, which calls nothing.
---@param items any[]
---@param options table
---@param chosen fun(item: any)
function M.select(items, options, chosen)
  vim.ui.select(items, options, on_answer(chosen))
end

--- Is vim.ui.input, but for a cancel, which calls nothing.
---@param options table
---@param entered fun(typed: string)
function M.input(options, entered)
  vim.ui.input(options, on_answer(entered))
end

--- Asks a question whose default answer is no.
---@param question string
---@return boolean
function M.confirm(question)
  local answer = vim.fn.confirm(text.line(question), "&Yes\n&No", 2)
  vim.cmd.redraw()
  return answer == 1
end

return M
