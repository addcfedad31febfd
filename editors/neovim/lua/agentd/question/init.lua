-- The float in which an agent's questions are answered. It opens only when the user asks, and
-- shows another question only after the user's own answer.
local Guard = require("agentd.question.guard")
local actions = require("agentd.question.actions")
local client = require("agentd.client")
local diff = require("agentd.question.diff")
local keys = require("agentd.ui.keys")
local page = require("agentd.question.page")
local say = require("agentd.say")
local store = require("agentd.store")
local text = require("agentd.text")
local typing = require("agentd.typing")
local window = require("agentd.ui.window")

local M = {}

local WIDTH = 78

---@class agentd.Asking
---@field agent agentd.Agent
---@field question agentd.Question
---@field ticked table<integer, true>
---@field text? string What was last typed for this question.
---@field written? integer The option that the text is for, or 0 where there are none.
---@field busy? boolean An answer is on its way.
---@field pending? string What a key will do unless another follows.
---@field guard agentd.Guard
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

--- Reports whether the cursor is in the question or its diff.
---@return boolean
function Asking:has_focus()
  local buffer = vim.api.nvim_get_current_buf()
  return buffer == self.buffer or diff.has(buffer)
end

function Asking:close()
  local focused = self:has_focus()
  diff.close()
  window.close(self.window)
  if focused then
    pcall(vim.api.nvim_set_current_win, self.origin)
    -- In a list or a terminal, the rest of a word could answer.
    if vim.bo.buftype ~= "" then
      typing.drop_run()
    end
  end
end

