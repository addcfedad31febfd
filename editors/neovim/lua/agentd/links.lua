-- Makes gf and its kin open the agent's own copy of a file, wherever Neovim's directory is.
local say = require("agentd.say")
local store = require("agentd.store")
local window = require("agentd.ui.window")

local M = {}

local COMMANDS = {
  gf = "edit",
  gF = "edit",
  ["<C-w>f"] = "split",
  ["<C-w>F"] = "split",
  ["<C-w><C-f>"] = "split",
  ["<C-w>gf"] = "tabedit",
  ["<C-w>gF"] = "tabedit",
}

--- Returns the paths that a name may stand for, the likeliest first. It may have the end of a sentence on it.
---@param agent agentd.Agent
---@param name string
---@return string[]
local function paths_of(agent, name)
  local paths = {}
  for _, form in ipairs({ name, (name:gsub("[.,]+$", "")), name:match("^(.+)#L%d+") }) do
    form = vim.fs.normalize(form, { expand_env = false })
    for _, folder in ipairs(vim.startswith(form, "/") and { "/" } or { agent.cwd, agent.checkout }) do
      local path = vim.fs.normalize(vim.fs.joinpath(folder, form), { expand_env = false })
      paths[#paths + 1] = form ~= "" and not vim.list_contains(paths, path) and path or nil
    end
  end
  return paths
end

---@param paths string[]
---@return string?
local function first_here(paths)
  return vim.iter(paths):find(vim.uv.fs_stat)
end

--- Goes to a window that shows a file, and reports whether there is one.
local function go_to_files()
  local windows = vim.list_extend({ vim.fn.win_getid(vim.fn.winnr("#")) }, vim.api.nvim_tabpage_list_wins(0))
  local found = vim.iter(windows):find(function(shown)
    local buffer = shown ~= 0 and not vim.wo[shown].winfixbuf and vim.api.nvim_win_get_buf(shown)
    return buffer and (vim.bo[buffer].buftype == "" or vim.b[buffer].agentd_remote)
  end)
  return found and vim.fn.win_gotoid(found) == 1
end

---@param name string
---@param command string
---@param line integer?
local function edit(name, command, line)
  if vim.api.nvim_win_get_config(0).relative ~= "" then
    -- A float would cover the file.
    window.close_current()
  end
  command = (go_to_files() or command ~= "edit") and command or "split"
  if command ~= "edit" or vim.api.nvim_buf_get_name(0) ~= name then
    local opened, problem = pcall(
      vim.api.nvim_cmd,
      { cmd = command, args = { name }, magic = { file = false, bar = false } },
      {}
    )
    if not opened then
      return say.error(tostring(problem))
    end
  end
  if line then
    vim.fn.cursor(line, 1)
  end
end

--- Opens the first of some paths that the agent has, on this machine or its own.
---@param agent agentd.Agent
---@param paths string[]
---@param command string
---@param line integer?
function M.open(agent, paths, command, line)
  if agent.host then
    local undisturbed = window.watch_keys()
    return require("agentd.remote").find(agent, paths, function(buffer)
      if undisturbed() then
        edit(vim.api.nvim_buf_get_name(buffer), command, line)
      end
    end)
  end
  local path = first_here(paths)
  if not path then
    return say.error(("%s has no file %s"):format(agent.name, paths[1] or "here"))
  end
  edit(path, command, line)
end

---@param agent agentd.Agent
---@param command string
local function follow(agent, command)
  local name = vim.fn.expand("<cfile>")
  local line = vim.fn.expand("<cWORD>"):match(vim.pesc(name) .. ":(%d+)") or name:match("#L(%d+)")
  M.open(agent, paths_of(agent, name), command, tonumber(line))
end

--- Maps the keys in a buffer that shows an agent's words.
---@param buffer integer
---@param agent agentd.Agent
function M.bind(buffer, agent)
  local cwd = not agent.host and agent.cwd
  if cwd then
    -- This serves gf in Visual mode, :find and other plugins.
    vim.bo[buffer].path = vim.fn.escape(cwd, ", \\") .. "," .. vim.fn.escape(agent.checkout or cwd, ", \\")
  end
  local own_gx = vim.tbl_get(vim.iter(vim.api.nvim_get_keymap("n")):find(function(map)
    return map.lhs == "gx"
  end) or {}, "callback")
  if own_gx then
    vim.keymap.set("n", "gx", function()
      local path = not agent.host and first_here(paths_of(agent, vim.fn.expand("<cfile>")))
      return path and vim.ui.open(path) or own_gx()
    end, { buffer = buffer, desc = "Open this link, or the agent's copy of this file" })
  end
  for key, command in pairs(COMMANDS) do
    vim.keymap.set("n", key, function()
      follow(store.find(agent.id) or agent, command)
    end, { buffer = buffer, desc = "Open the agent's copy of this file" })
  end
end

return M
