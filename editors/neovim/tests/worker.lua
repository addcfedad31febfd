-- Runs, in one sandbox, each test that no other worker has claimed. A spec file returns a list of
-- { name, function(world, open) }, where `open` starts an editor.
package.path = "tests/?.lua;" .. package.path
vim.opt.runtimepath:prepend(".")

local Editor = require("support.editor")
local World = require("support.world")

local claims, pattern = vim.env.CLAIMS, vim.env.ONLY or ""

local function say(format, ...)
  io.write(format:format(...) .. "\n")
  io.flush()
end

local clis = vim.tbl_filter(function(cli)
  return vim.uv.fs_stat("../../.tools/bin/" .. cli) ~= nil
end, { "claude", "codex" })
local world

--- Returns what went wrong, if anything did.
local function run(test)
  if test.needs and not vim.list_contains(clis, test.needs) then
    say("SKIPPED: %s is not installed; run make tools", test.needs)
    return vim.env.CI == "true" and "CI needs every tool" or nil
  end
  world = world or World.new(clis)
  local editors, problems = {}, {}
  local passed, problem = xpcall(test[2], debug.traceback, world, function(options)
    table.insert(editors, Editor.new(world, options or {}))
    return editors[#editors]
  end)
  problems[1] = not passed and problem or nil
  for _, editor in ipairs(editors) do
    if not passed and editor.job then
      table.insert(problems, (editor:screen():gsub("\n~ *\n[~ \n]*\n", "\n")))
      editor:type("<Esc>")
      table.insert(problems, vim.inspect(select(2, pcall(editor.eval, editor, "vim.g.told"))))
    end
    problems[#problems + 1] = editor:quit()
  end
  problems[#problems + 1] = select(2, pcall(world.reset, world))
  return problems[1] and table.concat(problems, "\n")
end

for _, file in ipairs(vim.fn.glob("tests/*_spec.lua", true, true)) do
  local subject = file:match("(%w+)_spec")
  for number, test in ipairs(dofile(file)) do
    local name, claim = subject .. ": " .. test[1], vim.fs.joinpath(claims, subject .. number)
    -- Only one worker can make the folder.
    if name:find(pattern) and vim.uv.fs_mkdir(claim, tonumber("700", 8)) then
      local began = vim.uv.hrtime()
      local problem = run(test)
      local seconds = (vim.uv.hrtime() - began) / 1e9
      say("%s %4.1fs %s%s", problem and "FAIL" or "ok  ", seconds, name, problem and "\n" .. problem or "")
      if not problem then
        vim.fn.writefile({}, claim .. "/passed")
      end
    end
  end
end
if world then
  world:close()
end
os.exit(0)
