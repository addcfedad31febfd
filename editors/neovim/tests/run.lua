-- Runs tests/*_spec.lua in several workers, since a test mostly waits. An argument keeps only the
-- tests whose file or name matches it.
local WORKERS = tonumber(vim.env.WORKERS) or 4

local claims = vim.fn.tempname()
vim.fn.mkdir(claims)

local function show(_, chunk)
  io.write(chunk or "")
  io.flush()
end

local workers, code = {}, 0
for number = 1, WORKERS do
  -- With -l, Neovim could not change the size of its screen.
  local command = { vim.v.progpath, "--clean", "-n", "--headless", "+luafile tests/worker.lua", "+cquit" }
  workers[number] = vim.system(command, { env = { CLAIMS = claims, ONLY = arg[1] }, stdout = show, stderr = show })
end
for _, worker in ipairs(workers) do
  local result = worker:wait()
  code = math.max(code, result.code, result.signal)
end
local ran, passed = #vim.fn.readdir(claims), #vim.fn.glob(claims .. "/*/passed", true, true)
io.write(("%d of %d Neovim tests passed\n"):format(passed, ran))
vim.fn.delete(claims, "rf")
os.exit((code > 0 or passed < ran or ran == 0) and 1 or 0)
