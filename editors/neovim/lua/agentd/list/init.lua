-- The live list of agents.
local Panel = require("agentd.ui.panel")
local preview = require("agentd.list.preview")

local M = {}

M.previews = require("agentd.config").options.list.preview
M.panel = Panel.new({
  name = "list",
  actions = require("agentd.list.actions"),
  render = require("agentd.list.page").render,
})

--- The preview covers other windows, so it is there only while the cursor is in the list.
local function update_preview()
  local agent = M.previews and vim.api.nvim_get_current_buf() == M.panel.buffer and M.panel:item()
  if agent then
    preview.update(vim.api.nvim_get_current_win(), agent --[[@as agentd.Agent]])
  else
    preview.close()
  end
end

M.panel.drawn = update_preview

function M.panel.opened(buffer)
  vim.api.nvim_create_autocmd({ "CursorMoved", "WinEnter", "WinLeave", "BufLeave", "BufWipeout" }, {
    buffer = buffer,
    callback = function()
      vim.schedule(update_preview)
    end,
  })
end

return M
