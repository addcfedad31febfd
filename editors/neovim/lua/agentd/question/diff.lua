-- The change that an approval would allow, in diff mode: a tab page for each file, with the
-- question below it.
local text = require("agentd.text")
local window = require("agentd.ui.window")

local M = {}

local buffers = {} ---@type integer[]
--- The windows that show the question.
local asks = {} ---@type integer[]

local function side(path, content)
  local buffer = window.scratch()
  window.name(buffer, buffer .. "/" .. text.line(vim.fs.basename(path)))
  window.fill(buffer, text.split(content))
  -- Syntax only: a filetype would bring in plugins that take this for the file.
  vim.bo[buffer].syntax = vim.filetype.match({ filename = path }) or ""
  table.insert(buffers, buffer)
  return buffer
end

---@param buffer integer
---@return boolean
function M.has(buffer)
  return vim.list_contains(buffers, buffer)
end

function M.close()
  vim.tbl_map(window.close, asks)
  for _, buffer in ipairs(buffers) do
    vim.tbl_map(window.close, vim.fn.win_findbuf(buffer))
  end
  buffers, asks = {}, {}
end

--- Says above the question what the keys do.
---@param asking agentd.Asking
function M.label(asking)
  for _, shown in ipairs(vim.tbl_filter(vim.api.nvim_win_is_valid, asks)) do
    window.bar(shown, asking.agent.name .. " asks", asking:hints())
    local height = vim.api.nvim_win_text_height(shown, {}).all + 1
    vim.api.nvim_win_set_height(shown, math.min(height, math.floor(vim.o.lines / 2)))
  end
end

--- Returns the question's actions as they are in the diff, where closing leads back to the float.
---@return agentd.Action[]
local function actions()
  local function back(asking)
    M.close()
    pcall(vim.api.nvim_set_current_win, asking.window)
  end
  return vim
    .iter(require("agentd.question.actions"))
    :map(function(action)
      if action.name == "close" then
        return vim.tbl_extend("force", action, { desc = "Back to the question", run = back })
      end
      return action.name ~= "submit" and action or nil
    end)
    :totable()
end

---@param asking agentd.Asking
function M.open(asking)
  vim.api.nvim_set_current_win(asking.window)
  M.close()
  local files, first = asking.question.diff or {}, nil
  for number, file in ipairs(files) do
    vim.cmd("tab sbuffer " .. side(file.path, file.before))
    local before = vim.api.nvim_get_current_win()
    local after = vim.api.nvim_open_win(side(file.path, file.after), true, { split = "right" })
    local ask = window.split(asking.buffer, "below", 1)
    vim.wo[ask][0].wrap, vim.wo[ask][0].cursorline = true, true
    table.insert(asks, ask)
    local place = #files > 1 and ("file %d of %d, gt next"):format(number, #files) or ""
    for shown, title in pairs({ [before] = "Now", [after] = "Proposed" }) do
      vim.api.nvim_win_call(shown, vim.cmd.diffthis)
      window.bar(shown, title .. ": " .. vim.fn.fnamemodify(text.line(file.path), ":~:."), place)
      asking:bind(vim.api.nvim_win_get_buf(shown), actions())
    end
    first = first or after
  end
  M.label(asking)
  vim.api.nvim_set_current_win(first)
end

return M
