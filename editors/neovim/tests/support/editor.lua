-- A real Neovim with its terminal UI, by default at 80 by 24, which is typed at and whose screen is read.
local check = require("support.check")

local Editor = {}
Editor.__index = Editor

--- Keeps notifications, and so that none of them waits for a key, shows none.
local RECORD = "lua vim.g.told = {}; vim.notify = function(text) vim.g.told = vim.list_extend(vim.g.told, { text }) end"

--- The guards on keys get a clock that stands still until a test moves it. So a key is too early or
--- in time because the test says so, and never because of the machine's speed.
local STOP_CLOCK = [[lua _G.clock = 0; package.preload["agentd.typing"] = function()
  local typing = dofile(vim.api.nvim_get_runtime_file("lua/agentd/typing.lua", false)[1])
  typing.now = function() return _G.clock end
  return typing
end]]

--- Longer than any guard waits.
local LOOK_MS = 3000

local WRITE = [[(function(keys, pace)
  local timer = vim.uv.new_timer()
  vim.g.written = false
  timer:start(0, pace, function()
    _G.clock = _G.clock + pace
    vim.api.nvim_input(table.remove(keys, 1))
    if #keys == 0 then
      timer:close()
      vim.schedule(function() vim.g.written = true end)
    end
  end)
end)(...)]]

--- Starts Neovim in the sandbox. The options are `setup`, `env`, `cwd`, `args`, `installed` (do not
--- add this folder to the runtime path), `plain` (leave vim.notify as it is), `real_time` and `size`.
function Editor.new(world, options)
  local socket = vim.fn.tempname()
  local command = { vim.v.progpath, "-u", "NORC", "-i", "NONE", "-n", "--listen", socket }
  local function first(line)
    vim.list_extend(command, { "--cmd", line })
  end
  if not options.installed then
    first("set runtimepath^=" .. vim.fn.fnameescape(vim.fn.getcwd()))
  end
  if not options.plain then
    first(RECORD)
  end
  if not options.real_time then
    first((STOP_CLOCK:gsub("\n", " ")))
  end
  if options.setup then
    first(("lua require('agentd').setup(%s)"):format(vim.inspect(options.setup, { newline = " " })))
  end
  first("set shortmess+=I")
  vim.o.columns, vim.o.lines = unpack(options.size or { 80, 24 })
  local editor = setmetatable({ buffer = vim.api.nvim_create_buf(false, true) }, Editor)
  vim.api.nvim_set_current_buf(editor.buffer)
  editor.job = vim.fn.jobstart(vim.list_extend(command, options.args or {}), {
    term = true,
    cwd = options.cwd or world.work,
    env = vim.tbl_extend("force", world.env, options.env or {}),
    clear_env = true,
  })
  editor.channel = check.await("Neovim to listen", function()
    local connected, channel = pcall(vim.fn.sockconnect, "pipe", socket, { rpc = true })
    return connected and channel
  end)
  editor:becomes("vim.v.vim_did_enter", 1)
  return editor
end

function Editor:type(keys)
  vim.rpcrequest(self.channel, "nvim_input", keys)
end

--- Lets time pass for the guards, and then types some keys, if any. Nothing can happen in between.
function Editor:press(keys)
  -- The keys so far are done with first.
  self:eval("true")
  self:eval("(function(ms, keys) _G.clock = _G.clock + ms; vim.api.nvim_input(keys) end)(...)", LOOK_MS, keys or "")
end

--- Is a pause in which a key that waits for one takes effect. It serves to show that there was none.
function Editor:pause()
  self:eval("true")
  vim.wait(700)
  self:press()
end

--- Types a text at a person's pace. The editor's own timers keep it, however busy the machine is.
function Editor:write(text, pace)
  self:eval(WRITE, vim.fn.split(text, "\\zs"), pace or 40)
  self:becomes("vim.g.written", true)
end

--- Types an Ex command, in any mode.
function Editor:command(line)
  self:type("<C-\\><C-n>:" .. line:gsub("<", "<lt>") .. "<CR>")
end

--- Returns the value of a Lua expression, once Neovim is not waiting for a key.
function Editor:eval(expression, ...)
  check.await("Neovim to stop waiting for a key", function()
    return not vim.rpcrequest(self.channel, "nvim_get_mode").blocking
  end)
  return vim.rpcrequest(self.channel, "nvim_exec_lua", "return " .. expression, { ... })
end

function Editor:becomes(expression, want)
  check.becomes(function()
    return self:eval(expression)
  end, want)
end

--- Waits until the plugin lists that many agents.
function Editor:knows(count)
  self:becomes("require('agentd.store').synced and #require('agentd').agents()", count)
end

function Editor:is_in(filetype)
  self:becomes("vim.bo.filetype", filetype)
end

function Editor:screen()
  return table.concat(vim.api.nvim_buf_get_lines(self.buffer, 0, -1, false), "\n")
end

--- Waits until the screen matches a Lua pattern.
function Editor:sees(pattern)
  check.await(("%q on the screen"):format(pattern), function()
    return self:screen():find(pattern)
  end)
end

function Editor:misses(pattern)
  check.await(("%q to leave the screen"):format(pattern), function()
    return not self:screen():find(pattern)
  end)
end

--- Waits for a notification that matches a Lua pattern.
function Editor:is_told(pattern)
  check.await(("the notification %q"):format(pattern), function()
    return table.concat(self:eval("vim.g.told"), "\n"):find(pattern)
  end)
end

--- Picks the entry that starts with `label` from the built-in vim.ui.select.
function Editor:pick(label)
  self:sees("Type number")
  local number = check.await("the entry " .. label, function()
    return self:screen():match(".*\n(%d+): " .. vim.pesc(label) .. "%f[%W]")
  end)
  self:type(number .. "<CR>")
end

--- Opens the list with the cursor on an agent.
function Editor:go_to(name)
  self:command("Agentd list")
  self:sees("\n " .. vim.pesc(name) .. " ")
  self:type("/^ " .. name .. " <CR>")
  self:becomes("vim.api.nvim_get_current_line():match('%S+')", name)
end

--- Waits for the float that asks about a step, which shows a Lua pattern, and gives it a key.
function Editor:confirm(pattern, key)
  self:is_in("agentd_confirm")
  self:sees(pattern)
  self:press(key or "y")
  self:becomes("vim.bo.filetype ~= 'agentd_confirm'", true)
end

--- Writes a comment in a review, on the lines that some keys go to or select.
function Editor:comment(keys, text)
  self:press(keys .. "c")
  self:sees("Comment on")
  self:type(text .. "<C-s>")
  self:misses("Comment on")
end

--- Quits, and returns the last error that Neovim showed, if any.
function Editor:quit()
  if self.job then
    self:type("<C-\\><C-n>")
    local asked, problem = pcall(self.eval, self, "vim.v.errmsg")
    problem = asked and problem or problem .. "\n" .. self:screen()
    pcall(self.command, self, "qall!")
    if vim.fn.jobwait({ self.job }, check.PATIENCE)[1] == -1 then
      vim.fn.jobstop(self.job)
      problem = "Neovim did not quit. " .. problem
    end
    self.job = nil
    return problem ~= "" and problem or nil
  end
end

return Editor
