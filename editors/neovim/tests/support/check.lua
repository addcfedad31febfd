local M = {}

--- Bounds every wait. It is long because it matters only when a test fails.
M.PATIENCE = tonumber(vim.env.PATIENCE_MS) or 60000

function M.equal(got, want)
  if not vim.deep_equal(got, want) then
    error(("got %s\nwant %s"):format(vim.inspect(got), vim.inspect(want)), 2)
  end
end

--- Waits until `probe` returns something, and returns that.
function M.await(what, probe)
  local deadline = vim.uv.hrtime() + M.PATIENCE * 1e6
  repeat
    local found = probe()
    if found then
      return found
    end
    vim.wait(15)
  until vim.uv.hrtime() > deadline
  error("gave up waiting for " .. what, 2)
end

--- Waits until `probe` returns `want`.
function M.becomes(probe, want)
  local got
  local reached, problem = pcall(M.await, vim.inspect(want), function()
    got = probe()
    return vim.deep_equal(got, want)
  end)
  if not reached then
    error(("%s\ngot %s"):format(problem, vim.inspect(got)), 2)
  end
end

return M
