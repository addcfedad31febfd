-- Shows what a long job prints, such as a worktree's set-up, in a split that takes no focus.
local text = require("agentd.text")
local window = require("agentd.ui.window")

local M = {}

--- How many bytes of the latest output are shown.
local KEPT = 32 * 1024

local outputs = {} ---@type table<string, {buffer: integer, tail: string}>

--- Opens the window of a job, which its title names.
---@param title string
---@param notes string
---@return integer window
function M.open(title, notes)
  outputs[title] = { buffer = window.scratch("agentd_setup"), tail = "" }
  local shown = window.split(outputs[title].buffer, "below", 10)
  vim.wo[shown][0].wrap = true
  window.bar(shown, title, notes)
  return shown
end

--- Adds to a job's output, and opens its window the first time.
---@param title string
---@param piece string
function M.add(title, piece)
  if not outputs[title] then
    M.open(title, "")
  end
  local output = outputs[title]
  if not vim.api.nvim_buf_is_valid(output.buffer) then
    return
  end
  output.tail = (output.tail .. piece):sub(-KEPT)
  local lines = text.lines((output.tail:gsub("\27%[[%d;?]*%a", "")))
  window.fill(output.buffer, lines)
  for _, shown in ipairs(vim.fn.win_findbuf(output.buffer)) do
    vim.api.nvim_win_set_cursor(shown, { math.max(#lines, 1), 0 })
  end
end

--- Ends a job's output. After a failure it stays to be read.
---@param title string
---@param failed boolean
function M.finish(title, failed)
  local output = outputs[title]
  outputs[title] = nil
  if output and not failed then
    vim.tbl_map(window.close, vim.fn.win_findbuf(output.buffer))
  end
end

return M
