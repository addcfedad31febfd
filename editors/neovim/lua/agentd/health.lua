-- :checkhealth agentd
local client = require("agentd.client")
local config = require("agentd.config")
local store = require("agentd.store")
local text = require("agentd.text")

local M = {}

local health = vim.health

--- Waits for a reply, which only a health check may do.
---@return any? result
---@return string problem
local function ask(method)
  local result, problem
  client.request(method, {}, function(err, reply)
    result, problem = reply, err and err.message or ""
  end)
  vim.wait(10000, function()
    return problem ~= nil
  end, 10)
  return result, text.line(problem or "the daemon did not reply in 10 s")
end

local function check_kinds()
  local installed = {}
  for _, kind in ipairs((ask("kind/list") or {}).kinds or {}) do
    local note = kind.experimental and " (experimental)" or ""
    installed[#installed + 1] = kind.installed and text.line(kind.name .. note) or nil
  end
  if #installed == 0 then
    return health.warn("No AI CLI is on Neovim's PATH", "Run `agentd doctor` in a terminal")
  end
  health.ok("Can start: " .. table.concat(installed, ", "))
end

local function check_hosts()
  for _, host in ipairs((ask("host/list") or {}).hosts or {}) do
    if host.connected then
      health.ok(text.line(("Host %s is connected"):format(host.name)))
    else
      health.warn(text.line(("Host %s is not connected: %s"):format(host.name, host.error or "no reason yet")))
    end
  end
end

function M.check()
  health.start("agentd")
  if vim.fn.has("nvim-0.11") == 0 then
    return health.error("Neovim 0.11 or later is needed")
  end
  local binary, advice = config.binary()
  if not binary then
    return health.error(advice)
  end
  health.ok("Binary: " .. binary)
  local status, problem = ask("daemon/status")
  if not status then
    return health.error(problem, "Run `agentd doctor` in a terminal")
  end
  health.ok(("Daemon %s, pid %d, protocol %d"):format(status.version, status.pid, status.protocolVersion))
  if store.outdated then
    health.warn("The daemon is older than this plugin", "Run `agentd daemon restart`; no agent stops")
  end
  health.info(("Agents: %d. Log: %s"):format(#store.agents, status.log))
  for _, fault in ipairs(status.problems or {}) do
    health.warn(text.line(fault))
  end
  check_kinds()
  check_hosts()
end

return M
