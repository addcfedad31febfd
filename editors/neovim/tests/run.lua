-- Runs tests/*_spec.lua. Each returns a list of { name, function(world, open) }, where `open`
-- starts an editor. An argument keeps only the tests whose file or name matches it.
package.path = "tests/?.lua;" .. package.path
vim.opt.runtimepath:prepend(".")

local Editor = require("support.editor")
local World = require("support.world")

local function say(format, ...)
  io.write(format:format(...), "\n")
  io.flush()
end

local clis = vim.tbl_filter(function(cli)
  return vim.uv.fs_stat("../../.tools/bin/" .. cli) ~= nil
end, { "claude", "codex" })
local world = World.new(clis)

--- Returns what went wrong, if anything did.
local function run(body)
  local editors, problems = {}, {}
  local passed, problem = xpcall(body, debug.traceback, world, function(options)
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

local ran, failed = 0, 0
for _, file in ipairs(vim.fn.glob("tests/*_spec.lua", true, true)) do
  for _, test in ipairs(dofile(file)) do
    local name = file:match("(%w+)_spec") .. ": " .. test[1]
    if name:find(arg[1] or "") then
      local began, problem = vim.uv.hrtime(), nil
      if test.needs and not vim.list_contains(clis, test.needs) then
        say("SKIPPED: %s is not installed; run make tools", test.needs)
        problem = vim.env.CI == "true" and "CI needs every tool" or nil
      else
        problem = run(test[2])
      end
      ran, failed = ran + 1, failed + (problem and 1 or 0)
      say(
        "%s %4.1fs %s%s",
        problem and "FAIL" or "ok  ",
        (vim.uv.hrtime() - began) / 1e9,
        name,
        problem and "\n" .. problem or ""
      )
    end
  end
end
world:close()
say("%d of %d Neovim tests passed", ran - failed, ran)
os.exit((failed > 0 or ran == 0) and 1 or 0)
