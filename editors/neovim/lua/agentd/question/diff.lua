-- The change that an approval would allow, in diff mode: a tab page for each file.
local text = require("agentd.text")
local window = require("agentd.ui.window")

local M = {}

local buffers = {} ---@type integer[]

local function side(path, content)
  local buffer = window.scratch()
  window.name(buffer, buffer .. "/" .. text.line(vim.fs.basename(path)))
  window.fill(buffer, text.split(content))
  -- Syntax only: a filetype would bring in plugins that take this for the file.
  vim.bo[buffer].syntax = vim.filetype.match({ filename = path }) or ""
  table.insert(buffers, buffer)
  return buffer
end

function M.close()
  for _, buffer in ipairs(buffers) do
    vim.tbl_map(window.close, vim.fn.win_findbuf(buffer))
  end
  buffers = {}
end

---@param files {path: string, before: string, after: string}[]
---@param back fun() Returns to the question.
function M.open(files, back)
  M.close()
  local first
  for _, file in ipairs(files) do
    vim.cmd("tab sbuffer " .. side(file.path, file.before))
    local before = vim.api.nvim_get_current_win()
    local after = vim.api.nvim_open_win(side(file.path, file.after), true, { split = "right" })
    for shown, title in pairs({ [before] = "Now", [after] = "Proposed" }) do
      vim.api.nvim_win_call(shown, vim.cmd.diffthis)
      window.bar(shown, title .. ": " .. vim.fn.fnamemodify(text.line(file.path), ":~:."), "q back")
      vim.keymap.set("n", "q", function()
        M.close()
        back()
      end, { buffer = vim.api.nvim_win_get_buf(shown), nowait = true, desc = "Back to the question" })
    end
    first = first or after
  end
  vim.api.nvim_set_current_win(first)
end

return M
