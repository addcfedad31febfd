-- A conversation in a live Markdown buffer, with a fold for each turn.
local Feed = require("agentd.log.feed")
local actions = require("agentd.log.actions")
local client = require("agentd.client")
local describe = require("agentd.describe")
local keys = require("agentd.ui.keys")
local page = require("agentd.log.page")
local store = require("agentd.store")
local text = require("agentd.text")
local window = require("agentd.ui.window")

local M = {}

---@class agentd.Log
---@field agent agentd.Agent Of a session that is not listed, only `id`, `name` and `cwd`.
---@field buffer integer
---@field feed agentd.Feed
---@field view agentd.LogView
---@field placed boolean The cursor has been put where reading starts.
---@field connection integer The one on which it last tried to follow.
local Log = {}
Log.__index = Log

local logs = {} ---@type table<integer, agentd.Log>

function Log:label()
  local agent = store.find(self.agent.id)
  local state = agent and (self.feed.problem and "not live" or describe.state(agent))
  for _, shown in ipairs(vim.fn.win_findbuf(self.buffer)) do
    window.bar(shown, table.concat({ (agent or self.agent).name, state }, " · "), keys.hints("log", actions))
  end
end

--- Returns the line above the turns, if there is anything to say.
---@return string?
function Log:remark()
  local feed = self.feed
  if #feed.entries == 0 then
    return text.line(feed.problem or feed.after and "Nothing has been said yet." or "Loading…")
  end
  return feed.before and "Earlier turns load when the cursor gets here." or nil
end

--- Returns the time of the entry under the cursor.
---@return string?
function Log:time_at_cursor()
  local row = vim.fn.line(".")
  local entry = vim.iter(self.feed.entries):rfind(function(candidate)
    return self.view.rows[candidate.id] <= row + 2
  end)
  return entry and entry.at
end

--- Opens the fold of a row in the current window.
---@param row integer
local function unfold(row)
  vim.cmd.foldopen({ range = { row }, mods = { emsg_silent = false, silent = true } })
end

