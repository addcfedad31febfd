-- What follows by itself from a change: a notification, and buffers read anew.
local config = require("agentd.config")
local say = require("agentd.say")
local store = require("agentd.store")

local M = {}

local fates = { failed = "failed", unconfirmed = "may not have gone in" }
--- For each type of event, its switch in the option `notify`. Any other is a failure.
local switches = { waiting = "asks", finished = "finished" }

---@param before agentd.Agent
---@param after agentd.Agent
local function turn_ended(before, after)
  return after.turn ~= "running" and (before.turn == "running" or (after.unseen and not before.unseen))
end

--- Reads anew each buffer whose file has changed, unless it has unsaved edits.
function M.reload_buffers()
  if not config.options.reload then
    return
  end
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

--- Returns what there is to say of a change, at length and in short.
---@param change agentd.Change
---@return {switch: string, short: string, long: string}?
local function news_of(change)
  local message, event = change.message, change.event
  if message then
    local short = ("a message to %s %s"):format(store.name(message.agent), fates[message.status])
    return { switch = "failed", short = short, long = short .. "; see :Agentd queue" }
  elseif not event then
    return nil
  end
  local agent = event.agent
  local in_terminal = vim.b.agentd_terminal == agent.id and event.type ~= "stuck"
  local in_log = vim.b.agentd_log == agent.id and event.type == "finished"
  if in_terminal or in_log or (event.type == "waiting" and require("agentd.question").shows(agent)) then
    -- It is before the user's eyes.
    return nil
  end
  local long = event.text
  if event.type == "limited" then
    -- The CLI's own words would leave no room for the offer.
    local reset = vim.tbl_get(agent, "failure", "resetsAt")
    long = ("%s is limited%s; :Agentd handoff gives its work to another CLI"):format(
      agent.name,
      reset and " until " .. require("agentd.describe").clock(reset) or ""
    )
  end
  return { switch = switches[event.type] or "failed", short = agent.name .. " " .. event.type, long = long }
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
    if news and config.options.notify[news.switch] then
      told, level = news, news.switch == "finished" and level or vim.log.levels.WARN
      table.insert(shorts, news.switch == "asks" and 1 or #shorts + 1, news.short)
    end
  end
  if reload then
    M.reload_buffers()
  end
  if told then
    say.news(#shorts == 1 and told.long or table.concat(shorts, ", "), level)
  end
end

return M
