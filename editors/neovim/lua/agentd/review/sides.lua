-- The two windows of a review, which show one file in diff mode.
local client = require("agentd.client")
local content = require("agentd.content")
local large = require("agentd.review.large")
local text = require("agentd.text")
local window = require("agentd.ui.window")

--- A file of more lines is drawn before diff mode is turned on, and Neovim is spared comparing its sides.
local MAX_COMPARED = 20000
--- A side of more bytes is decoded in one step, and put into its buffer in another.
local MAX_AT_ONCE = 1024 * 1024
--- Between the steps that open a large file, Neovim takes keys.
local PAUSE_MS = 5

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

---@class agentd.SideText
---@field buffer integer
---@field is_text boolean
---@field traits string[]
---@field fill fun(): string[] Puts the text into the buffer, and returns its traits.

---@param file agentd.FileChange?
---@param which "old"|"new"
local function path_of(file, which)
  return file and (which == "old" and file.oldPath or file.path) or ""
end

--- Returns a buffer that is not shown yet.
---@param path string
---@param fetched agentd.Content|string|nil A string says why there is none.
---@return agentd.SideText
local function prepare(path, fetched)
  local buffer = window.scratch()
  local function fill()
    if type(fetched) == "table" then
      return content.fill(buffer, path, fetched)
    elseif type(fetched) == "string" then
      window.fill(buffer, { "(" .. text.line(fetched) .. ")" })
    end
    return {}
  end
  return { buffer = buffer, fill = fill, traits = fill(), is_text = type(fetched) == "table" and not fetched.binary }
end

--- Gives a side a new buffer.
---@private
---@param which "old"|"new"
---@param prepared agentd.SideText
function Sides:replace(which, prepared)
  local side, file, path = self[which], self.file, path_of(self.file, which)
  if file and file.oldMode and file.newMode and file.oldMode ~= file.newMode then
    table.insert(prepared.traits, "mode " .. file[which .. "Mode"])
  end
  side.buffer, side.is_text = prepared.buffer, prepared.is_text
  self.bind(side.buffer)
  vim.api.nvim_win_call(side.window, vim.cmd.diffoff)
  vim.api.nvim_win_set_buf(side.window, side.buffer)
  window.name(side.buffer, (which == "old" and "before/" or "after/") .. text.line(path), nil, prepared.fill)
  vim.wo[side.window][0].number = side.is_text
  -- Neovim would show the lines that have gone as added ones, and the gap on the other side as an alarm.
  vim.wo[side.window][0].winhighlight = (which == "old" and "DiffAdd:DiffDelete," or "") .. "DiffDelete:NonText"
  local absent = file and file.status == (which == "old" and "added" or "deleted")
  local title = (which == "old" and "Before" or "After") .. (file and ": " .. (absent and "no file" or path) or "")
  window.bar(side.window, title, table.concat(prepared.traits, ", "))
  if file and file.hunks and file.hunks[1] then
    self:go_to(side, file.hunks[1][which .. "Start"])
  end
end

--- Turns diff mode on.
---@private
---@param is_large boolean
function Sides:compare(is_large)
  if is_large and self.file.hunks and self.old.is_text and self.new.is_text then
    large.compare(self, self.file.hunks)
  else
    vim.api.nvim_win_call(self.old.window, vim.cmd.diffthis)
    vim.api.nvim_win_call(self.new.window, vim.cmd.diffthis)
  end
  for _, side in ipairs({ self.old, self.new }) do
    self:go_to(side, vim.api.nvim_win_get_cursor(side.window)[1])
  end
end

---@private
---@param file agentd.FileChange?
---@param prepared table<string, agentd.SideText>
---@param shown fun()
function Sides:draw(file, prepared, shown)
  self.file = file
  self:replace("old", prepared.old)
  self:replace("new", prepared.new)
  local is_large = vim.api.nvim_buf_line_count(self.new.buffer) > MAX_COMPARED
  local function finish()
    if self:are_open() and self.new.buffer == prepared.new.buffer then
      if file then
        self:compare(is_large)
      end
      shown()
    end
  end
  if not is_large then
    return finish()
  end
  vim.cmd.redraw()
  vim.defer_fn(finish, PAUSE_MS)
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
  local prepared, before = {}, self.file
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
  local function got(which, fetched)
    if self.wanted ~= file or not self:are_open() then
      for _, unwanted in pairs(prepared) do
        vim.api.nvim_buf_delete(unwanted.buffer, { force = true })
      end
      prepared = {}
      return
    end
    prepared[which] = prepare(path_of(file, which), fetched)
    if prepared.old and prepared.new then
      self:draw(file, prepared, shown)
    end
  end
  for _, which in ipairs({ "old", "new" }) do
    local why = file and remark(file, which) or not file and "no changes" or nil
    if file and file[which .. "Blob"] and not why then
      client.request("agent/file", { agent = agent, blob = file[which .. "Blob"] }, function(err, result)
        if err or result.size <= MAX_AT_ONCE then
          return got(which, err and err.message or result)
        end
        vim.defer_fn(function()
          got(which, result)
        end, PAUSE_MS)
      end)
    else
      got(which, why)
    end
  end
end

return Sides
