-- A conversation as Markdown.
local describe = require("agentd.describe")
local text = require("agentd.text")

local M = {}

--- A call is only named, so that a long command does not bury the words round it.
local CALL_WIDTH = 100

--- The lines of each entry that has been drawn.
local drawn = setmetatable({}, { __mode = "k" }) ---@type table<agentd.LogEntry, agentd.Line[]>

---@param lines agentd.Line[]
---@param words string?
---@param prefix string
---@param group string?
local function add(lines, words, prefix, group)
  for _, line in ipairs(text.lines(words)) do
    lines[#lines + 1] = { { prefix .. line, group } }
  end
end

--- Returns the fence of a code block that is left open, and would swallow the turns that follow.
---@param lines agentd.Line[]
---@return string?
local function open_fence(lines)
  local open
  for _, line in ipairs(lines) do
    local fence, rest = line[1][1]:match("^ ? ? ?([`~][`~][`~]+)(.*)")
    if fence and not open and not rest:find("`") then
      open = fence
    elseif fence and open and vim.startswith(fence, open) and rest:find("^%s*$") then
      open = nil
    end
  end
  return open
end

--- Returns a call's input with each argument by itself, since JSON has a command or a file on one line of escapes.
---@param input string
---@return string
local function readable(input)
  local is_json, arguments = pcall(vim.json.decode, input)
  if not is_json or type(arguments) ~= "table" or vim.islist(arguments) then
    return input
  end
  local parts = {}
  for name, value in vim.spairs(arguments) do
    local words = type(value) == "string" and value or vim.json.encode(value)
    table.insert(parts, name .. ":" .. (words:find("\n") and ("\n" .. words):gsub("\n", "\n  ") or " " .. words))
  end
  return table.concat(parts, "\n")
end

--- Tools take whole paths, of which the agent's own folder says nothing.
---@param subject string
---@param cwd string?
---@return string
local function shortened(subject, cwd)
  return cwd and vim.startswith(subject, cwd .. "/") and subject:sub(#cwd + 2) or subject
end

---@param entry agentd.LogEntry
---@param cwd string?
---@return agentd.Line[]
local function lines_of(entry, cwd)
  local lines = {}
  if entry.role == "user" then
    add(lines, entry.text, "> ", "AgentdPrompt")
  elseif entry.role == "tool" then
    local state = entry.failed and " (failed)" or entry.pending and " …" or ""
    local call = text.line(vim.trim((entry.tool or "") .. " " .. shortened(entry.text, cwd)))
    add(lines, text.fit(call, CALL_WIDTH) .. state, "- ", entry.failed and "AgentdFailed" or "AgentdMuted")
    for _, detail in ipairs({ readable(entry.input or ""), entry.result or "" }) do
      lines[#lines + 1] = detail ~= "" and {} or nil
      add(lines, detail, "      ")
    end
  elseif entry.role == "note" then
    add(lines, entry.text, "· ", entry.note == "failed" and "AgentdFailed" or "AgentdWaiting")
  else
    add(lines, entry.text, "")
    add(lines, open_fence(lines), "")
  end
  add(lines, entry.truncated and "(cut short)" or nil, "", "AgentdMuted")
  return lines
end

---@class agentd.LogTurn
---@field row integer That of its heading.
---@field number integer?
---@field summary string The start of its first entry.

---@class agentd.LogView
---@field lines agentd.Line[]
---@field turns table<integer, agentd.LogTurn> The turn of each row.
---@field rows table<string, integer> The row on which each entry starts.

---@param entries agentd.LogEntry[]
---@param remark string? A line to stand above them.
---@param cwd string? The agent's folder.
---@return agentd.LogView
function M.render(entries, remark, cwd)
  local lines, turns, rows, turn = { remark and { { remark, "AgentdMuted" } } }, {}, {}, nil
  local function put(line)
    lines[#lines + 1] = line
    turns[#lines] = turn
  end
  for index, entry in ipairs(entries) do
    local earlier = entries[index - 1]
    if #lines > 0 and (entry.opens or entry.role ~= "tool" or not earlier or earlier.role ~= "tool") then
      put({})
    end
    if entry.opens or not earlier then
      turn = { row = #lines + 1, number = entry.turn, summary = entry.text:sub(1, 400) }
      local heading = entry.turn and "## Turn " .. entry.turn or "## A turn"
      put({ { heading, "AgentdHeading" }, { entry.at and "  " .. describe.clock(entry.at) or "", "AgentdMuted" } })
      put({})
    end
    rows[entry.id], drawn[entry] = #lines + 1, drawn[entry] or lines_of(entry, cwd)
    for _, line in ipairs(drawn[entry]) do
      put(line)
    end
  end
  return { lines = lines, turns = turns, rows = rows }
end

return M
