-- Searches all sessions, and opens the conversation at the hit that the user picks.
local client = require("agentd.client")
local describe = require("agentd.describe")
local say = require("agentd.say")
local store = require("agentd.store")
local text = require("agentd.text")
local window = require("agentd.ui.window")

local M = {}

--- As many as Neovim's own picker can show on a small screen. Other pickers filter, and get more.
local HITS, HITS_WITH_A_PICKER = 15, 100

---@class agentd.SearchOptions
---@field query? string By default the user is asked.
---@field project? boolean Only the sessions of Neovim's project.
---@field kind? string
---@field host? string

local last_query = ""

---@param progress agentd.IndexProgress
function M.progress(progress)
  local percent = math.floor(100 * progress.done / math.max(progress.total, 1))
  vim.api.nvim_echo({ { ("agentd: reading the sessions, %d%%"):format(percent) } }, false, {})
end

---@param hit agentd.SearchHit
---@return string
local function name_of(hit)
  local agent = store.find(hit.agent)
  return agent and agent.managed and agent.name or hit.formerName or hit.kind
end

---@param hit agentd.SearchHit
---@return string
local function label(hit)
  local age = describe.duration(describe.seconds_since(hit.at))
  local source = text.fit(text.line(name_of(hit) .. " in " .. vim.fs.basename(hit.cwd or "?")), 28)
  local line = ("%s, %s%s%s"):format(source, age, hit.role == "user" and ", you: " or ": ", text.line(hit.snippet))
  return text.fit(line, vim.o.columns - 6)
end

---@param options agentd.SearchOptions
function M.search(options)
  if not options.query then
    return say.input({ prompt = "Search all sessions: ", default = last_query }, function(typed)
      if vim.trim(typed) ~= "" then
        M.search(vim.tbl_extend("force", options, { query = typed }))
      end
    end)
  end
  last_query = options.query
  local is_built_in = debug.getinfo(vim.ui.select, "S").source:find("vim/ui", 1, true)
  local undisturbed = window.watch_keys()
  client.request("session/search", {
    query = options.query,
    project = options.project and require("agentd.project").current() or nil,
    kind = options.kind,
    host = options.host,
    limit = is_built_in and HITS or HITS_WITH_A_PICKER,
  }, function(err, result)
    local focus = undisturbed()
    if err then
      return say.error(err.message)
    elseif #result.hits == 0 then
      return say.news("no session has " .. options.query)
    elseif not focus then
      -- A prompt that came up under the fingers would take their keys for its answer.
      return say.news("the search has ended; :Agentd search shows it")
    end
    local prompt = (result.more and "The best hits for %s:" or "Hits for %s:"):format(text.line(options.query))
    say.select(result.hits, { prompt = prompt, format_item = label, kind = "agentd.search" }, function(hit)
      require("agentd.log").open_session({ id = hit.agent, name = name_of(hit), cwd = hit.cwd }, hit.at)
    end)
  end)
end

return M
