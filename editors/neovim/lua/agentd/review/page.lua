-- What the list of a review shows: the files, each with its comments.
local Panel = require("agentd.ui.panel")
local changes = require("agentd.changes")
local store = require("agentd.store")
local text = require("agentd.text")

local M = {}

---@class agentd.ReviewRow
---@field id string
---@field file? agentd.FileChange
---@field comment? agentd.Comment

--- Returns a place such as "3-5".
---@param first integer
---@param last integer
---@return string
function M.span(first, last)
  return first == last and tostring(first) or first .. "-" .. last
end

---@param scope agentd.ReviewOptions
---@return string
function M.scope(scope)
  return scope.turn and "turn " .. scope.turn or scope.all and "all turns" or scope.branch and "branch" or "to review"
end

---@param review agentd.OpenReview
---@return string[]
local function warnings(review)
  local all = { review.problem }
  all[#all + 1] = review.newer and "There are newer changes. R shows them."
  all[#all + 1] = review.diff and review.diff.running and "The turn is still running." or nil
  return vim.list_extend(all, review.diff and review.diff.notes or {})
end

---@param review agentd.OpenReview
---@return agentd.Page
function M.render(review)
  local diff, unplaced = review.diff, {}
  local counts = changes.counts(diff and diff.changes)
  local title = ("%s: %s%s"):format(
    store.name(review.agent),
    M.scope(review.scope),
    counts ~= "" and ", " .. counts or ""
  )
  if not diff then
    return Panel.remark(title, review.problem or "Loading…")
  end
  local page = { title = title, lines = {}, items = {} }
  local function add(line, item)
    table.insert(page.lines, line)
    page.items[#page.lines] = item
  end
  local function add_comment(comment, file)
    local place = (file and "" or text.line(comment.path) .. ":") .. M.span(comment.line, comment.endLine)
    local state = comment.old and " (before)" or comment.outdated and " (outdated)" or ""
    local line =
      { { "    ┃ ", "AgentdCommentBar" }, { place .. state, "AgentdMuted" }, { "  " .. text.line(comment.text) } }
    add(line, { id = "comment " .. comment.id, comment = comment, file = file })
  end
  for _, warning in ipairs(warnings(review)) do
    add({ { " " .. text.line(warning), "AgentdWaiting" } })
  end
  if #diff.files == 0 then
    add({ { M.scope(review.scope) == "to review" and " Nothing to review." or " No file has changed.", "AgentdMuted" } })
  end
  for _, comment in ipairs(review:comments()) do
    unplaced[comment.path] = vim.list_extend(unplaced[comment.path] or {}, { comment })
  end
  for index, line in ipairs(changes.lines(diff.files)) do
    local file = diff.files[index]
    table.insert(line, 1, file == review.sides.wanted and { "▸", "AgentdKey" } or { " " })
    add(line, { id = "file " .. file.path, file = file })
    for _, comment in ipairs(unplaced[file.path] or {}) do
      add_comment(comment, file)
    end
    unplaced[file.path] = nil
  end
  -- These are sent too, so they must be in view.
  for _, comments in vim.spairs(unplaced) do
    vim.tbl_map(add_comment, comments)
  end
  return page
end

return M
