-- Buffers in which messages are written. Each keeps its text until the daemon has taken it.
local hold = require("agentd.hold")
local keys = require("agentd.ui.keys")
local say = require("agentd.say")
local send = require("agentd.send")
local store = require("agentd.store")
local target = require("agentd.target")
local text = require("agentd.text")
local window = require("agentd.ui.window")

local M = {}

---@class agentd.Draft: agentd.Edit
---@field how agentd.SendOptions
---@field original? string The text of the message that is being edited.
---@field busy? boolean

local drafts = {} ---@type table<integer, agentd.Draft>

---@param draft agentd.Draft
local function text_of(draft)
  return table.concat(vim.api.nvim_buf_get_lines(draft.buffer, 0, -1, false), "\n")
end

---@param draft agentd.Draft
---@param how agentd.SendOptions
local function submit(draft, how)
  if draft.busy then
    return
  end
  local body = text_of(draft)
  draft.busy = true
  vim.cmd.stopinsert()
  local function done(result)
    draft.busy = false
    -- What was typed meanwhile has not been sent, so it stays.
    if result and vim.api.nvim_buf_is_loaded(draft.buffer) and text_of(draft) == body then
      vim.api.nvim_buf_delete(draft.buffer, { force = true })
    elseif result then
      -- An edit ends the hold.
      hold.renew(draft)
    end
  end
  if not draft.message or how.insert then
    return send.deliver(draft.agent, body, how, done)
  elseif vim.trim(body) == "" then
    say.error("the message is empty; cancel it in :Agentd queue instead")
    return done(nil)
  end
  local message = store.message(draft.message)
  local retry = message and (message.status == "failed" or message.status == "unconfirmed")
  send.request(retry and "message/retry" or "message/edit", { id = draft.message, text = body }, done)
end

local show

---@type agentd.Action[]
M.actions = {
  {
    name = "send",
    keys = { "<C-s>", "<CR>" },
    hint = true,
    desc = "Send the message",
    also = "i",
    run = function(draft)
      submit(draft, draft.how)
    end,
  },
  {
    name = "insert",
    keys = { "gi" },
    hint = true,
    desc = "Add it to the agent's input box, and do not submit",
    run = function(draft)
      submit(draft, { insert = true })
    end,
  },
  {
    name = "target",
    keys = { "ga" },
    desc = "Choose another agent, for a new message",
    run = function(draft)
      target.pick(target.needs.input, "Send to:", function(agent)
        if draft.message then
          hold.release(draft.message)
        end
        draft.agent, draft.message = agent.id, nil
        show(draft)
      end)
    end,
  },
  { name = "close", keys = { "q" }, hint = true, desc = "Close, and keep the text", run = window.close_current },
}

--- Returns the draft for an agent, or for one of its messages, and makes it if need be.
---@param agent string
---@param message? string
---@return agentd.Draft
local function draft_for(agent, message)
  for buffer, draft in pairs(drafts) do
    if not vim.api.nvim_buf_is_loaded(buffer) then
      drafts[buffer] = nil
    elseif draft.agent == agent and draft.message == message then
      return draft
    end
  end
  local draft = { buffer = window.scratch("markdown"), agent = agent, message = message, how = {} }
  window.writable(draft.buffer)
  window.name(draft.buffer, draft.buffer .. "/message")
  keys.bind(draft.buffer, "compose", M.actions, function()
    return draft
  end)
  drafts[draft.buffer] = draft
  if message then
    hold.follow(draft)
  end
  return draft
end

--- Adds a paragraph, unless the draft already ends in it.
---@param draft agentd.Draft
---@param addition string
local function append(draft, addition)
  local body = text_of(draft)
  if not vim.endswith(body, addition) then
    local lines = text.split(body == "" and addition or "\n" .. addition)
    vim.api.nvim_buf_set_lines(draft.buffer, body == "" and 0 or -1, -1, false, lines)
  end
end

---@param draft agentd.Draft
---@param focus? boolean The default is true.
function show(draft, focus)
  local shown = vim.fn.bufwinid(draft.buffer)
  if shown == -1 then
    shown = window.split(draft.buffer, "below", 10)
  end
  if focus ~= false then
    vim.api.nvim_set_current_win(shown)
  end
  vim.wo[shown][0].wrap = true
  local title = (draft.message and "Edit the message to " or "Message to ") .. store.name(draft.agent)
  window.bar(shown, title, keys.hints("compose", M.actions))
end

--- Opens the draft for an agent, with `addition` at its end.
---@param agent string
---@param addition string
---@param how agentd.SendOptions
function M.open(agent, addition, how)
  local draft = draft_for(agent)
  draft.how = how
  append(draft, addition)
  show(draft)
  if text_of(draft) == "" then
    vim.cmd.startinsert()
  end
end

--- Puts a text that could not be sent in the agent's draft.
---@param agent string
---@param unsent string
function M.keep(agent, unsent)
  append(draft_for(agent), unsent)
end

--- Opens a queued, failed or unconfirmed message.
---@param message agentd.Message
function M.edit(message)
  local undisturbed = window.watch_keys()
  hold.take(message, function(whole)
    local draft = draft_for(message.agent, message.id)
    -- An earlier look may have left a text that the message no longer has.
    if text_of(draft) == (draft.original or "") then
      window.fill(draft.buffer, text.split(whole.text))
      draft.original = text_of(draft)
    end
    show(draft, undisturbed())
  end)
end

return M
