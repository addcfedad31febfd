-- Words for an agent's state, the same as the command line's.
local M = {}

local groups = {
  waiting = "AgentdWaiting",
  working = "AgentdWorking",
  done = "AgentdDone",
  failed = "AgentdFailed",
  idle = "AgentdIdle",
}

--- Returns the state in one word. A turn that ended unseen is "done" or "failed".
---@param agent agentd.Agent
---@return string
function M.state(agent)
  if agent.process == "exited" or agent.process == "shell" then
    return agent.process
  elseif agent.activity == "waiting" or agent.activity == "working" then
    return agent.activity
  elseif agent.process == "starting" or agent.heldBy == "starting" then
    return "starting"
  elseif agent.activity == "idle" and agent.unseen then
    return agent.turn == "error" and "failed" or "done"
  end
  return agent.activity
end

--- Returns the highlight group of a state.
---@param state string
---@return string
function M.group(state)
  return groups[state] or "AgentdMuted"
end

local urgencies = { waiting = 1, failed = 2, done = 3, working = 4, exited = 6 }

--- Returns a rank from 1, for an agent that waits for an answer.
---@param agent agentd.Agent
---@return integer
function M.urgency(agent)
  return urgencies[M.state(agent)] or 5
end

---@param agent agentd.Agent
---@return boolean
function M.needs_you(agent)
  return M.urgency(agent) <= urgencies.done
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
  note(agent.doing)
  note(agent.question and agent.question.text)
  note(agent.exitCode and "code " .. agent.exitCode)
  note(agent.activity == "idle" and agent.turn == "interrupted" and "interrupted")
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

--- Returns the seconds since an RFC 3339 time in UTC.
---@param time string?
---@return integer?
function M.seconds_since(time)
  local year, month, day, hour, minute, second = (time or ""):match("^(%d+)-(%d+)-(%d+)T(%d+):(%d+):(%d+)")
  if not year then
    return nil
  end
  -- os.time takes only local times. Years start in March here, so that the leap day is last.
  local y, m = tonumber(year) - (tonumber(month) < 3 and 1 or 0), (month + 9) % 12
  local leap_days = math.floor(y / 4) - math.floor(y / 100) + math.floor(y / 400)
  local days = y * 365 + leap_days + math.floor((153 * m + 2) / 5) + day - 719469
  return math.max(os.time() - (days * 86400 + hour * 3600 + minute * 60 + second), 0)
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
