-- Starting agents, and all that changes or ends them.
local client = require("agentd.client")
local say = require("agentd.say")
local store = require("agentd.store")
local target = require("agentd.target")
local text = require("agentd.text")
local window = require("agentd.ui.window")

local M = {}

---@class agentd.StartOptions
---@field kind? string A CLI or a profile. With no command either, the user picks one.
---@field command? string[]
---@field name? string
---@field cwd? string By default Neovim's.
---@field prompt? string A first message.
---@field host? string A host of config.toml.
---@field worktree? {branch: string, base: string?, setup: string[]?}
---@field delegate? boolean Let it start and ask other agents.
---@field attach? boolean Show its terminal. The default is true.

--- Returns Neovim's environment as it is now, less what speaks of this Neovim: the agent outlives it.
---@return table<string, string>
function M.environment()
  local env = vim.fn.environ()
  for _, name in ipairs({ "NVIM", "NVIM_LOG_FILE", "VIM", "VIMRUNTIME", "MYVIMRC" }) do
    env[name] = nil
  end
  return env
end

---@param agent agentd.Agent
---@param refusal string
local function offer_force(agent, refusal)
  say.select({ "Leave it", "Resume it all the same" }, { prompt = text.line(refusal) }, function(choice)
    if choice ~= "Leave it" then
      M.resume(agent, true)
    end
  end)
end

---@param method string
---@param params table
---@param attach? boolean
---@param resumed? agentd.Agent
local function launch(method, params, attach, resumed)
  local undisturbed = window.watch_keys()
  client.request(method, params, function(err, agent)
    local focus = undisturbed()
    if params.worktree then
      require("agentd.ui.output").finish("Setting up " .. params.worktree.branch, err ~= nil)
    end
    local reason = err and vim.tbl_get(err, "data", "reason")
    if reason == "untrusted" then
      return require("agentd.trust").ask(
        { agent = params.agent, cwd = params.cwd, host = params.host },
        focus,
        function()
          launch(method, params, attach, resumed)
        end
      )
    elseif err and resumed and focus and reason == "maybeInUse" then
      -- Only with the focus: a prompt that came up under the fingers would take their keys for its answer.
      return offer_force(resumed, err.message)
    elseif err then
      return say.error(err.message)
    end
    target.remember(agent.id)
    if agent.warning then
      -- In full, since it may end with the command that mends it.
      vim.notify("agentd: " .. text.line(agent.warning), vim.log.levels.WARN)
    end
    if attach == false then
      say.news(agent.name .. " has started")
    else
      require("agentd.terminal").show(agent, focus)
    end
  end)
end

---@param options agentd.StartOptions
function M.start(options)
  local params = vim.deepcopy(options) --[[@as table]]
  params.attach = nil
  if not options.host then
    params.env, params.cwd = M.environment(), vim.fs.abspath(options.cwd or vim.fn.getcwd())
  end
  local function start(kind)
    params.kind = kind
    if options.worktree then
      say.news(("making the worktree %s ready"):format(options.worktree.branch))
    end
    launch("agent/start", params, options.attach)
  end
  if options.kind or (options.command and #options.command > 1) then
    return start(options.kind)
  end
  local where = { env = params.env, host = options.host }
  if not options.command then
    return M.pick_kind(where, "Start:", start, options.delegate)
  end
  client.call("kind/list", where, function(result)
    -- A lone word may name a kind, whose program has another name.
    local named = vim.iter(result.kinds):find(function(kind)
      return kind.kind == options.command[1]
    end)
    params.command = not named and options.command or nil
    start(named and named.kind)
  end)
end

--- Asks for one of the CLIs and profiles that are installed.
---@param where agentd.KindListParams
---@param prompt string
---@param chosen fun(kind: string)
---@param delegating? boolean Offer only those that can ask other agents.
function M.pick_kind(where, prompt, chosen, delegating)
  client.call("kind/list", where, function(result)
    local installed = vim.tbl_filter(function(kind)
      return kind.installed and (kind.takesMcp or not delegating)
    end, result.kinds)
    if #installed == 0 then
      return say.error("no AI CLI was found on PATH; agentd doctor says more")
    end
    say.select(installed, {
      prompt = prompt,
      format_item = function(kind)
        return text.line(("%s (%s%s)"):format(kind.name, kind.kind, kind.experimental and ", experimental" or ""))
      end,
    }, function(kind)
      chosen(kind.kind)
    end)
  end)
end

--- Asks for a branch, and starts an agent in its worktree.
function M.start_in_worktree()
  say.input({ prompt = "Branch of the worktree: " }, function(branch)
    if branch ~= "" then
      M.start({ worktree = { branch = branch } })
    end
  end)
end

--- Asks for another machine and a directory there, and starts an agent.
function M.start_on_host()
  client.call("host/list", {}, function(result)
    if #result.hosts == 0 then
      return say.error("config.toml has no [hosts.NAME]")
    end
    say.select(result.hosts, {
      prompt = "Start on:",
      format_item = function(host)
        return text.line(host.connected and host.name or ("%s (%s)"):format(host.name, host.error or "not connected"))
      end,
    }, function(host)
      say.input({ prompt = ("Directory on %s (optional): "):format(host.name) }, function(cwd)
        M.start({ host = host.name, cwd = cwd ~= "" and cwd or nil })
      end)
    end)
  end)
end

---@param agent agentd.Agent
---@param force? boolean Go on where the session may still be open elsewhere.
function M.resume(agent, force)
  local env = not agent.host and M.environment() or nil
  -- As a key's action, this gets a number in second place.
  launch("agent/resume", { agent = agent.id, env = env, force = force == true or nil }, true, agent)
end

---@param agent agentd.Agent
---@param name? string By default the user is asked.
function M.rename(agent, name)
  if name then
    return client.call("agent/rename", { agent = agent.id, name = name }, function(renamed)
      say.news(("%s is now %s"):format(agent.name, renamed.name))
    end)
  end
  say.input({ prompt = "New name: ", default = text.line(vim.fs.basename(agent.name)) }, function(typed)
    if typed ~= "" then
      M.rename(agent, typed)
    end
  end)
end

---@param method string
---@param outcome string
---@return fun(agent: agentd.Agent)
local function plain(method, outcome)
  return function(agent)
    local name = store.name(agent.id)
    client.call(method, { agent = agent.id }, function()
      say.news(outcome:format(name))
    end)
  end
end

M.interrupt = plain("agent/interrupt", "%s is interrupted")
M.remove = plain("agent/remove", "%s is removed")
M.continue = plain("agent/continue", "the queue of %s goes on")

--- Stops an agent. If it has running helpers, the user is first asked whether to stop those too.
---@param agent agentd.Agent
function M.stop(agent)
  local function stop(helpers)
    client.call("agent/stop", { agent = agent.id, helpers = helpers or nil }, function()
      say.news(agent.name .. (helpers and " and its helpers have stopped" or " has stopped"))
    end)
  end
  local names = require("agentd.helpers").running(agent)
  if #names == 0 then
    return stop(false)
  end
  local question = ("Stop the helpers of %s too (%s)?"):format(agent.name, table.concat(names, ", "))
  local answer = vim.fn.confirm(text.line(question), "&Yes\n&No\n&Cancel", 2)
  vim.cmd.redraw()
  if answer == 1 or answer == 2 then
    stop(answer == 1)
  end
end

return M
