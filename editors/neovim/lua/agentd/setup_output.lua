-- Shows what the set-up commands of a worktree print, in a split that takes no focus.
local text = require("agentd.text")
local window = require("agentd.ui.window")

local M = {}

--- How many bytes of the latest output are shown.
local KEPT = 32 * 1024

local outputs = {} ---@type table<string, {buffer: integer, tail: string}>

---@param piece {branch: string, text: string}
function M.add(piece)
  local output = outputs[piece.branch]
  if not output then
    output = { buffer = window.scratch("agentd_setup"), tail = "" }
    outputs[piece.branch] = output
    window.bar(window.split(output.buffer, "below", 10), "Setting up " .. piece.branch, "")
  elseif not vim.api.nvim_buf_is_valid(output.buffer) then
    return
  end
  output.tail = (output.tail .. piece.text):sub(-KEPT)
  local lines = text.lines((output.tail:gsub("\27%[[%d;?]*%a", "")))
  window.fill(output.buffer, lines)
  for _, shown in ipairs(vim.fn.win_findbuf(output.buffer)) do
    vim.api.nvim_win_set_cursor(shown, { math.max(#lines, 1), 0 })
  end
end

--- Ends a branch's output. After a failure it stays to be read.
---@param branch string
---@param failed boolean
function M.finish(branch, failed)
  local output = outputs[branch]
  outputs[branch] = nil
  if output and not failed then
    vim.tbl_map(window.close, vim.fn.win_findbuf(output.buffer))
  end
end

return M
