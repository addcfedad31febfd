-- A review's comments as virtual lines below the code that they are about.
local text = require("agentd.text")

local M = {}

local namespace = vim.api.nvim_create_namespace("agentd.comments")

--- How far from its line a comment's code is looked for, in another version of the file.
local REACH = 500

--- Returns the lines of a side that a comment is about, and whether its code is there.
---@param side agentd.Side
---@param comment agentd.Comment
---@return integer first
---@return integer last
---@return boolean found
function M.place(side, comment)
  local code, from = vim.split(comment.code, "\r?\n"), math.max(comment.line - REACH, 1)
  local near = vim.api.nvim_buf_get_lines(side.buffer, from - 1, comment.endLine + REACH, false)
  local span = comment.endLine - comment.line
  for step = 0, 2 * REACH do
    local first = comment.line + (step % 2 == 0 and step / 2 or -(step + 1) / 2)
    local at = first - from + 1
    if
      near[at] == code[1] and vim.deep_equal(vim.list_slice(near, at, at + span), vim.list_slice(code, 1, span + 1))
    then
      return first, first + span, true
    end
  end
  local count = vim.api.nvim_buf_line_count(side.buffer)
  return math.min(comment.line, count), math.min(comment.endLine, count), false
end

--- Returns the line that stands beside one of the other side.
---@param hunks agentd.Hunk[]
---@param line integer
---@param from "old"|"new"
---@return integer
---@return integer? before The line before the hunk, if the line is in one.
function M.opposite(hunks, line, from)
  local to, shift = from == "old" and "new" or "old", 0
  for _, hunk in ipairs(hunks) do
    local count, other = hunk[from .. "Lines"], hunk[to .. "Lines"]
    local before = hunk[from .. "Start"] - (count > 0 and 1 or 0)
    if line <= before then
      break
    elseif line <= before + count then
      return before + shift + math.min(line - before, other), before
    end
    shift = shift + other - count
  end
  return line + shift
end

--- Returns the rows that a line takes in diff mode: its own, and the filler above it.
---@param side agentd.Side
---@param line integer
local function rows_of(side, line)
  return 1 + vim.api.nvim_win_call(side.window, function()
    return vim.fn.diff_filler(line)
  end)
end

--- Is `opposite` as the screen has it, where Neovim lines a hunk's similar lines up.
---@param sides agentd.Sides
---@param line integer
---@param from "old"|"new"
---@return integer
local function beside(sides, line, from)
  local hunks, other = sides.file.hunks or {}, from == "old" and sides.new or sides.old
  local at, before = M.opposite(hunks, line, from)
  if not before or line - before > REACH then
    return at
  end
  local rows = 0
  for own = before + 1, line do
    rows = rows + rows_of(sides[from], own)
  end
  at = M.opposite(hunks, before, from)
  while rows >= rows_of(other, at + 1) do
    rows, at = rows - rows_of(other, at + 1), at + 1
  end
  return at
end

---@param comment agentd.Comment
---@param found boolean
---@param width integer
---@return agentd.Line[]
local function lines_of(comment, found, width)
  local lines = {}
  local function add(words, group)
    for _, line in ipairs(text.wrap(words, width - 2)) do
      table.insert(
        lines,
        { { "┃ ", { group, "AgentdCommentBar" } }, { line .. (" "):rep(width - 2 - text.width(line)), group } }
      )
    end
  end
  add(comment.text, "AgentdComment")
  if not found then
    add("On other code: " .. vim.trim(text.split(comment.code)[1]), "AgentdMuted")
  end
  return lines
end

---@param side agentd.Side
---@param line integer
---@param lines agentd.Line[]
local function hang(side, line, lines)
  line = math.min(line, vim.api.nvim_buf_line_count(side.buffer))
  local below = { virt_lines = lines, virt_lines_above = line == 0 }
  vim.api.nvim_buf_set_extmark(side.buffer, namespace, math.max(line - 1, 0), 0, below)
  vim.api.nvim_win_call(side.window, function()
    if vim.fn.foldclosed(line) ~= -1 then
      vim.cmd.foldopen({ range = { line } })
    end
  end)
end

--- Returns the comments on the file that the sides show.
---@param sides agentd.Sides
---@param comments agentd.Comment[]
---@return agentd.Comment[]
local function on_file(sides, comments)
  return vim.tbl_filter(function(comment)
    return sides.file ~= nil and comment.path == sides.file.path
  end, comments)
end

--- Returns the comment on the cursor's line.
---@param sides agentd.Sides
---@param comments agentd.Comment[]
---@return agentd.Comment?
function M.at_cursor(sides, comments)
  local side, line = sides:current(), vim.fn.line(".")
  return vim.iter(on_file(sides, comments)):find(function(comment)
    if side and comment.old == (side == sides.old) then
      local first, last = M.place(side, comment)
      return first <= line and line <= last
    end
  end)
end

---@param sides agentd.Sides
---@param comments agentd.Comment[]
function M.draw(sides, comments)
  for _, side in ipairs({ sides.old, sides.new }) do
    if not vim.api.nvim_buf_is_valid(side.buffer) then
      return
    end
    vim.api.nvim_buf_clear_namespace(side.buffer, namespace, 0, -1)
  end
  local gaps = {}
  for _, comment in ipairs(on_file(sides, comments)) do
    local which = comment.old and "old" or "new"
    local side, other = sides[which], comment.old and sides.new or sides.old
    local first, last, found = M.place(side, comment)
    local info = vim.fn.getwininfo(side.window)[1]
    local lines = lines_of(comment, found, math.max(info.width - info.textoff, 10))
    hang(side, last, lines)
    table.insert(gaps, { other, beside(sides, last, which), vim.fn["repeat"]({ { { "" } } }, #lines) })
    local marked = { end_row = last - 1, number_hl_group = "AgentdCommentBar" }
    vim.api.nvim_buf_set_extmark(side.buffer, namespace, first - 1, 0, marked)
  end
  -- Diff mode does not count virtual lines, so the other side gets as many to stay level.
  for _, gap in ipairs(gaps) do
    hang(unpack(gap))
  end
end

return M
