-- A live table in a split at the bottom. The cursor stays on its item when rows move.
local client = require("agentd.client")
local config = require("agentd.config")
local keys = require("agentd.ui.keys")
local say = require("agentd.say")
local store = require("agentd.store")
local typing = require("agentd.typing")
local window = require("agentd.ui.window")

--- For so many ms after a row has taken another's place, a key or a click may be meant for the other.
local SETTLE_MS = 1000

---@class agentd.Page
---@field title string
---@field lines agentd.Line[]
---@field items table<integer, {id: string}> What each row stands for, if anything.
---@field stale_in? integer The ms after which the times on it are out of date.

---@class agentd.Panel
---@field name string
---@field actions agentd.Action[]
---@field render fun(width: integer): agentd.Page
---@field opened? fun(buffer: integer) Called with each new buffer.
---@field drawn? fun()
---@field buffer? integer
---@field page? agentd.Page
---@field unsettled table<string, number> Until when each aim is refused, as its row took another's place.
---@field timer? uv.uv_timer_t
local Panel = {}
Panel.__index = Panel

---@param panel {name: string, actions: agentd.Action[], render: (fun(width: integer): agentd.Page)}
---@return agentd.Panel
function Panel.new(panel)
  return setmetatable(panel --[[@as agentd.Panel]], Panel)
end

--- Returns a page with only a remark on it.
---@param title string
---@param remark string
---@return agentd.Page
function Panel.remark(title, remark)
  return { title = title, lines = { { { " " .. require("agentd.text").line(remark), "AgentdMuted" } } }, items = {} }
end

---@return integer[]
function Panel:windows()
  return self.buffer and vim.fn.win_findbuf(self.buffer) or {}
end

--- Returns the item under the cursor of a window, by default the current one.
---@param shown? integer
function Panel:item(shown)
  return self.page and self.page.items[vim.api.nvim_win_get_cursor(shown or 0)[1]]
end

--- Puts the cursor on the item with an id, or else on the item nearest to where it is.
---@param shown integer
---@param id string?
function Panel:select(shown, id)
  local row, column = unpack(vim.api.nvim_win_get_cursor(shown))
  local best
  for candidate, item in pairs(self.page.items) do
    if item.id == id then
      best = candidate
      break
    elseif not best or math.abs(candidate - row) < math.abs(best - row) then
      best = candidate
    end
  end
  if best and best ~= row then
    vim.api.nvim_win_set_cursor(shown, { best, column })
  end
end

--- Returns what an action would act on, were its key pressed on an item.
---@param action agentd.Action
---@param item table
---@return string
local function aim(action, item)
  return action.name .. " " .. item[action.about or "id"]
end

--- Notes that an item stands where another did. A key that does the same to both is no surprise.
---@private
function Panel:note_move(item, displaced)
  if not (item and displaced) or item.id == displaced.id then
    return
  end
  for _, action in ipairs(self.actions) do
    if action.careful and aim(action, item) ~= aim(action, displaced) then
      self.unsettled[aim(action, item)] = typing.now() + SETTLE_MS
    end
  end
end

--- Notes the items that have moved. One that has kept the cursor is no surprise.
---@private
---@param earlier agentd.Page
---@param selected? {id: string} What was under the cursor.
---@param shown integer
function Panel:note_moves(earlier, selected, shown)
  for row, item in pairs(self.page.items) do
    if not selected or item.id ~= selected.id then
      self:note_move(item, earlier.items[row])
    end
  end
  self:note_move(self:item(shown), selected)
end

--- Returns the item that an action is for.
---@private
---@param action agentd.Action
function Panel:subject(action)
  local item = self:item()
  if item and action.careful and typing.now() < (self.unsettled[aim(action, item)] or 0) then
    -- A key that is held down must not get through by lasting.
    self.unsettled[aim(action, item)] = typing.now() + SETTLE_MS
    return say.news("this row has just moved here; look, and press the key again", vim.log.levels.WARN)
  end
  return item
end

function Panel:redraw()
  local windows = self:windows()
  if #windows == 0 then
    return
  end
  local earlier, selected, views = self.page, {}, {}
  for _, shown in ipairs(windows) do
    selected[shown], views[shown] = self:item(shown), vim.api.nvim_win_call(shown, vim.fn.winsaveview)
  end
  local page = self.render(vim.api.nvim_win_get_width(windows[1]))
  if not store.synced and not next(page.items) then
    page = Panel.remark(page.title, client.status == "off" and client.problem or "Connecting…")
  end
  self.page = page
  window.draw(self.buffer, page.lines, earlier and earlier.lines)
  local title = page.title .. (store.synced and "" or "  (not connected)")
  for _, shown in ipairs(windows) do
    vim.api.nvim_win_call(shown, function()
      vim.fn.winrestview(views[shown])
    end)
    if selected[shown] or not (earlier and next(earlier.items)) then
      self:select(shown, selected[shown] and selected[shown].id)
    end
    if earlier then
      self:note_moves(earlier, selected[shown], shown)
    end
    window.bar(shown, title, keys.hints(self.name, self.actions))
  end
  if page.stale_in then
    self.timer = self.timer or assert(vim.uv.new_timer())
    self.timer:start(page.stale_in, 0, function()
      vim.schedule(function()
        self:redraw()
      end)
    end)
  end
  if self.drawn then
    self.drawn()
  end
end

---@private
function Panel:make_buffer()
  local buffer = window.scratch("agentd_" .. self.name)
  self.buffer, self.page, self.unsettled = buffer, nil, {}
  window.name(buffer, self.name, function()
    self.page = nil
    self:redraw()
  end)
  keys.bind(buffer, self.name, self.actions, function(action)
    return self:subject(action)
  end)
  local function refresh()
    self:redraw()
    return not vim.api.nvim_buf_is_valid(buffer)
  end
  store.watch(refresh)
  vim.api.nvim_create_autocmd({ "WinResized", "DirChanged" }, { callback = refresh })
  if self.opened then
    self.opened(buffer)
  end
end

--- Opens the panel or goes to it.
---@param id? string The item to put the cursor on.
function Panel:open(id)
  if not (self.buffer and vim.api.nvim_buf_is_valid(self.buffer)) then
    self:make_buffer()
  end
  local shown = vim.fn.bufwinid(self.buffer)
  if shown == -1 then
    shown = window.split(self.buffer, "below", math.min(config.options.list.height, math.floor(vim.o.lines / 2)))
    vim.wo[shown][0].cursorline = true
  end
  vim.api.nvim_set_current_win(shown)
  self:redraw()
  if id then
    self:select(shown, id)
  end
  store.ready(function() end)
end

---@type agentd.Action
Panel.close = { name = "close", keys = { "q" }, always = true, desc = "Close", run = window.close_current }

return Panel
