-- Nothing is required here, so that Neovim starts as fast as it would without agentd.
if vim.g.loaded_agentd then
  return
end
vim.g.loaded_agentd = true
if vim.fn.has("nvim-0.11") == 0 then
  return vim.notify("agentd needs Neovim 0.11 or later", vim.log.levels.WARN)
end

vim.api.nvim_create_user_command("Agentd", function(command)
  require("agentd.commands").run(command)
end, {
  desc = "List, start, message and answer AI coding agents",
  nargs = "*",
  range = true,
  complete = function(lead, line, column)
    return require("agentd.commands").complete(lead, line:sub(1, column))
  end,
})

local function connect_once_drawn()
  vim.defer_fn(function()
    if #vim.api.nvim_list_uis() > 0 and require("agentd.config").options.autoconnect then
      require("agentd.store").start()
    end
  end, 50)
end

if vim.v.vim_did_enter == 1 then
  connect_once_drawn()
else
  vim.api.nvim_create_autocmd("UIEnter", { once = true, callback = connect_once_drawn })
end
