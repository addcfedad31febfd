-- The float in which an agent's questions are answered. It opens only when the user asks, and
-- shows another question only after the user's own answer, so no key can answer one unseen.
local actions = require("agentd.question.actions")
local client = require("agentd.client")
local diff = require("agentd.question.diff")
local keys = require("agentd.ui.keys")
local page = require("agentd.question.page")
local say = require("agentd.say")
local store = require("agentd.store")
local text = require("agentd.text")
local window = require("agentd.ui.window")

local M = {}

local WIDTH = 78

---@class agentd.Asking
---@field agent agentd.Agent
---@field question agentd.Question
---@field ticked table<integer, true>
---@field text? string What was last typed for this question.
---@field busy? boolean An answer is on its way.
---@field buffer integer
---@field window integer
---@field origin integer The window to go back to.
---@field options table<integer, integer> The option on each row.
local Asking = {}
Asking.__index = Asking

local current ---@type agentd.Asking?

function Asking:is_open()
  return vim.api.nvim_buf_is_valid(self.buffer) and vim.api.nvim_win_is_valid(self.window)
end

function Asking:close()
  local focused = vim.api.nvim_get_current_win() == self.window
  diff.close()
  window.close(self.window)
  if focused then
    pcall(vim.api.nvim_set_current_win, self.origin)
  end
end

---@private
function Asking:hints()
  local question = self.question
  local names = { pick = #question.options > 0, diff = question.diff ~= nil, attach = question.cut }
  names.submit, names.text = question.kind == "multi" or #question.options > 9, #question.options == 0
  for _, option in ipairs(question.options) do
    names.text = names.text or option.note or option.takes == "text"
  end
  return self.busy and "answering…" or keys.hints("question", actions, names)
end

function Asking:redraw()
  if not self:is_open() then
    return
  end
  local lines
  lines, self.options = page.render(self)
  local view = vim.api.nvim_win_call(self.window, vim.fn.winsaveview)
  window.draw(self.buffer, lines)
  -- The height depends on how the lines wrap at the new width.
  vim.api.nvim_win_set_config(self.window, window.centred(WIDTH, 1))
  local placement = window.centred(WIDTH, vim.api.nvim_win_text_height(self.window, {}).all)
  placement.title = (" %s asks "):format(text.line(self.agent.name))
  placement.footer = { { " " .. self:hints() .. " ", { "NormalFloat", "AgentdMuted" } } }
  vim.api.nvim_win_set_config(self.window, placement)
  vim.api.nvim_win_call(self.window, function()
    vim.fn.winrestview(view)
  end)
end

--- The cursor starts on the text, where Enter gives nothing.
---@param question agentd.Question
function Asking:show(question)
  self.question, self.ticked, self.text = question, {}, nil
  for number, option in ipairs(question.options) do
    self.ticked[number] = option.takes == "tick" and option.ticked or nil
  end
  diff.close()
  vim.api.nvim_win_set_cursor(self.window, { 1, 0 })
  self:redraw()
end

---@return integer?
function Asking:under_cursor()
  return self.options[vim.api.nvim_win_get_cursor(self.window)[1]]
end

---@param number integer
function Asking:go_to(number)
  for row, option in vim.spairs(self.options) do
    if option == number then
      return vim.api.nvim_win_set_cursor(self.window, { row, 0 })
    end
  end
end

--- Follows the agent: the float closes once its question has.
---@return boolean closed
function Asking:follow()
  if self:is_open() and not self.busy and store.synced then
    local agent = store.find(self.agent.id)
    local question = agent and agent.question
    if not agent or not question or question.id ~= self.question.id then
      self:close()
    elseif not vim.deep_equal(question, self.question) then
      self.agent, self.question = agent, question
      self:redraw()
    end
  end
  return not self:is_open()
end

---@param numbers integer[]
---@param typed? string
function Asking:answer(numbers, typed)
  if self.busy then
    return
  end
  self.busy = true
  self:redraw()
  local params = { agent = self.agent.id, question = self.question.id, options = numbers, text = typed }
  client.request("agent/answer", params, function(err, result)
    self.busy = false
    local question = vim.tbl_get(store.find(self.agent.id) or {}, "question")
    if err then
      say.error(err.message)
      self:redraw()
      self:follow()
    elseif result.next and self:is_open() then
      -- The store's copy may have gained its diff meanwhile.
      self:show(question and question.id == result.next.id and question or result.next)
    elseif self:is_open() then
      self:close()
      -- One that came a moment too late to be `next` was not announced, as the float was open.
      if question and question.id ~= params.question then
        say.news(("%s asks: %s"):format(self.agent.name, question.text), vim.log.levels.WARN)
      end
    end
  end)
end

---@param agent agentd.Agent
---@param focus boolean
function M.open(agent, focus)
  if not agent.question then
    return say.news(agent.name .. " is not asking anything that can be answered here")
  end
  if current then
    current:close()
  end
  local buffer = window.scratch("agentd_question")
  local asking = setmetatable({ agent = agent, buffer = buffer, origin = vim.api.nvim_get_current_win() }, Asking)
  asking.window, current = window.float(buffer, WIDTH, 1, { zindex = 45 }), asking
  vim.wo[asking.window][0].cursorline, vim.wo[asking.window][0].breakindentopt = true, "shift:2"
  asking:show(agent.question)
  keys.bind(buffer, "question", actions, function()
    return not asking.busy and asking or nil
  end)
  store.watch(function()
    return asking:follow()
  end)
  vim.api.nvim_create_autocmd("VimResized", {
    callback = function()
      asking:redraw()
      return not asking:is_open()
    end,
  })
  vim.b[buffer].agentd_question = agent.id
  window.name(buffer, buffer .. "/question", function()
    asking:redraw()
  end)
  if focus then
    vim.cmd.stopinsert()
    vim.api.nvim_set_current_win(asking.window)
  end
end

--- Reports whether the user has this agent's question in view, or is about to.
---@param agent agentd.Agent
---@return boolean
function M.shows(agent)
  return current ~= nil
    and current:is_open()
    and current.agent.id == agent.id
    and (current.busy or current.question.id == vim.tbl_get(agent, "question", "id"))
end

return M
