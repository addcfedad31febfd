-- Lays rows of cells out as a table that fits a width.
local text = require("agentd.text")

local M = {}

local GAP = 2
--- The last column takes what is left, and others give way until that is at least this much.
local LAST_WIDTH = 20

---@class agentd.Column
---@field title string
---@field cell fun(item: any): string?, string? Returns the text, which need not be safe, and its group.
---@field max? integer
---@field spare? integer In a narrow window, the column with the lowest number goes first.

--- Returns each column's width: 0 for one that is empty or has no room.
local function widths_of(columns, cells, room)
  local widths, total, spare = {}, 1 + LAST_WIDTH, {}
  for index, column in ipairs(columns) do
    local width = 0
    for _, row in ipairs(cells) do
      width = math.max(width, row[index].width)
    end
    widths[index] = width > 0 and math.max(width, #column.title) or 0
    if width > 0 and index < #columns then
      total = total + widths[index] + GAP
    end
    if column.spare then
      spare[column.spare] = index
    end
  end
  for _, index in ipairs(spare) do
    if total > room and widths[index] > 0 then
      total, widths[index] = total - widths[index] - GAP, 0
    end
  end
  return widths
end

local function line_of(row, widths)
  local line, pad = {}, 1
  for index, cell in ipairs(row) do
    if widths[index] > 0 then
      if cell.width > 0 then
        line[#line + 1], pad = { (" "):rep(pad) .. cell.text, cell.group }, 0
      end
      pad = pad + widths[index] - cell.width + GAP
    end
  end
  return line
end

--- Returns the line of titles, and a line for each item.
---@param columns agentd.Column[]
---@param items any[]
---@param room integer
---@return agentd.Line titles
---@return agentd.Line[] lines
function M.lay_out(columns, items, room)
  local cells = {}
  for number, item in ipairs(items) do
    cells[number] = {}
    for index, column in ipairs(columns) do
      local words, group = column.cell(item)
      words = text.fit(text.line(words), column.max or 200)
      cells[number][index] = { text = words, group = group, width = text.width(words) }
    end
  end
  local widths = widths_of(columns, cells, room)
  local titles = vim.tbl_map(function(column)
    return { text = column.title, group = "AgentdMuted", width = #column.title }
  end, columns)
  return line_of(titles, widths), vim.tbl_map(function(row)
    return line_of(row, widths)
  end, cells)
end

return M
