-- Puts the hunks of a diff in the quickfix list. They lead to the agent's files as they are now.
local say = require("agentd.say")
local text = require("agentd.text")

local M = {}

---@param agent agentd.Agent
---@param diff agentd.Diff
---@return table[]
local function entries(agent, diff)
  local all = {}
  for _, file in ipairs(diff.files) do
    local path, place = vim.fs.joinpath(diff.root, file.path), { module = text.line(file.path) }
    if file.status ~= "deleted" and agent.host then
      place.bufnr = require("agentd.remote").buffer(agent, path)
    elseif file.status ~= "deleted" then
      place.filename = path
    end
    local hunks = file.status ~= "deleted" and file.hunks or {}
    for _, hunk in ipairs(hunks) do
      local words = ("+%d -%d  %s"):format(hunk.newLines, hunk.oldLines, vim.trim(text.line(hunk.text)))
      table.insert(all, vim.tbl_extend("error", place, { lnum = math.max(hunk.newStart, 1), text = words }))
    end
    if #hunks == 0 then
      table.insert(
        all,
        vim.tbl_extend("error", place, { lnum = file.status ~= "deleted" and 1 or 0, text = file.status })
      )
    end
  end
  return all
end

---@param agent agentd.Agent
---@param diff agentd.Diff
---@param scope string
---@param focus boolean
function M.fill(agent, diff, scope, focus)
  if #diff.files == 0 then
    return say.news("there are no changes to list")
  end
  vim.fn.setqflist({}, " ", { title = text.line(("%s: %s"):format(agent.name, scope)), items = entries(agent, diff) })
  if focus then
    vim.cmd("botright copen")
  else
    say.news("the hunks are in the quickfix list")
  end
end

return M
