-- The connection to the daemon, through `agentd serve --stdio`. It comes back by itself.
local config = require("agentd.config")
local say = require("agentd.say")

local M = {}

M.PROTOCOL_VERSION = 1
--- The waits in ms before each further try. After the last, only a new request tries again.
local RETRIES = { 100, 300, 1000, 3000, 10000 }

---@class agentd.Request
---@field method string
---@field params table
---@field done fun(err: agentd.Error?, result: any)
---@field id? integer Its id on the connection, once it has been sent.

---@class agentd.Listener
---@field connected fun(greeting: table) Called before the waiting requests go out.
---@field disconnected fun()
---@field notified fun(method: string, params: table)

---@type agentd.Listener
M.listener = nil
---@type "off"|"connecting"|"connected"
M.status = "off"
--- Why the plugin has stopped trying to connect.
---@type string?
M.problem = nil

local link ---@type any
local waiting = {} ---@type agentd.Request[]
local in_flight = {} ---@type table<integer, agentd.Request>
local sent, retries = 0, 0

---@param request agentd.Request
local function transmit(request)
  sent = sent + 1
  local number = sent
  in_flight[number] = request
  local params = next(request.params) and request.params or vim.empty_dict()
  local function finish(err, result)
    if in_flight[number] then
      in_flight[number] = nil
      request.done(err, result)
    end
  end
  -- vim.lsp.rpc passes no reply to a cancelled request on, and only says that there was one.
  local _, id = link.request(request.method, params, finish, function()
    vim.schedule(function()
      finish({ message = "it was cancelled" })
    end)
  end)
  request.id = id
end

local function take_waiting()
  local requests = waiting
  waiting = {}
  return requests
end

---@param problem string
local function give_up(problem)
  M.status, M.problem, retries = "off", problem, 0
  for _, request in ipairs(take_waiting()) do
    request.done({ message = problem })
  end
  M.listener.disconnected()
end

--- vim.lsp.rpc keeps stderr to itself, so the command is run once more to hear its complaint.
local function diagnose(binary)
  local report = vim.schedule_wrap(function(result)
    local complaint = vim.trim(result.stderr or ""):gsub("^agentd: ", "")
    give_up(("cannot reach the daemon: %s"):format(complaint ~= "" and complaint or "see :checkhealth agentd"))
  end)
  if not pcall(vim.system, { binary, "serve", "--stdio" }, { timeout = 10000 }, report) then
    report({})
  end
end

local open

local function closed(binary)
  local was_connected = M.status == "connected"
  local cut_off = in_flight
  link, in_flight, M.status = nil, {}, "connecting"
  for _, request in vim.spairs(cut_off) do
    if request.params.key then
      -- The key makes a second copy harmless.
      table.insert(waiting, request)
    elseif request.method ~= "initialize" then
      request.done({ message = "the daemon went away before it replied", data = { reason = "disconnected" } })
    end
  end
  M.listener.disconnected()
  if was_connected or (retries > 0 and retries < #RETRIES) then
    retries = retries + 1
    vim.defer_fn(open, RETRIES[math.min(retries, #RETRIES)])
  else
    diagnose(binary)
  end
end

local function greeted(err, greeting)
  if err then
    link.terminate()
    link = nil
    return give_up(err.message)
  end
  M.status, M.problem, retries = "connected", nil, 0
  M.listener.connected(greeting)
  for _, request in ipairs(take_waiting()) do
    transmit(request)
  end
end

function open()
  local binary, advice = config.binary()
  if not binary then
    return give_up(advice)
  end
  local started, this
  started, this = pcall(require("vim.lsp.rpc").start, { binary, "serve", "--stdio" }, {
    notification = function(method, params)
      if link == this then
        M.listener.notified(method, params)
      end
    end,
    server_request = function()
      return nil, { code = -32601, message = "the editor takes no requests" }
    end,
    on_error = function(_, err)
      say.error("a message from the daemon could not be handled: " .. tostring(err))
    end,
    on_exit = vim.schedule_wrap(function()
      if link == this and vim.v.exiting == vim.NIL then
        closed(binary)
      end
    end),
  })
  if not started then
    return give_up(("cannot run %s; see :checkhealth agentd"):format(binary))
  end
  link = this
  transmit({
    method = "initialize",
    params = { protocolVersion = M.PROTOCOL_VERSION, clientName = "neovim" },
    done = greeted,
  })
end

--- Connects in the background, unless that is under way or done. A failure is only noted.
function M.connect()
  if M.status == "off" then
    M.status = "connecting"
    -- A statusline may be the caller, and no process may start while one is drawn.
    vim.schedule(open)
  end
end

--- Sends a request, once connected. `done` is always called, once.
---@param method string
---@param params table
---@param done fun(err: agentd.Error?, result: any)
---@return agentd.Request
function M.request(method, params, done)
  local request = { method = method, params = params, done = done }
  if M.status == "connected" then
    transmit(request)
  else
    table.insert(waiting, request)
    M.connect()
  end
  return request
end

--- Asks the daemon to end a request that waits. Its `done` still hears how it went.
---@param request agentd.Request
function M.cancel(request)
  if vim.list_contains(vim.tbl_values(in_flight), request) then
    link.notify("$/cancelRequest", { id = request.id })
  end
end

--- Is `request` for what the user asked for: an error is shown, and only success goes on.
---@param method string
---@param params table
---@param succeeded? fun(result: any)
function M.call(method, params, succeeded)
  M.request(method, params, function(err, result)
    if err then
      say.error(err.message)
    elseif succeeded then
      succeeded(result)
    end
  end)
end

return M
