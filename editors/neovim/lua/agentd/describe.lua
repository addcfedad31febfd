-- Words for an agent's state, the same as the command line's.
local M = {}

local groups = {
  waiting = "AgentdWaiting",
  working = "AgentdWorking",
  done = "AgentdDone",
  failed = "AgentdFailed",
  interrupted = "AgentdWaiting",
  limited = "AgentdWaiting",
  idle = "AgentdIdle",
}

local signs =
  { waiting = "?", working = "●", done = "✓", failed = "✗", interrupted = "!", limited = "◷", idle = "○" }
local unintended = { killed = true, crashed = true, lost = true }

--- Returns the daemon's word for the state. A daemon from before `status` gives only the activity.
---@param agent agentd.Agent
---@return string
function M.state(agent)
  return agent.status or agent.process == "exited" and "exited" or agent.activity
end

--- Returns the highlight group of a state.
---@param state string
---@return string
function M.group(state)
  return groups[state] or "AgentdMuted"
end

--- Returns the sign and the highlight group of an agent's state.
---@param agent agentd.Agent
---@return string sign
---@return string group
function M.look(agent)
  local state = unintended[agent.ending] and "failed" or M.state(agent)
  return signs[state] or "·", M.group(state)
end

---@param agent agentd.Agent
---@return boolean
function M.needs_you(agent)
  return agent.needsYou or M.state(agent) == "waiting"
end

--- Returns a rank from 1, for an agent that waits for an answer.
---@param agent agentd.Agent
---@return integer
function M.urgency(agent)
  local state = M.state(agent)
  if M.needs_you(agent) then
    return state == "waiting" and 1 or state == "done" and 3 or 2
  end
  return state == "working" and 4 or state == "exited" and 6 or 5
end

--- Says how an exited agent ended.
---@param agent agentd.Agent
---@return string?
function M.ending(agent)
  if agent.signal then
    return "killed by " .. agent.signal
  elseif agent.exitCode and (agent.ending == "crashed" or not agent.ending) then
    return (agent.ending and "crashed with code " or "code ") .. agent.exitCode
  end
  return agent.ending
end

--- Returns the words of the list for an agent, each of which is a filter: see rpc/filter.go.
---@param agent agentd.Agent
---@return string[]
function M.words(agent)
  local words = { M.state(agent) }
  words[#words + 1] = agent.doing
  words[#words + 1] = agent.ending
  for word, applies in
    vim.spairs({
      active = words[1] == "working" or words[1] == "waiting",
      draft = agent.draft,
      observed = not agent.managed,
      paused = agent.paused,
      stuck = agent.stuck ~= nil,
      subagent = agent.sidechain,
    })
  do
    words[#words + 1] = applies and word or nil
  end
  return words
end

--- Says when the limit that has stopped an agent ends, and whether it goes on then.
---@param agent agentd.Agent
---@return string?
local function reset(agent)
  local why = agent.failure
  if not why or why.kind ~= "limit" or agent.process == "exited" then
    return nil
  elseif agent.continuesAt and agent.activity ~= "waiting" then
    return M.seconds_since(agent.continuesAt) > 0 and "continues shortly"
      or "continues at " .. M.clock(agent.continuesAt)
  end
  return why.lifted and "limit has reset" or why.resetsAt and "resets at " .. M.clock(why.resetsAt)
end

---@param why agentd.Failure?
---@return string?
local function failure(why)
  if not why or why.kind == "other" or why.kind == "limit" then
    return why and why.text
  end
  return why.kind .. (why.text and ": " .. why.text or "")
end

--- Returns the use of the fullest limit, if that is nearly used up.
---@param agent agentd.Agent
---@return string?
local function nearest_limit(agent)
  local fullest = { usedPercent = 0 }
  for _, limit in ipairs(agent.status ~= "limited" and agent.limits or {}) do
    fullest = limit.usedPercent > fullest.usedPercent and limit or fullest
  end
  local window = fullest.minutes and M.duration(fullest.minutes * 60 + 60) .. " " or ""
  return fullest.usedPercent >= 80 and ("%slimit %d%%"):format(window, fullest.usedPercent) or nil
end

--- Returns what the state leaves out.
---@param agent agentd.Agent
---@return string
function M.detail(agent)
  local notes = {}
  local function note(words)
    notes[#notes + 1] = words or nil
  end
  note(not agent.managed and "observed")
  note(agent.sidechain and "subagent")
  note(require("agentd.helpers").kinship(agent))
  note(reset(agent))
  note(agent.doing)
  note(agent.question and agent.question.text)
  note(agent.unreadable and "attach to read the question")
  note(M.ending(agent))
  note((agent.status == "failed" or agent.status == "limited") and failure(agent.failure))
  note(nearest_limit(agent))
  note(agent.stuck and "stuck")
  note(agent.draft and "draft")
  note(agent.warning)
  note(not agent.question and agent.title)
  return table.concat(notes, " · ")
end

--- Returns the use of the context window: a percentage where its size is known.
---@param agent agentd.Agent
---@return string words
---@return boolean nearly_full
function M.context(agent)
  local context = agent.context
  if not context then
    return "", false
  elseif context.limit then
    local percent = math.floor(context.used * 100 / context.limit + 0.5)
    return percent .. "%", percent >= 80
  end
  return context.used < 1000 and tostring(context.used) or math.floor(context.used / 1000 + 0.5) .. "k", false
end

--- Returns an RFC 3339 time in UTC as os.time would.
---@param time string?
---@return integer?
local function epoch(time)
  local year, month, day, hour, minute, second = (time or ""):match("^(%d+)-(%d+)-(%d+)T(%d+):(%d+):(%d+)")
  if not year then
    return nil
  end
  -- os.time takes only local times. Years start in March here, so that the leap day is last.
  local y, m = tonumber(year) - (tonumber(month) < 3 and 1 or 0), (month + 9) % 12
  local leap_days = math.floor(y / 4) - math.floor(y / 100) + math.floor(y / 400)
  local days = y * 365 + leap_days + math.floor((153 * m + 2) / 5) + day - 719469
  return days * 86400 + hour * 3600 + minute * 60 + second
end

---@param time string?
---@return integer?
function M.seconds_since(time)
  local since = epoch(time)
  return since and math.max(os.time() - since, 0)
end

--- Returns a time on the local clock, with its date unless that is today's.
---@param time string
---@return string
function M.clock(time)
  local at = epoch(time)
  return os.date(os.date("%F", at) == os.date("%F") and "%H:%M" or "%F %H:%M", at) --[[@as string]]
end

--- Returns a duration in its largest unit, such as "5m".
---@param seconds number?
---@return string
function M.duration(seconds)
  if not seconds then
    return ""
  end
  for _, unit in ipairs({ { 86400, "d" }, { 3600, "h" }, { 60, "m" } }) do
    if seconds >= unit[1] then
      return math.floor(seconds / unit[1]) .. unit[2]
    end
  end
  return math.floor(seconds) .. "s"
end

return M
