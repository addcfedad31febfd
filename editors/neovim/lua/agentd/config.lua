local M = {}

---@class agentd.Config
local defaults = {
  -- The agentd binary: a name on PATH, or a path.
  binary = "agentd",
  -- Connect once Neovim has started. Otherwise the first use connects.
  autoconnect = true,
  -- Reload unchanged buffers from disk when a turn ends.
  reload = true,
  -- Which events get a vim.notify. An exit or a stuck message is "failed".
  notify = { asks = true, finished = true, failed = true },
  list = { height = 12, preview = true },
  -- The layout is "right", "left", "below", "above" or "float".
  -- A split takes `size` of the editor's width or height.
  terminal = { layout = "right", size = 0.45 },
  -- {selection}, {file}, {line}, {diagnostics} and {quickfix} are filled in.
  ---@type table<string, string>
  templates = {
    explain = "Explain this code.\n\n{selection}",
    fix = "Fix these problems.\n\n{diagnostics}",
    review = "Review {file} for bugs, and say what you would change.",
    tests = "Write tests for this code.\n\n{selection}",
  },
  -- For each window, an action's name and its key, its keys or false.
  ---@type table<string, table<string, string|string[]|false>>
  keys = {},
}

M.options = defaults

--- Tables whose keys are the user's own.
local open = { templates = true, keys = true }

---@return string? mistake
local function check(given, known, prefix)
  for name, value in pairs(given) do
    local path, default = prefix .. tostring(name), known[name]
    if default == nil then
      return ("there is no option %s"):format(path)
    elseif type(value) ~= type(default) then
      return ("%s must be a %s, not a %s"):format(path, type(default), type(value))
    end
    local mistake = type(value) == "table" and not open[path] and check(value, default, path .. ".")
    if mistake then
      return mistake
    end
  end
end

--- Replaces the options, unless there is a mistake in them.
---@param given table
---@return string? mistake
function M.set(given)
  local mistake = check(given, defaults, "")
  if mistake then
    return mistake
  end
  local options = vim.tbl_deep_extend("force", defaults, given)
  if not vim.list_contains({ "right", "left", "below", "above", "float" }, options.terminal.layout) then
    return "terminal.layout must be right, left, below, above or float"
  end
  M.options = options
end

--- Returns the binary's full path, or nil and what to do about it.
---@return string? path
---@return string advice
function M.binary()
  local name = M.options.binary
  local path = vim.fn.exepath(vim.fs.normalize(name))
  local advice = ("cannot find %s; put it on PATH, or set binary in setup()"):format(name)
  return path ~= "" and path or nil, advice
end

return M
