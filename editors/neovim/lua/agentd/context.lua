-- What the editor can add to a message. A source is read at once, and worded when the agent is
-- known, since paths and line numbers are those of that agent's copy.
local Citation = require("agentd.citation")

local M = {}

---@alias agentd.Wording fun(citation: agentd.Citation): string
---@alias agentd.Range [integer, integer]

local VISUAL = { v = true, V = true, ["\22"] = true }

--- Returns the visual selection and ends it, if there is one.
---@return agentd.Range? range
---@return string[]? lines
local function take_selection()
  local mode = vim.fn.mode()
  if not VISUAL[mode] then
    return nil
  end
  local from, to = vim.fn.getpos("v"), vim.fn.getpos(".")
  local lines = vim.fn.getregion(from, to, { type = mode })
  vim.cmd("normal! \27")
  return { math.min(from[2], to[2]), math.max(from[2], to[2]) }, lines
end

---@class agentd.Place
---@field file? string
---@field range? agentd.Range
---@field lines? string[] The selected text, which may be less than the range's lines.

--- Returns the path of this buffer, if it is a file.
---@return string?
function M.file()
  local name = vim.api.nvim_buf_get_name(0)
  return name ~= "" and vim.bo.buftype == "" and name or nil
end

--- Notes where the user is.
---@param range? agentd.Range
---@return agentd.Place
function M.place(range)
  local lines
  if not range then
    range, lines = take_selection()
  end
  return { file = M.file(), range = range, lines = lines }
end

--- Returns a line of a file as the user has it, in a list that is empty if there is no such line.
---@param buffer integer
---@param line integer
---@return string[]
local function line_of(buffer, line)
  if line < 1 then
    return {}
  elseif vim.api.nvim_buf_is_loaded(buffer) then
    return vim.api.nvim_buf_get_lines(buffer, line - 1, line, false)
  end
  return { Citation.read(vim.api.nvim_buf_get_name(buffer), line)[line] }
end

--- Words diagnostics or quickfix entries, one a line.
---@param items {file: string?, line: integer, column: integer, text: string, code: string[]}[]
---@return agentd.Wording
local function locations(items)
  return function(citation)
    local lines = vim.tbl_map(function(item)
      if not item.file then
        return item.text
      elseif citation:has(item.file, item.line, item.code) then
        return ("%s:%d:%d: %s"):format(citation:path(item.file), item.line, item.column, item.text)
      end
      local code = vim.trim(item.code[1] or "")
      local place = code ~= "" and code ~= item.text and ", at: " .. code or ""
      return ("%s: %s%s"):format(citation:path(item.file), item.text, place)
    end, items)
    return table.concat(lines, "\n")
  end
end

--- Words a range of this buffer: its path, with the numbers or with why there are none.
---@param file string?
---@param range agentd.Range
---@param selected string[]? The text, where it is less than the range's lines.
---@param quote boolean Whether the text follows even where the numbers would do.
---@return agentd.Wording
local function excerpt(file, range, selected, quote)
  local first, last = range[1], range[2]
  local lines = vim.api.nvim_buf_get_lines(0, first - 1, last, false)
  local code, fence = table.concat(selected or lines, "\n"), "```"
  while code:find(fence, 1, true) do
    fence = fence .. "`"
  end
  local block = fence .. vim.bo.filetype .. "\n" .. code .. "\n" .. fence
  return function(citation)
    if not file then
      return block
    elseif not citation:has(file, first, lines) then
      return ("%s (as it is in my editor; your copy may differ)\n%s"):format(citation:path(file), block)
    end
    local span = first == last and tostring(first) or first .. "-" .. last
    return citation:path(file) .. ":" .. span .. (quote and "\n" .. block or "")
  end
end

local no_file = "this buffer is not a file"

--- Each source returns its wording, or nil and why it has nothing.
---@type table<string, fun(place: agentd.Place): agentd.Wording?, string?>
M.sources = {}

function M.sources.file(place)
  return place.file and function(citation)
    return citation:path(place.file)
  end, no_file
end

function M.sources.line(place)
  return place.file and excerpt(place.file, { vim.fn.line("."), vim.fn.line(".") }, nil, false), no_file
end

function M.sources.selection(place)
  return excerpt(place.file, place.range or { vim.fn.line("."), vim.fn.line(".") }, place.lines, true)
end

function M.sources.diagnostics(place)
  local items = {}
  for _, found in ipairs(vim.diagnostic.get(0)) do
    local line = found.lnum + 1
    if not place.range or (line <= place.range[2] and (found.end_lnum or found.lnum) + 1 >= place.range[1]) then
      local severity = vim.diagnostic.severity[found.severity]:lower()
      local words = severity .. ": " .. found.message .. (found.source and " (" .. found.source .. ")" or "")
      table.insert(
        items,
        { file = place.file, line = line, column = found.col + 1, text = words, code = line_of(0, line) }
      )
    end
  end
  table.sort(items, function(a, b)
    return a.line < b.line or (a.line == b.line and a.column < b.column)
  end)
  return #items > 0 and locations(items) or nil, "there are no diagnostics here"
end

function M.sources.quickfix()
  local items = vim.tbl_map(function(entry)
    local file = entry.bufnr > 0 and vim.api.nvim_buf_get_name(entry.bufnr) or nil
    return {
      file = file,
      line = entry.lnum,
      column = math.max(entry.col, 1),
      text = vim.trim(entry.text),
      code = file and line_of(entry.bufnr, entry.lnum) or {},
    }
  end, vim.fn.getqflist())
  return #items > 0 and locations(items) or nil, "the quickfix list is empty"
end

--- Reads all that a message asks for, and returns how to word it, or nil and what is missing.
---@param what agentd.SendOptions
---@return (fun(agent: agentd.Agent): string)?
---@return string? mistake
function M.gather(what)
  local template = what.template and require("agentd.config").options.templates[what.template]
  if what.template and not template then
    return nil, ("there is no template %s"):format(what.template)
  end
  local place, form = M.place(what.range), template or ""
  local wanted = vim.list_extend(place.range and { "selection" } or {}, what.context or {})
  for _, name in ipairs(wanted) do
    if not M.sources[name] then
      return nil, ("there is no context %s"):format(name)
    elseif not form:find("{" .. name .. "}", 1, true) then
      form = form .. (form == "" and "" or "\n\n") .. "{" .. name .. "}"
    end
  end
  local wordings = {}
  for name in form:gmatch("{(%l+)}") do
    if M.sources[name] then
      local wording, lack = M.sources[name](place)
      if not wording then
        return nil, lack
      end
      wordings[name] = wording
    end
  end
  return function(agent)
    local citation = Citation.new(agent)
    -- One pass, and not over the user's own text, so that braces in code stay as they are.
    local filled = form:gsub("{(%l+)}", function(name)
      return wordings[name] and wordings[name](citation)
    end)
    local own = what.text or ""
    return own .. (own ~= "" and filled ~= "" and "\n\n" or "") .. filled
  end
end

return M
