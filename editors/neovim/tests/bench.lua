-- Prints the figures of docs/neovim.md.
package.path = "tests/?.lua;" .. package.path
local Editor = require("support.editor")
local World = require("support.world")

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
world:close()
