-- The two windows of a review, which show one file in diff mode.
local client = require("agentd.client")
local content = require("agentd.content")
local text = require("agentd.text")
local window = require("agentd.ui.window")

---@class agentd.Side
---@field window integer
---@field buffer integer
---@field is_text? boolean It shows lines of the file, and not a remark.

---@class agentd.Sides
---@field old agentd.Side
---@field new agentd.Side
---@field file? agentd.FileChange What they show.
---@field wanted? agentd.FileChange What they show or wait for.
---@field bind fun(buffer: integer)
local Sides = {}
Sides.__index = Sides

--- Opens them in a new tab page.
---@param bind fun(buffer: integer) Gives a buffer its keys.
---@return agentd.Sides
function Sides.open(bind)
  local old, new = { buffer = window.scratch() }, { buffer = window.scratch() }
  vim.cmd("tab sbuffer " .. old.buffer)
  old.window = vim.api.nvim_get_current_win()
  new.window = vim.api.nvim_open_win(new.buffer, true, { split = "right" })
  bind(old.buffer)
  bind(new.buffer)
  return setmetatable({ old = old, new = new, bind = bind }, Sides)
end

---@return boolean
function Sides:are_open()
  return vim.api.nvim_win_is_valid(self.old.window) and vim.api.nvim_win_is_valid(self.new.window)
end

--- Returns the side that the cursor is in.
---@return agentd.Side?
function Sides:current()
  local buffer = vim.api.nvim_get_current_buf()
  return buffer == self.old.buffer and self.old or buffer == self.new.buffer and self.new or nil
end

--- Gives a side a new buffer.
---@private
---@param which "old"|"new"
---@param file agentd.FileChange?
---@param fetched agentd.Content|string|nil A string says why there is none.
function Sides:replace(which, file, fetched)
  local side, buffer, traits = self[which], window.scratch(), {}
  local path = file and (which == "old" and file.oldPath or file.path) or ""
  if type(fetched) == "table" then
    traits = content.fill(buffer, path, fetched)
  elseif type(fetched) == "string" then
    window.fill(buffer, { "(" .. text.line(fetched) .. ")" })
  end
  if file and file.oldMode and file.newMode and file.oldMode ~= file.newMode then
    table.insert(traits, "mode " .. file[which .. "Mode"])
  end
  self.bind(buffer)
  vim.api.nvim_win_set_buf(side.window, buffer)
  window.name(buffer, (which == "old" and "before/" or "after/") .. text.line(path))
  side.buffer, side.is_text = buffer, type(fetched) == "table" and not fetched.binary
  vim.wo[side.window][0].number = side.is_text
  local absent = file and file.status == (which == "old" and "added" or "deleted")
  local title = (which == "old" and "Before" or "After") .. (file and ": " .. (absent and "no file" or path) or "")
  window.bar(side.window, title, table.concat(traits, ", "))
end

---@private
---@param file agentd.FileChange?
---@param fetched table<string, agentd.Content|string>
function Sides:draw(file, fetched)
  for _, which in ipairs({ "old", "new" }) do
    vim.api.nvim_win_call(self[which].window, vim.cmd.diffoff)
  end
  self:replace("old", file, fetched.old)
  self:replace("new", file, fetched.new)
  self.file = file
  for _, which in ipairs(file and { "old", "new" } or {}) do
    vim.api.nvim_win_call(self[which].window, vim.cmd.diffthis)
  end
  local first = file and file.hunks and file.hunks[1]
  if first then
    self:go_to(self.old, first.oldStart)
    self:go_to(self.new, first.newStart)
  end
end

--- Moves a side's cursor, and scrolls the other along.
---@param side agentd.Side
---@param line integer
function Sides:go_to(side, line)
  vim.api.nvim_win_call(side.window, function()
    vim.fn.cursor(math.max(line, 1), 1)
    vim.cmd("normal! zvzz")
  end)
end

--- Returns why a side of a file has no text to fetch.
---@param file agentd.FileChange
---@param which "old"|"new"
---@return string?
local function remark(file, which)
  if file[which .. "Mode"] == "160000" then
    return "a submodule"
  elseif file.skipped and which == "new" then
    return "too large to record"
  end
  return file.binary and file[which .. "Blob"] and "binary" or nil
end

--- Shows a file once both its sides have come, or with none, nothing.
---@param agent string
---@param file agentd.FileChange?
---@param shown fun()
function Sides:show(agent, file, shown)
  local fetched, awaited, before = {}, 2, self.file
  self.wanted = file
  if
    file
    and before
    and file.path == before.path
    and file.oldBlob == before.oldBlob
    and file.newBlob == before.newBlob
  then
    self.file = file
    return shown()
  end
  local function got(which, result)
    fetched[which], awaited = result, awaited - 1
    if awaited == 0 and self.wanted == file and self:are_open() then
      self:draw(file, fetched)
      shown()
    end
  end
  for _, which in ipairs({ "old", "new" }) do
    local why = file and remark(file, which) or not file and "no changes" or nil
    if file and file[which .. "Blob"] and not why then
      client.request("agent/file", { agent = agent, blob = file[which .. "Blob"] }, function(err, result)
        got(which, err and err.message or result)
      end)
    else
      got(which, why)
    end
  end
end

return Sides
