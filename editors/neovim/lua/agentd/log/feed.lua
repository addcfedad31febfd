-- The part of a conversation that has been fetched. It follows the end, and goes back when asked.
local client = require("agentd.client")

---@class agentd.Feed
---@field agent string
---@field tools boolean Calls come with their input and result.
---@field entries agentd.LogEntry[]
---@field changed fun(page: agentd.LogPage?) Gets the page that has come, unless it is an earlier one.
---@field before? string Where the earlier turns are, if there are any.
---@field after? string
---@field problem? string Why it has stopped following.
---@field following? agentd.Request
---@field going_back? agentd.Request
local Feed = {}
Feed.__index = Feed

---@param agent string
---@param tools boolean
---@param changed fun(page: agentd.LogPage?)
---@return agentd.Feed
function Feed.new(agent, tools, changed)
  return setmetatable({ agent = agent, tools = tools, changed = changed, entries = {} }, Feed)
end

---@private
---@param role "following"|"going_back"
---@param params table
---@param got fun(page: agentd.LogPage)
function Feed:fetch(role, params, got)
  local request
  params.agent, params.tools = self.agent, self.tools
  request = client.request("agent/log", params, function(err, page)
    if self[role] ~= request then
      return
    end
    self[role], self.problem = nil, err and err.message
    if err then
      return self.changed()
    end
    got(page)
  end)
  self[role] = request
end

--- Adds entries, each in the place of its earlier self if it has one.
---@private
---@param entries agentd.LogEntry[]
function Feed:merge(entries)
  local places = {}
  for place, entry in ipairs(self.entries) do
    places[entry.id] = place
  end
  for _, entry in ipairs(entries) do
    self.entries[places[entry.id] or #self.entries + 1] = entry
  end
end

--- Fetches the last page, or that of a time, and from then on all that follows.
---@param at? string
function Feed:follow(at)
  self:fetch("following", { after = self.after, wait = self.after ~= nil, at = at }, function(page)
    if page.reset or not self.after then
      self.entries, self.before, self.going_back = {}, page.before, nil
    end
    self:merge(page.entries)
    self.after = page.after
    self:follow()
    self.changed(page)
  end)
end

--- Fetches the page before, or with `all` every one.
---@param all? boolean
function Feed:go_back(all)
  if not self.before or (self.going_back and not all) then
    return
  end
  self:fetch("going_back", { before = self.before }, function(page)
    local later = self.entries
    self.entries, self.before = page.entries, page.before
    self:merge(later)
    if all then
      self:go_back(true)
    end
    self.changed()
  end)
end

function Feed:stop()
  if self.following then
    client.cancel(self.following)
  end
  self.following, self.going_back = nil, nil
end

return Feed