--- Returns what the keys do now.
---@return string
function Asking:hints()
  if self.busy then
    return "answering…"
  elseif self.pending then
    return self.pending .. "… any key stops it"
  elseif self.guard.locked then
    return "Keys are off, as text was typed. <Down> turns them on"
  elseif self.written and self.question.kind ~= "multi" then
    return "Not sent yet.  " .. keys.hints("question", actions, { submit = true, text = true })
  end
  local question = self.question
  local names = { pick = #question.options > 0, diff = question.diff ~= nil, attach = question.cut }
  names.submit, names.text = question.kind == "multi" or #question.options > 9, #question.options == 0
  for _, option in ipairs(question.options) do
    names.text = names.text or option.note or option.takes == "text"
  end
  return keys.hints("question", actions, names)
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
  local height = vim.api.nvim_win_text_height(self.window, {}).all
  local placement = window.centred(WIDTH, height)
  placement.title = window.title(
    ("%s asks%s"):format(text.line(self.agent.name), height > placement.height and " (scroll for the rest)" or "")
  )
  local group = (self.guard.locked or self.pending) and "AgentdWaiting" or "AgentdMuted"
  placement.footer = { { " " .. self:hints() .. " ", { "NormalFloat", group } } }
  vim.api.nvim_win_set_config(self.window, placement)
  vim.api.nvim_win_call(self.window, function()
    vim.fn.winrestview(view)
  end)
  diff.label(self)
end

--- The cursor starts on the text, where Enter gives nothing.
---@param question agentd.Question
function Asking:show(question)
  self.question, self.ticked, self.text, self.written = question, {}, nil, nil
  self.guard:shown()
  for number, option in ipairs(question.options) do
    self.ticked[number] = option.takes == "tick" and option.ticked or nil
  end
  if self:has_focus() then
    vim.api.nvim_set_current_win(self.window)
  end
  diff.close()
  vim.api.nvim_win_set_cursor(self.window, { 1, 0 })
  self:redraw()
end

---@return integer?
function Asking:under_cursor()
  return vim.api.nvim_get_current_buf() == self.buffer and self.options[vim.fn.line(".")] or nil
end

---@param number integer
function Asking:go_to(number)
  for row, option in vim.spairs(self.options) do
    if option == number then
      if self:has_focus() then
        vim.fn.win_gotoid(vim.fn.bufwinid(self.buffer))
      end
      return vim.tbl_map(function(shown)
        vim.api.nvim_win_set_cursor(shown, { row, 0 })
      end, vim.fn.win_findbuf(self.buffer))
    end
  end
end

--- Returns all that a person reads in a question.
---@param question agentd.Question
local function words_of(question)
  local labels = vim.tbl_map(function(option)
    return option.label
  end, question.options)
  return { question.id, question.text, question.detail or "", labels }
end

--- Waits a moment, and reports whether no key has followed and the question is still the same.
---@param what string What will be done.
---@return boolean
function Asking:stands_alone(what)
  local words = words_of(self.question)
  self.pending = what
  self:redraw()
  vim.cmd.redraw()
  local alone = typing.pauses() and not self.guard.locked
  self.pending = nil
  if not alone then
    self.guard:lock("another key followed, which stopped it")
  elseif self:follow() or not vim.deep_equal(words, words_of(self.question)) then
    alone = false
    say.news("the question has changed, so nothing was done", vim.log.levels.WARN)
  end
  self:redraw()
  return alone
end

--- Gives a buffer the question's keys.
---@param buffer integer
---@param some agentd.Action[]
function Asking:bind(buffer, some)
  keys.bind(buffer, "question", some, function(action)
    local leaves = action.name == "close" and not self.guard:is_typed_over()
    return (leaves or not (self.busy or self.guard.locked)) and self or nil
  end)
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
      if not vim.deep_equal(words_of(question), words_of(self.question)) then
        self.guard:shown()
      end
      self.agent, self.question = agent, question
      self:redraw()
    end
  end
  return not self:is_open()
end

--- Goes on to the next agent that asks, if the user is still here, and otherwise closes.
function Asking:go_on()
  local agent = self:has_focus() and require("agentd.next").asking(self.agent.id)
  if not agent then
    return self:close()
  end
  self:turn_to(agent)
end

---@param agent agentd.Agent
function Asking:turn_to(agent)
  self.agent, vim.b[self.buffer].agentd_question = agent, agent.id
  require("agentd.links").bind(self.buffer, agent)
  self:show(agent.question)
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
    Guard.answered()
    local question = vim.tbl_get(store.find(self.agent.id) or {}, "question")
    if err then
      say.error(err.message)
      self:redraw()
      self:follow()
    elseif result.next and self:is_open() then
      -- The store's copy may have gained its diff meanwhile.
      self:show(question and question.id == result.next.id and question or result.next)
      -- The reply may be older or newer than the store, which is current after one more round trip.
      client.request("agent/get", { agent = self.agent.id }, function()
        self:follow()
      end)
    elseif self:is_open() then
      local name = self.agent.name
      self:go_on()
      -- One that came a moment too late to be `next` was not announced, as the float was open.
      if question and question.id ~= params.question then
        say.news(("%s asks: %s"):format(name, question.text), vim.log.levels.WARN)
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
  asking.guard = Guard.new(keys.all("question", actions), function()
    asking:redraw()
  end)
  asking:turn_to(agent)
  asking:bind(buffer, actions)
  store.watch(function()
    return asking:follow()
  end)
  vim.api.nvim_create_autocmd("VimResized", {
    callback = function()
      asking:redraw()
      return not asking:is_open()
    end,
  })
  window.name(buffer, buffer .. "/question", function()
    asking:redraw()
  end)
  if focus then
    vim.cmd.stopinsert()
    vim.api.nvim_set_current_win(asking.window)
  end
end

--- Returns the guard of the question, if what is typed now goes to that and not to a prompt.
---@return agentd.Guard?
local function guard_in_focus()
  return current and current:has_focus() and vim.fn.mode():find("^[nvV\22]") and current.guard or nil
end

function typing.filter(key, typed)
  local guard = guard_in_focus()
  return guard and guard:filter(key, typed)
end

local paste = vim.paste
---@diagnostic disable-next-line: duplicate-set-field
vim.paste = function(lines, phase)
  local guard = guard_in_focus()
  if not guard then
    return paste(lines, phase)
  end
  guard:lock("pasted text answers nothing")
  return true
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
