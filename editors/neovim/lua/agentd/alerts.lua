-- What follows by itself from a change: a notification, and buffers read anew.
local config = require("agentd.config")
local say = require("agentd.say")
local store = require("agentd.store")

local M = {}

local fates = { failed = "failed", unconfirmed = "may not have gone in" }
local levels = { asks = vim.log.levels.WARN, finished = vim.log.levels.INFO, failed = vim.log.levels.WARN }

---@param before agentd.Agent
---@param after agentd.Agent
local function turn_ended(before, after)
  return after.turn ~= "running" and (before.turn == "running" or (after.unseen and not before.unseen))
end

--- Codes from 128 up are those of signals, which is how an agent is stopped on purpose.
---@param agent agentd.Agent
local function crashed(agent)
  return agent.exitCode and agent.exitCode > 0 and agent.exitCode < 128
end

---@param before agentd.Agent?
---@param after agentd.Agent
---@return "asks"|"finished"|"failed"|nil
local function event_of(before, after)
  if after.question then
    return after.question.id ~= vim.tbl_get(before or {}, "question", "id") and "asks" or nil
  elseif not before then
    return nil
  elseif not after.managed and after.activity == "waiting" and before.activity ~= "waiting" then
    return "asks"
  elseif (after.turn == "error" and before.turn ~= "error") or (crashed(after) and not crashed(before)) then
    return "failed"
  elseif after.turn == "completed" and turn_ended(before, after) then
    return "finished"
  end
end

local function reload_buffers()
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    local options = vim.bo[buffer]
    if
      vim.api.nvim_buf_is_loaded(buffer)
      and options.buftype == ""
      and not options.modified
      and vim.uv.fs_stat(vim.api.nvim_buf_get_name(buffer))
    then
      -- Without 'autoread', :checktime would stop to ask.
      local own = vim.api.nvim_get_option_value("autoread", { buf = buffer })
      options.autoread = true
      pcall(vim.api.nvim_command, "silent checktime " .. buffer)
      vim.api.nvim_set_option_value("autoread", own, { buf = buffer })
    end
  end
end

--- Returns what a change is worth saying, at length and in short.
---@param change agentd.Change
---@return {event: string, short: string, long: string}?
local function news_of(change)
  local message, agent = change.message, change.after
  if message then
    local short = ("a message to %s %s"):format(store.name(message.agent), fates[message.status])
    return { event = "failed", short = short, long = short .. "; see :Agentd queue" }
  end
  local event = agent and event_of(change.before, agent)
  if not agent or not event then
    return nil
  end
  if vim.b.agentd_terminal == agent.id or (event == "asks" and require("agentd.question").shows(agent)) then
    -- It is before the user's eyes.
    return nil
  end
  local short = agent.name .. " " .. event
  local more = agent.question and agent.question.text or crashed(agent) and "it exited with code " .. agent.exitCode
  return { event = event, short = short, long = more and short .. ": " .. more or short }
end

--- Acts on a batch of changes. They share one notification, as several would wait for a key.
---@param changes agentd.Change[]
function M.consider(changes)
  local reload, told, shorts, level = false, nil, {}, vim.log.levels.INFO
  for _, change in ipairs(changes) do
    local before, after = change.before, change.after
    if before and after and turn_ended(before, after) then
      reload = reload or not after.host
      if vim.b.agentd_terminal == after.id then
        require("agentd.terminal").mark_seen(after)
      end
    end
    local news = news_of(change)
    if news and config.options.notify[news.event] then
      told, level = news, math.max(level, levels[news.event])
      table.insert(shorts, news.event == "asks" and 1 or #shorts + 1, news.short)
    end
  end
  if reload and config.options.reload then
    reload_buffers()
  end
  if told then
    say.news(#shorts == 1 and told.long or table.concat(shorts, ", "), level)
  end
end

return M
