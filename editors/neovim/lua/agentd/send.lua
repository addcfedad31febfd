local client = require("agentd.client")
local context = require("agentd.context")
local say = require("agentd.say")
local store = require("agentd.store")
local target = require("agentd.target")

local M = {}

--- The daemon's limit. It is checked here too, since a frame far past it would end the connection.
local MAX_BYTES = 1024 * 1024

---@class agentd.SendOptions
---@field agent? string A name or an id. By default the last one used, or the user's pick.
---@field agent_or_text? string In place of `agent`: a word that is the start of the text unless it names one.
---@field text? string Sent as it is.
---@field template? string The name of a template, which follows the text.
---@field context? ("selection"|"file"|"line"|"diagnostics"|"quickfix")[]
---@field range? agentd.Range Lines of this buffer. By default the visual selection, if any.
---@field insert? boolean Add to the agent's input box, and do not submit.
---@field when? "ready"|"now"|"interrupt"
---@field at? string Hold it until a time, such as 15:30, +2h or reset.
---@field command? boolean Let a leading / or ! mean what it does in the agent.

--- The latest send that failed. It may have arrived all the same, so a repeat has the same key.
local failed = {}

local function new_key()
  return "nvim-" .. vim.text.hexencode(vim.uv.random(12) --[[@as string]])
end

--- Makes a request that carries a text or a time. `done` hears how it went, after the user has.
---@param method string
---@param params table
---@param done fun(result: any?)
function M.request(method, params, done)
  if params.at and not store.keeps_times then
    say.error("the daemon is too old to hold a message until a time; run `agentd daemon restart`")
    return done(nil)
  elseif #(params.text or "") > MAX_BYTES then
    say.error("a message may have 1 MiB, and this one has more")
    return done(nil)
  end
  client.request(method, params, function(err, result)
    if err then
      say.error(err.message)
    end
    done(result)
  end)
end

--- Sends a finished text, or adds it to the agent's input box.
---@param id string
---@param text string
---@param how agentd.SendOptions
---@param done fun(result: any?)
function M.deliver(id, text, how, done)
  local method, params = "agent/insert", { agent = id, text = text }
  if not how.insert then
    method, params.when, params.command, params.at = "agent/send", how.when, how.command, how.at
    params.key = failed.agent == id and failed.text == text and failed.key or new_key()
    failed = {}
  end
  M.request(method, params, function(result)
    if not result then
      failed = params
    else
      target.remember(id)
      local name = store.name(id)
      if how.insert then
        say.news(("added to the input box of %s"):format(name))
      elseif result.at and result.heldBy then
        say.news(("queued for %s until %s"):format(name, require("agentd.describe").clock(result.at)))
      elseif result.heldBy then
        say.news(("queued for %s, held by %s"):format(name, result.heldBy))
      else
        say.news(("sending to %s"):format(name))
      end
    end
    done(result)
  end)
end

--- Reads the context, finds the agent, and goes on with both.
---@param what agentd.SendOptions
---@param found fun(agent: agentd.Agent, text: string)
local function prepare(what, found)
  what = vim.deepcopy(what)
  local word_for, mistake = context.gather(what)
  if not word_for then
    return say.error(mistake --[[@as string]])
  end
  local function go_on(agent)
    found(agent, word_for(agent))
  end
  local file = context.file()
  store.ready(function()
    local name = what.agent_or_text and vim.trim(what.agent_or_text)
    if file and (name or what.agent) == "." then
      return target.for_file(file, "Send to:", go_on)
    elseif not name or name == "." or name == "?" or store.find(name) then
      return target.resolve(name or what.agent, target.needs.input, "Send to:", go_on)
    end
    -- It may be a mistyped name, so the last agent used must not get it unasked.
    what.text = what.agent_or_text .. (what.text or "")
    target.pick(target.needs.input, ("No agent is called %s. Send all of it to:"):format(name), go_on)
  end)
end

---@param what agentd.SendOptions
function M.send(what)
  prepare(what, function(agent, text)
    if text == "" then
      return require("agentd.compose").open(agent.id, text, what)
    end
    M.deliver(agent.id, text, what, function(result)
      if not result then
        require("agentd.compose").keep(agent.id, text)
      end
    end)
  end)
end

---@param what agentd.SendOptions
function M.compose(what)
  prepare(what, function(agent, text)
    require("agentd.compose").open(agent.id, text, what)
  end)
end

return M
