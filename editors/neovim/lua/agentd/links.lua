-- Makes gf and its kin open the agent's own copy of a file, wherever Neovim's directory is.
local say = require("agentd.say")
local store = require("agentd.store")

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

---@param agent agentd.Agent
---@param name string
---@return string?
local function find(agent, name)
  name = vim.fs.normalize(name, { expand_env = false })
  for _, folder in ipairs(vim.startswith(name, "/") and { "/" } or { agent.cwd, agent.checkout }) do
    local path = vim.fs.normalize(vim.fs.joinpath(folder, name), { expand_env = false })
    if vim.uv.fs_stat(path) then
      return path
    end
  end
end

--- Goes to a window that shows a file, and reports whether there is one.
local function go_to_files()
  local windows = vim.list_extend({ vim.fn.win_getid(vim.fn.winnr("#")) }, vim.api.nvim_tabpage_list_wins(0))
  local found = vim.iter(windows):find(function(shown)
    return shown ~= 0 and vim.bo[vim.api.nvim_win_get_buf(shown)].buftype == "" and not vim.wo[shown].winfixbuf
  end)
  return found and vim.fn.win_gotoid(found) == 1
end

---@param agent agentd.Agent
---@param command string
local function follow(agent, command)
  local name = vim.fn.expand("<cfile>")
  local line = vim.fn.expand("<cWORD>"):match(vim.pesc(name) .. ":(%d+)")
  local path = not agent.host and name ~= "" and (find(agent, name) or find(agent, (name:gsub("[.,]+$", ""))))
  if not path then
    local why = agent.host and "the files of %s are on another machine" or "%s has no file %s"
    return say.error(why:format(agent.name, name))
  end
  if vim.api.nvim_win_get_config(0).relative ~= "" then
    -- A float would cover the file.
    require("agentd.ui.window").close_current()
  end
  command = (go_to_files() or command ~= "edit") and command or "split"
  local opened, problem = pcall(
    vim.api.nvim_cmd,
    { cmd = command, args = { path }, magic = { file = false, bar = false } },
    {}
  )
  if not opened then
    return say.error(tostring(problem))
  elseif line then
    vim.fn.cursor(tonumber(line) or 1, 1)
  end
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
      local name = vim.fn.expand("<cfile>")
      local path = not agent.host and name ~= "" and find(agent, name)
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
