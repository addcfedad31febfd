-- :Agentd. Each subcommand reads its arguments and calls the Lua API.
local api = require("agentd")
local arguments = require("agentd.arguments")
local say = require("agentd.say")
local store = require("agentd.store")
local target = require("agentd.target")

local M = {}

---@class agentd.Subcommand
---@field read fun(line: string, range: agentd.Range?): any, any Returns the API's arguments, or throws.
---@field flags? agentd.Flags
---@field first? fun(): string[] Completes the first argument.

local function anything()
  return {}
end

---@param need string
local function names(need)
  return function()
    return vim.tbl_map(function(agent)
      return agent.name
    end, vim.tbl_filter(target.needs[need].fits, store.agents))
  end
end

---@param most integer
---@param need? string
---@return agentd.Subcommand
local function taking(most, need)
  return {
    first = need and names(need),
    read = function(line)
      local words = arguments.words(line)
      if #words > most then
        error(("%s is one argument too many"):format(words[most + 1]), 0)
      end
      return unpack(words)
    end,
  }
end

---@type agentd.Subcommand
local message = {
  first = names("input"),
  flags = {
    selection = true,
    file = true,
    line = true,
    diagnostics = true,
    quickfix = true,
    insert = true,
    command = true,
    template = function()
      return vim.fn.sort(vim.tbl_keys(require("agentd.config").options.templates))
    end,
    at = function()
      return { "reset", "+1h" }
    end,
    when = function()
      return { "ready", "now", "interrupt" }
    end,
  },
  read = anything,
}

function message.read(line, range)
  local given = {}
  local rest, ended = arguments.flags(line, message.flags, given)
  local options = { range = range, context = {} } ---@type agentd.SendOptions
  if not ended and rest ~= "" then
    options.agent_or_text, rest = rest:match("^(%S+%s*)(.*)")
    rest = arguments.flags(rest, message.flags, given)
  end
  for _, source in ipairs({ "file", "line", "selection", "diagnostics", "quickfix" }) do
    options.context[#options.context + 1] = given[source] and source
  end
  options.text, options.template, options.when = rest, given.template, given.when
  options.insert, options.command, options.at = given.insert, given.command, given.at
  return options
end

--- What the daemon last listed. Completion waits only a moment, and only for the first list.
local offered = {} ---@type table<string, string[]>

local function offers(method, list, field)
  return function()
    require("agentd.client").request(method, {}, function(err, result)
      offered[method] = vim.tbl_map(function(item)
        return item[field]
      end, err and {} or result[list])
    end)
    if not offered[method] then
      vim.wait(200, function()
        return offered[method] ~= nil
      end, 5)
    end
    return offered[method] or {}
  end
end

---@type agentd.Subcommand
local start = {
  first = offers("kind/list", "kinds", "kind"),
  flags = {
    name = anything,
    kind = offers("kind/list", "kinds", "kind"),
    cwd = anything,
    prompt = anything,
    host = offers("host/list", "hosts", "name"),
    worktree = anything,
    base = anything,
    setup = anything,
    background = true,
    delegate = true,
  },
  read = anything,
}

function start.read(line)
  local given = {}
  local command = arguments.words((arguments.flags(line, start.flags, given)))
  if (given.base or given.setup) and not given.worktree then
    error("--base and --setup need --worktree", 0)
  end
  return {
    command = command[1] and command,
    name = given.name,
    kind = given.kind,
    cwd = given.cwd,
    prompt = given.prompt,
    host = given.host,
    worktree = given.worktree
      and { branch = given.worktree, base = given.base, setup = given.setup and { given.setup } },
    delegate = given.delegate,
    attach = not given.background,
  }
end

--- Returns a subcommand that takes an agent, with flags on both sides of it, which become the API's options.
---@param flags agentd.Flags
---@param rest? string The option that gets any further words.
---@return agentd.Subcommand
local function with_flags(flags, rest)
  local function read(line)
    local given = {}
    local name, after = arguments.word((arguments.flags(line, flags, given)))
    local words, options = arguments.words((arguments.flags(after, flags, given))), {}
    for flag, value in pairs(given) do
      options[flag:gsub("-", "_")] = value
    end
    if given.turn then
      options.turn = tonumber(given.turn:match("^[1-9]%d*$")) or error("--turn takes the number of a turn", 0)
    end
    if words[1] then
      options[rest or error(("%s is one argument too many"):format(words[1]), 0)] = words
    end
    return name, options
  end
  return { first = names("work"), flags = flags, read = read }
end

---@type agentd.Subcommand
local search = { flags = { project = true, kind = start.flags.kind, host = start.flags.host }, read = anything }

function search.read(line)
  local options = {}
  local query = vim.trim((arguments.flags(line, search.flags, options)))
  options.query = query ~= "" and query or nil
  return options
end

--- Each has the name of the API function that it calls.
---@type table<string, agentd.Subcommand>
M.subcommands = {
  list = taking(0),
  start = start,
  attach = taking(1, "terminal"),
  send = message,
  compose = message,
  answer = taking(1, "question"),
  next = taking(0),
  log = taking(1, "session"),
  search = search,
  review = with_flags({ turn = anything, all = true, branch = true, quickfix = true }),
  undo = with_flags({ turn = anything }, "paths"),
  redo = taking(1, "work"),
  land = with_flags({
    into = anything,
    message = anything,
    check = anything,
    ["no-check"] = true,
    squash = true,
    keep = true,
  }),
  handoff = with_flags({ to = start.flags.kind, name = anything, text = anything }),
  plans = taking(0),
  queue = taking(1, "managed"),
  continue = taking(1, "live"),
  interrupt = taking(1, "live"),
  stop = taking(1, "live"),
  resume = taking(1, "resumable"),
  rename = taking(2, "managed"),
  remove = taking(1, "managed"),
}

local function subcommand_names()
  return vim.fn.sort(vim.tbl_keys(M.subcommands))
end

---@param command vim.api.keyset.create_user_command.command_args
function M.run(command)
  local name, rest = arguments.word(command.args)
  name = name or "list"
  local subcommand = M.subcommands[name]
  if not subcommand then
    return say.error(("there is no subcommand %s; use %s"):format(name, table.concat(subcommand_names(), ", ")))
  end
  local read, first, second =
    pcall(subcommand.read, rest, command.range > 0 and { command.line1, command.line2 } or nil)
  if not read then
    return say.error(first)
  end
  api[name](first, second)
end

---@param lead string The word being completed.
---@param line string The command line up to the cursor.
---@return string[]
function M.complete(lead, line)
  store.start()
  local before = arguments.words(line:sub(1, #line - #lead):match("Ag%a*%s(.*)") or "")
  local subcommand, candidates = M.subcommands[before[1]], {}
  if #before == 0 then
    candidates = subcommand_names()
  elseif subcommand and subcommand.flags and vim.startswith(lead, "-") then
    candidates = arguments.complete(subcommand.flags, lead)
  elseif subcommand and subcommand.first then
    local only_flags = vim.iter(before):skip(1):all(function(word)
      return vim.startswith(word, "--")
    end)
    candidates = only_flags and subcommand.first() or {}
  end
  return vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, lead)
  end, candidates)
end

return M
