-- How changed files read.
local text = require("agentd.text")

local M = {}

local letters = {
  added = { " A", "AgentdAdded" },
  modified = { " M", "AgentdModified" },
  deleted = { " D", "AgentdRemoved" },
  renamed = { " R", "AgentdModified" },
}

--- Returns counts such as "+42 -7", or "" for no change.
---@param changes agentd.Changes?
---@return string
function M.counts(changes)
  if not changes or changes.files == 0 then
    return ""
  elseif changes.added + changes.removed == 0 then
    return M.plural(changes.files, "file")
  end
  return ("+%d -%d"):format(changes.added, changes.removed)
end

--- Returns a number with its noun, such as "2 files".
---@param count integer
---@param noun string
---@return string
function M.plural(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

--- Returns a line for each file: its status, its counts and its path.
---@param files (agentd.FileChange|agentd.UndoFile)[]
---@return agentd.Line[]
function M.lines(files)
  local most = 0
  for _, file in ipairs(files) do
    most = math.max(most, file.added, file.removed)
  end
  local count = "%" .. #tostring(most) + 2 .. "s"
  return vim.tbl_map(function(file)
    local line = {
      letters[file.status] or { " ?" },
      { count:format(file.added > 0 and "+" .. file.added or ""), "AgentdAdded" },
      { count:format(file.removed > 0 and "-" .. file.removed or ""), "AgentdRemoved" },
      { "  " .. text.line(file.path) },
    }
    local note = file.skipped and "too large to record" or file.binary and "binary"
    line[#line + 1] = file.oldPath and { "  was " .. text.line(file.oldPath), "AgentdMuted" }
    line[#line + 1] = note and { "  " .. note, "AgentdMuted" } or nil
    return line
  end, files)
end

return M
