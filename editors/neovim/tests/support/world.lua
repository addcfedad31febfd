-- The sandbox of internal/testrig: a scratch HOME with its own daemon, as seen from a shell.
local check = require("support.check")

local World = {}
World.__index = World

--- Starts a sandbox in which these real CLIs are set up.
function World.new(clis)
  local output = ""
  local process = vim.system({ vim.env.SANDBOX, unpack(clis) }, {
    stdin = true,
    stdout = function(_, chunk)
      output = output .. (chunk or "")
    end,
  })
  check.await("the sandbox", function()
    return output:find("\n") or (process:is_closing() and error(process:wait().stderr))
  end)
  local world = setmetatable(vim.json.decode(output), World)
  world.process, world.sessions = process, 0
  return world
end

--- Removes the sandbox. It fails if a process is left.
function World:close()
  self.process:write(nil)
  local result = self.process:wait(2 * check.PATIENCE)
  assert(result.code == 0, result.stderr)
end

---@param pid integer
---@return string?
local function folder_of(pid)
  if vim.uv.os_uname().sysname ~= "Darwin" then
    return (vim.uv.fs_readlink(("/proc/%d/cwd"):format(pid)))
  end
  local fields = vim.system({ "/usr/sbin/lsof", "-a", "-p", tostring(pid), "-d", "cwd", "-Fn" }):wait().stdout
  return (fields or ""):match("\nn([^\n]+)")
end

--- Signals a process of this sandbox, and refuses any other. A pid that was looked up may be 0, -1
--- or 1 when the lookup went wrong, and those stand for whole groups of processes, or for init.
function World:signal(pid, signal)
  assert(type(pid) == "number" and pid > 1, "refusing to signal pid " .. tostring(pid))
  local folder = folder_of(pid) or ""
  local command = vim.system({ "ps", "-ww", "-o", "args=", "-p", tostring(pid) }):wait().stdout
  local ours = vim.startswith(folder .. "/", self.root .. "/") or vim.startswith(command, self.root .. "/")
  assert(ours, ("refusing to signal pid %d, which is no process of this test"):format(pid))
  assert(vim.uv.kill(pid, signal))
end

--- Runs `meanwhile` with a process stopped.
function World:freeze(pid, meanwhile)
  self:signal(pid, "sigstop")
  local passed, problem = pcall(meanwhile)
  self:signal(pid, "sigcont")
  assert(passed, problem)
end

--- Runs git in the work folder, which must succeed.
function World:git(...)
  local command = { "git", "-c", "user.name=T", "-c", "user.email=t@example.invalid", ... }
  local result = vim.system(command, { cwd = self.work, env = self.env, clear_env = true }):wait()
  assert(result.code == 0, result.stderr)
end

function World:spawn(args, env)
  env = vim.tbl_extend("force", self.env, env or {})
  return vim.system({ self.agentd, "--json", unpack(args) }, { cwd = self.work, env = env, clear_env = true })
end

--- Runs agentd, which must succeed, and returns what it printed.
function World:run(...)
  local result = self:spawn({ ... }):wait(check.PATIENCE)
  assert(result.code == 0, ("agentd %s exited %d: %s"):format(table.concat({ ... }, " "), result.code, result.stderr))
  return vim.json.decode(result.stdout)
end

function World:path(name)
  return vim.startswith(name, "/") and name or vim.fs.joinpath(self.work, name)
end

function World:write(name, text)
  vim.fn.mkdir(vim.fs.dirname(self:path(name)), "p")
  local file = assert(io.open(self:path(name), "w"))
  file:write(text)
  file:close()
end

function World:configure(toml)
  self:write(self.env.AGENTD_HOME .. "/config.toml", toml)
end

--- Starts practice agents, and waits until they are ready. A name may be { name, flags... }.
function World:start(...)
  local names = {}
  for _, given in ipairs({ ... }) do
    local args = type(given) == "table" and given or { given }
    local command = vim.list_extend({ "start", "--kind", "practice", "--name" }, args)
    table.insert(names, self:run(unpack(vim.list_extend(command, { "--", self.agentd, "practice" }))).name)
  end
  for _, name in ipairs(names) do
    self:wait(name, "ready")
  end
end

function World:wait(name, state)
  return self:run("wait", name, "--for", state)
end

--- Sends a prompt, and waits until the agent is in that state.
function World:prompt(name, text, state)
  self:run("send", name, text, "--wait")
  return self:wait(name, state)
end

--- Returns the texts of one type of entry in a practice agent's transcript, such as "prompt".
function World:entries(name, entry_type)
  local path, texts = vim.tbl_get(self:run("get", name), "transcript", "path"), {}
  for line in path and io.lines(path) or function() end do
    local whole, entry = pcall(vim.json.decode, line)
    if whole and entry.type == entry_type then
      table.insert(texts, entry.text)
    end
  end
  return texts
end

--- Waits until an agent has had exactly these prompts, or other entries.
function World:received(name, texts, entry_type)
  check.becomes(function()
    return self:entries(name, entry_type or "prompt")
  end, texts)
end

--- Waits until a field of an agent has a value.
function World:reaches(name, field, value)
  check.becomes(function()
    return self:run("get", name)[field]
  end, value)
end

--- Leaves the transcript of a session that ran outside agentd, and returns its id.
function World:observe(session)
  self.sessions = self.sessions + 1
  local id, time = ("%08x-0000-4000-8000-000000000000"):format(self.sessions), os.time() - (session.age or 0)
  local lines = vim.tbl_map(function(entry)
    return vim.json.encode({ type = entry[1], text = entry[2], at = os.date("!%Y-%m-%dT%H:%M:%SZ", time) }) .. "\n"
  end, {
    { "session", session.cwd or self.work },
    { "prompt", session.prompt or "hello" },
    { "reply", session.reply or "hi" },
    { "end", "completed" },
  })
  local path = ("%s/practice/%s.jsonl"):format(self.env.AGENTD_HOME, id)
  self:write(path, table.concat(lines))
  vim.uv.fs_utime(path, time, time)
  return id
end

--- Takes the sandbox back to no agents, no sessions and no files.
function World:reset()
  self:configure("")
  local removals = {}
  for _, agent in ipairs(self:run("list")) do
    if agent.managed and not agent.host then
      table.insert(removals, self:spawn({ "rm", agent.id }))
    end
  end
  for _, removal in ipairs(removals) do
    check.equal(removal:wait(check.PATIENCE).stderr, "")
  end
  for _, pattern in ipairs({
    self.env.AGENTD_HOME .. "/practice/*",
    self.home .. "/.claude/projects/*/*.jsonl",
    self.home .. "/.codex/sessions/**/*.jsonl",
    self.work .. "/*",
  }) do
    for _, path in ipairs(vim.fn.glob(pattern, true, true)) do
      vim.fn.delete(path, "rf")
    end
  end
  check.becomes(function()
    return self:run("list")
  end, {})
end

return World
