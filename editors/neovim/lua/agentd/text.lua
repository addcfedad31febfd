-- Makes the text of agents safe to show: nothing in it may act as an escape, a line end or an item.
local M = {}

local function is_plain(text)
  return not text:find("[^ -~]")
end

--- Returns the text as one line, with a mark for each control or reordering character.
---@param text string?
---@return string
function M.line(text)
  if not text or is_plain(text) then
    return text or ""
  end
  return (
    text
      :gsub("[\t\r\n]+", " ")
      :gsub("[%z\1-\31\127]", "�")
      :gsub("\194[\128-\159]", "�")
      :gsub("\226\128[\170-\174]", "�")
      :gsub("\226\129[\166-\169]", "�")
  )
end

--- Splits at LF or CRLF, and changes nothing else. A last line end starts no line.
---@param text string
---@return string[]
function M.split(text)
  return vim.split((text:gsub("\r?\n$", "")), "\r?\n")
end

--- Returns the lines of a text, each safe to show.
---@param text string?
---@return string[]
function M.lines(text)
  if not text or text == "" then
    return {}
  end
  return vim.tbl_map(M.line, M.split((text:gsub("\t", "    "))))
end

---@param line string
---@return integer cells
function M.width(line)
  return is_plain(line) and #line or vim.api.nvim_strwidth(line)
end

--- Cuts a line to a number of cells.
---@param line string
---@param cells integer
---@return string
function M.fit(line, cells)
  if M.width(line) <= cells then
    return line
  end
  local count = math.max(cells - 1, 0)
  local start = vim.fn.strcharpart(line, 0, count, true)
  while count > 0 and M.width(start) >= cells do
    count = count - 1
    start = vim.fn.strcharpart(start, 0, count, true)
  end
  return start .. "…"
end

--- Returns the lines of a text, each safe to show and no wider than some cells. It breaks at spaces if it can.
---@param text string
---@param cells integer
---@return string[]
function M.wrap(text, cells)
  local wrapped = {}
  for _, line in ipairs(M.lines(text)) do
    local row = ""
    for word in line:gmatch("%S*%s?") do
      local pieces = M.width(word) > cells and vim.fn.split(word, "\\zs") or { word }
      for _, piece in ipairs(pieces) do
        if M.width(row .. piece) > cells and row ~= "" then
          wrapped[#wrapped + 1], row = row, ""
        end
        row = row .. piece
      end
    end
    wrapped[#wrapped + 1] = row
  end
  return wrapped
end

--- Returns the text as it must be written in 'statusline' or 'winbar'.
---@param text string
---@return string
function M.status(text)
  return (M.line(text):gsub("%%", "%%%%"))
end

return M