--- Puts the current window's cursor where it belongs after a change.
---@param earlier agentd.LogView
---@param row integer Where the cursor was.
---@param came agentd.LogPage?
function Log:place(earlier, row, came)
  local last, focus = #self.view.lines, came and self.view.rows[came.focus]
  if not self.view.turns[last] then
    return
  elseif focus or not self.placed then
    vim.fn.cursor(focus or last, 1)
    unfold(focus or last)
    vim.cmd("normal! " .. (focus and "zz" or "zb"))
  elseif came and not came.more then
    unfold(last)
    if row == #earlier.lines then
      vim.fn.cursor(last, 1)
    end
  elseif not came and row == 1 then
    -- Earlier turns have come, and reading goes on at their end.
    vim.fn.cursor(last - #earlier.lines + 1, 1)
  end
end

---@param came agentd.LogPage?
function Log:redraw(came)
  local earlier, rows = self.view, {}
  for _, shown in ipairs(vim.fn.win_findbuf(self.buffer)) do
    rows[shown] = vim.api.nvim_win_get_cursor(shown)[1]
  end
  self.view = page.render(self.feed.entries, self:remark(), self.agent.cwd)
  window.draw(self.buffer, self.view.lines, earlier.lines)
  for shown, row in pairs(rows) do
    vim.api.nvim_win_call(shown, function()
      self:place(earlier, row, came)
    end)
  end
  self.placed = #self.feed.entries > 0
  self:label()
end

--- Fetches the conversation anew.
---@param tools boolean
---@param at? string The time of the entry to show. By default the end is shown.
function Log:start(tools, at)
  if self.feed then
    self.feed:stop()
  end
  self.feed = Feed.new(self.agent.id, tools, function(came)
    self:redraw(came)
  end)
  self.connection = store.connections
  self.feed:follow(at)
  self:redraw()
end

--- Keeps up with the store. A turn that ends before the user's eyes has been seen.
---@return boolean closed
function Log:follow()
  if not vim.api.nvim_buf_is_valid(self.buffer) then
    return true
  end
  local agent = store.find(self.agent.id)
  -- A new connection, or a host that is back, is worth another try.
  local is_back = self.connection ~= store.connections or (agent and agent ~= self.agent)
  if store.synced and not self.feed.following and is_back then
    self.connection = store.connections
    self.feed:follow()
  end
  self.agent = agent or self.agent
  if agent and agent.unseen and vim.api.nvim_get_current_buf() == self.buffer then
    require("agentd.terminal").mark_seen(agent)
  end
  self:label()
  return false
end

--- Is 'foldexpr'. It does not go by the text, in which an agent could write a heading too.
---@return string
function M.fold()
  local log = logs[vim.api.nvim_get_current_buf()]
  local turn = log and log.view.turns[vim.v.lnum]
  return not turn and "0" or turn.row == vim.v.lnum and ">1" or "1"
end

--- Is 'foldtext'.
---@return agentd.Line
function M.fold_text()
  local view = logs[vim.api.nvim_get_current_buf()].view
  local turn = view.turns[vim.v.foldstart]
  return turn and vim.list_extend(vim.list_slice(view.lines[turn.row]), { { "  " .. text.line(turn.summary) } }) or {}
end

---@param agent agentd.Agent
---@return agentd.Log
local function make(agent)
  local buffer = window.scratch("markdown")
  local log = setmetatable({ agent = agent, buffer = buffer, view = page.render({}, "") }, Log)
  logs[buffer], vim.b[buffer].agentd_log = log, agent.id
  window.name(buffer, ("%d/log/%s"):format(buffer, text.line(agent.name)), function()
    window.draw(buffer, log.view.lines)
  end)
  keys.bind(buffer, "log", actions, function()
    return log
  end)
  require("agentd.links").bind(buffer, agent)
  vim.api.nvim_create_autocmd({ "CursorMoved", "WinEnter", "BufWipeout" }, {
    buffer = buffer,
    callback = function(event)
      if event.event == "BufWipeout" then
        log.feed:stop()
        logs[buffer] = nil
      elseif event.event == "WinEnter" then
        log:follow()
      elseif vim.fn.line(".") == 1 then
        log.feed:go_back()
      end
    end,
  })
  store.watch(function()
    return log:follow()
  end)
  return log
end

---@param buffer integer
---@return integer window
local function show(buffer)
  local shown = window.split(buffer, "right", math.floor(vim.o.columns / 2))
  local options = vim.wo[shown][0]
  options.wrap, options.breakindent, options.smoothscroll, options.conceallevel = true, true, true, 0
  options.breakindentopt = "list:-1"
  options.foldexpr, options.foldtext = "v:lua.require'agentd.log'.fold()", "v:lua.require'agentd.log'.fold_text()"
  options.foldmethod, options.foldenable, options.foldlevel, options.fillchars = "expr", true, 0, "fold: ,eob: "
  return shown
end

---@param agent agentd.Agent
---@param focus boolean
---@param at? string The time of the entry to show.
function M.open(agent, focus, at)
  local log = vim.iter(vim.tbl_values(logs)):find(function(candidate)
    return candidate.agent.id == agent.id
  end) or make(agent)
  local shown = vim.fn.bufwinid(log.buffer)
  if shown == -1 or at then
    shown = shown == -1 and show(log.buffer) or shown
    log:start(log.feed ~= nil and log.feed.tools, at)
  end
  if focus then
    vim.api.nvim_set_current_win(shown)
  end
  log:follow()
end

--- Opens a session that may not be listed, such as that of a removed agent.
---@param session {id: string, name: string, cwd: string?}
---@param at? string
function M.open_session(session, at)
  local undisturbed = window.watch_keys()
  client.request("agent/get", { agent = session.id }, function(_, agent)
    M.open(agent or session, undisturbed(), at)
  end)
end

return M
