-- Prints the figures of the plugin in docs/performance.md.
package.path = "tests/?.lua;" .. package.path
local Editor = require("support.editor")
local World = require("support.world")
local check = require("support.check")

local function report(what, times)
  table.sort(times)
  local median, slow = times[math.ceil(#times / 2)], times[math.ceil(#times * 0.95)]
  io.write(("%-44s median %6.2f ms   95%% %6.2f ms   (%d runs)\n"):format(what, median, slow, #times))
end

local function load_time(world)
  local log = vim.fn.tempname()
  local command = { vim.v.progpath, "--headless", "--clean", "--cmd", "set rtp^=.", "--startuptime", log, "+quit" }
  vim.system(command, { env = world.env, clear_env = true }):wait()
  return tonumber(table.concat(vim.fn.readfile(log), "\n"):match("([%d.]+) +[%d.]+: sourcing [^\n]*plugin/agentd.lua"))
end

--- Runs in the editor. Each round changes some agents, as the daemon would, and draws the screen.
local REDRAW = [[(function(count)
  local store, panel, times = require("agentd.store"), require("agentd.list").panel, {}
  for round = 1, 200 do
    local began = vim.uv.hrtime()
    for index = #store.agents - count + 1, #store.agents do
      local changed = vim.tbl_extend("force", store.agents[index], { status = round % 2 == 0 and "idle" or "waiting" })
      require("agentd.client").listener.notified("agent/didChange", { agent = changed })
    end
    panel:redraw()
    vim.cmd.redraw()
    times[round] = (vim.uv.hrtime() - began) / 1e6
  end
  return times
end)(...)]]

--- Runs in the editor. It times a command until an expression holds and the screen is drawn, and
--- notes the longest time for which the editor could not have taken a key, until a second later.
local OPEN = [[(function(command, shown)
  local began, timer, opened, stall = vim.uv.hrtime(), vim.uv.new_timer(), nil, 0
  local last, is_shown = began, loadstring("return " .. shown)
  vim.g.timed = nil
  local function tick()
    if not opened and is_shown() then
      vim.cmd.redraw()
      opened = vim.uv.hrtime()
    end
    local now = vim.uv.hrtime()
    stall, last = math.max(stall, now - last), now
    if opened and now - opened > 1e9 then
      timer:close()
      vim.g.timed = { (opened - began) / 1e6, stall / 1e6 }
    else
      timer:start(1, 0, vim.schedule_wrap(tick))
    end
  end
  vim.cmd(command)
  tick()
end)(...)]]

local function report_opening(editor, what, command, shown)
  local times, stalls = {}, {}
  for run = 1, 5 do
    editor:eval(OPEN, command, shown)
    times[run], stalls[run] = unpack(check.await(what, function()
      return editor:eval("vim.g.timed or false")
    end))
    editor:type("q")
    editor:becomes("#vim.api.nvim_list_wins()", 1)
  end
  report(what, times)
  report("  its longest stall", stalls)
end

--- Returns so many lines of code, of which one in a thousand has a word in it.
local function code(count, word)
  local lines = {}
  for line = 1, count do
    lines[line] = ("local value_%06d = compute(%6d, '%-10s')\n"):format(line, line, line % 1000 == 1 and word or "")
  end
  return table.concat(lines)
end

--- Returns files of code, by their paths.
local function files(count, lines, word)
  local texts = {}
  for number = 1, count do
    texts[("src%d/file%d.lua"):format(count, number)] = ("-- %d\n"):format(number) .. code(lines, word)
  end
  return texts
end

local world = World.new({})
local loads = {}
for run = 1, 30 do
  loads[run] = load_time(world)
end
report("loading the plugin", loads)

for number = 1, 200 do
  world:observe({ age = 130, cwd = world.home .. "/project" .. number % 10 })
end
local editor = Editor.new(world, {})
editor:command("Agentd")
editor:sees("Agents %(200%)")
report("200 agents, one moves from last to first", editor:eval(REDRAW, 1))
report("200 agents, all change", editor:eval(REDRAW, 200))
editor:quit()
world:reset()

local LARGE = 215000
for path, text in pairs(vim.tbl_extend("error", files(1000, 50, "old"), files(1, LARGE, "old"))) do
  world:write(path, text)
end
world:commit()
world:start("api")
world:turn("api", files(1000, 50, "new"))
world:turn("api", files(1, LARGE, "new"))
local session = world:observe({ turns = 2000, reply = ("A reply with **some** `Markdown` in it.\n"):rep(25) })
editor = Editor.new(world, {})
editor:knows(2)
report_opening(editor, "review of 1,000 files", "Agentd review api --turn=1", "vim.wo.diff")
report_opening(editor, "review of a file of 10 MB, text shown", "Agentd review api --turn=2", "vim.fn.line('$') > 1")
report_opening(editor, "the same, in diff mode", "Agentd review api --turn=2", "vim.wo.diff")
report_opening(editor, "conversation of 2,000 turns", "Agentd log " .. session, "vim.fn.line('$') > 25")
editor:quit()
world:close()
