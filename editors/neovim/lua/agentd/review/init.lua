-- The tab page in which an agent's changes are reviewed: two sides in diff mode, above the files.
local Panel = require("agentd.ui.panel")
local Sides = require("agentd.review.sides")
local actions = require("agentd.review.actions")
local client = require("agentd.client")
local comments = require("agentd.review.comments")
local keys = require("agentd.ui.keys")
local page = require("agentd.review.page")
local say = require("agentd.say")
local store = require("agentd.store")
local window = require("agentd.ui.window")

local M = {}

---@class agentd.ReviewOptions With none of the first three, it shows what is to review.
---@field turn? integer
---@field all? boolean
---@field branch? boolean
---@field quickfix? boolean Only put the hunks in the quickfix list.

---@class agentd.OpenReview
---@field agent string
---@field scope agentd.ReviewOptions
---@field diff? agentd.Diff
---@field newer? true The daemon now has another diff than the one shown.
---@field problem? string
---@field sides agentd.Sides
---@field list integer
---@field origin integer The window to go back to.
---@field asked? agentd.Request
---@field known? table What the store said of the agent's files when the diff was last asked for.
---@field drawn? agentd.Comment[] The comments that the sides show.
local Review = {}
Review.__index = Review

---@type agentd.OpenReview?
M.current = nil

M.panel = Panel.new({
  name = "review",
  actions = actions,
  render = function()
    return M.current and page.render(M.current) or Panel.remark("Review", "It has been closed.")
  end,
})

---@return agentd.Comment[]
function Review:comments()
  return store.comments[self.agent] or {}
end

function Review:is_open()
  return M.current == self and self.sides:are_open() and vim.api.nvim_win_is_valid(self.list)
end

function Review:redraw()
  if not self:is_open() then
    return
  end
  M.panel:redraw()
  -- The list gives the sides all the room that it can spare. One row is for its bar.
  local rows = math.min(math.max(#M.panel.page.lines, 2), math.floor(vim.o.lines / 4)) + 1
  if rows > vim.api.nvim_win_get_height(self.list) then
    vim.api.nvim_win_set_height(self.list, rows)
  end
  self.drawn = store.comments[self.agent]
  comments.draw(self.sides, self:comments())
end

---@param file agentd.FileChange?
---@param shown? fun()
function Review:show(file, shown)
  self.sides:show(self.agent, file, function()
    self:redraw()
    if shown then
      shown()
    end
  end)
  M.panel:redraw()
  if file and not shown then
    M.panel:select(self.list, "file " .. file.path)
  end
end

--- Shows a diff, and in it the same file as before if it has that.
---@param diff agentd.Diff
function Review:adopt(diff)
  local path = self.sides.wanted and self.sides.wanted.path
  self.diff, self.newer = diff, nil
  self:show(vim.iter(diff.files):find(function(file)
    return file.path == path
  end) or diff.files[1])
end

---@param agent string
---@param scope agentd.ReviewOptions
local function params_of(agent, scope)
  return { agent = agent, turn = scope.turn, all = scope.all, branch = scope.branch, hunks = true }
end

--- Returns what, when it changes, may mean another diff.
---@param id string
local function state_of(id)
  local agent = store.find(id) or {}
  return { store.connections, agent.turnNumber, agent.turn, agent.changes }
end

--- Fetches a diff. One that the user did not ask for never takes the place of files that are being read,
--- since to accept it would cover changes that were not seen.
---@param scope agentd.ReviewOptions
---@param unasked? boolean
function Review:load(scope, unasked)
  if unasked and self.asked then
    return
  end
  local request
  request = client.request("agent/diff", params_of(self.agent, scope), function(err, diff)
    if self.asked ~= request or not self:is_open() then
      return
    end
    self.asked, self.problem = nil, err and err.message
    local shown = self.diff
    if diff and unasked and shown and #shown.files > 0 and #diff.files > 0 and not shown.running then
      self.newer = not vim.deep_equal(diff.files, shown.files) or nil
    elseif diff then
      self.scope = scope
      self:adopt(diff)
    end
    self:redraw()
    self:follow()
  end)
  self.asked, self.known = request, state_of(self.agent)
end

--- Keeps up with the store.
---@return boolean closed
function Review:follow()
  if not self:is_open() or (store.synced and not store.find(self.agent)) then
    self:close()
    return true
  elseif store.synced and not vim.deep_equal(self.known, state_of(self.agent)) then
    self:load(self.scope, true)
  end
  if self.drawn ~= store.comments[self.agent] then
    self:redraw()
  end
  return false
end

--- Goes to the tab page that the review was opened from, and leaves it open.
function Review:step_out()
  if not pcall(vim.api.nvim_set_current_win, self.origin) then
    vim.cmd.tabnew()
    self.origin = vim.api.nvim_get_current_win()
  end
end

function Review:close()
  if M.current ~= self then
    return
  end
  M.current = nil
  local windows = { self.list, self.sides.old.window, self.sides.new.window }
  if vim.list_contains(windows, vim.api.nvim_get_current_win()) then
    pcall(vim.api.nvim_set_current_win, self.origin)
  end
  vim.tbl_map(window.close, windows)
end

--- Gives a side the keys. There they are about its file, and the comment on the cursor's line.
---@param buffer integer
local function bind(buffer)
  vim.b[buffer].agentd_review = M.current.agent
  keys.bind(buffer, "review", actions, function()
    local review = M.current --[[@as agentd.OpenReview]]
    return { file = review.sides.file, comment = comments.at_cursor(review.sides, review:comments()) }
  end)
end

---@param agent string
---@param scope agentd.ReviewOptions
---@return agentd.OpenReview
local function make(agent, scope)
  if M.current then
    M.current:close()
  end
  local review = setmetatable({ agent = agent, scope = scope, origin = vim.api.nvim_get_current_win() }, Review)
  M.current = review
  review.sides = Sides.open(bind)
  M.panel:open()
  review.list, vim.b.agentd_review = vim.api.nvim_get_current_win(), agent
  vim.api.nvim_win_set_height(review.list, 3)
  vim.api.nvim_set_current_win(review.sides.new.window)
  store.watch(function()
    return review:follow()
  end)
  vim.api.nvim_create_autocmd({ "WinResized", "WinClosed" }, {
    callback = function()
      vim.schedule(function()
        if not review:follow() then
          comments.draw(review.sides, review:comments())
        end
      end)
      return M.current ~= review
    end,
  })
  return review
end

---@param agent agentd.Agent
---@param scope agentd.ReviewOptions
---@param focus boolean
function M.open(agent, scope, focus)
  local known, undisturbed = state_of(agent.id), window.watch_keys()
  client.request("agent/diff", params_of(agent.id, scope), function(err, diff)
    local from = vim.api.nvim_get_current_win()
    focus = undisturbed() and focus
    if err then
      return say.error(err.message)
    elseif scope.quickfix then
      return require("agentd.review.quickfix").fill(agent, diff, page.scope(scope), focus)
    end
    local review = make(agent.id, scope)
    review.known = known
    review:adopt(diff)
    review:follow()
    if not focus and pcall(vim.api.nvim_set_current_win, from) then
      say.news(("the review of %s is open in the next tab page"):format(agent.name))
    end
  end)
end

--- Shows the files as they are after something that the user did here, such as an undo.
function M.refresh()
  if M.current then
    M.current:load(M.current.scope)
  end
end

return M
