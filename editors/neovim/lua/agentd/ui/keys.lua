-- Turns a window's actions into its keys, its hints and its help.
local config = require("agentd.config")
local text = require("agentd.text")
local typing = require("agentd.typing")
local window = require("agentd.ui.window")

local M = {}

---@class agentd.Action
---@field name string Its name in the `keys` option.
---@field keys string[]
---@field desc string
---@field run fun(subject: any, index: integer) Gets what is under the cursor, and the key's place in `keys`.
---@field always? boolean It also runs with nothing under the cursor.
---@field hint? boolean Its key is shown on the window.
---@field label? string Stands for its keys in the help, where they are too many.
---@field careful? boolean It acts at once, so it must not meet a row that has just moved.
---@field about? string The field of a row that names what a careful action acts on, if that is not its `id`.
---@field also? string Another mode in which its first key works.

---@param view string
---@param action agentd.Action
---@return string[]
local function keys_of(view, action)
  local own = vim.tbl_get(config.options.keys, view, action.name)
  if own == nil then
    return action.keys
  end
  return type(own) == "string" and { own } or own or {}
end

---@param view string
---@param action agentd.Action
local function label_of(view, action)
  local keys = keys_of(view, action)
  return keys == action.keys and action.label or table.concat(keys, " ")
end

---@param view string
---@param actions agentd.Action[]
local function show_help(view, actions)
  local lines, width = {}, 0
  for _, action in ipairs(actions) do
    if #keys_of(view, action) > 0 then
      local label = (" %-12s "):format(label_of(view, action))
      table.insert(lines, { { label, "AgentdKey" }, { action.desc } })
      width = math.max(width, text.width(label .. action.desc) + 1)
    end
  end
  local buffer, origin = window.scratch("agentd_help"), vim.api.nvim_get_current_win()
  window.draw(buffer, lines)
  local shown = window.float(buffer, width, #lines, { title = window.title("Keys"), zindex = 70 })
  vim.api.nvim_set_current_win(shown)
  for _, key in ipairs({ "q", "<Esc>", "g?" }) do
    vim.keymap.set("n", key, function()
      window.close(shown)
      pcall(vim.api.nvim_set_current_win, origin)
    end, { buffer = buffer, nowait = true })
  end
  vim.api.nvim_create_autocmd("WinLeave", {
    buffer = buffer,
    callback = vim.schedule_wrap(function()
      window.close(shown)
    end),
  })
end

--- Maps the actions' keys, and g? for their help.
---@param buffer integer
---@param view string
---@param actions agentd.Action[]
---@param subject fun(action: agentd.Action): any
function M.bind(buffer, view, actions, subject)
  for _, action in ipairs(actions) do
    for index, key in ipairs(keys_of(view, action)) do
      vim.keymap.set({ "n", index == 1 and action.also or nil }, key, function()
        if typing.is_dropping() then
          return
        end
        local under_cursor = subject(action)
        if under_cursor or action.always then
          action.run(under_cursor, index)
        end
      end, { buffer = buffer, nowait = true, desc = action.desc })
    end
  end
  vim.keymap.set("n", "g?", function()
    show_help(view, actions)
  end, { buffer = buffer, desc = "Show the keys" })
end

--- Returns every key of the actions.
---@param view string
---@param actions agentd.Action[]
---@return string[]
function M.all(view, actions)
  local all = {}
  for _, action in ipairs(actions) do
    vim.list_extend(all, keys_of(view, action))
  end
  return all
end

--- Returns the keys to show on a window, such as "q close": those of the names, or those marked `hint`.
---@param view string
---@param actions agentd.Action[]
---@param names? table<string, boolean>
---@return string
function M.hints(view, actions, names)
  local hints = {}
  for _, action in ipairs(actions) do
    local keys = keys_of(view, action)
    if keys[1] and (names and names[action.name] or action.hint) then
      table.insert(hints, (keys == action.keys and action.label or keys[1]) .. " " .. action.name)
    end
  end
  if #hints < #actions then
    table.insert(hints, "g? keys")
  end
  return table.concat(hints, "  ")
end

return M
