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

--- Commits all of the work folder.
function World:commit()
  self:git("config", "user.name", "T")
  self:git("config", "user.email", "t@example.invalid")
  self:git("add", "-A")
  self:git("commit", "--allow-empty", "-mStart")
end

--- Has a practice agent take a turn in which files change. `files` has their texts, or false to delete one.
function World:turn(name, files)
  local gate, folder = vim.fn.tempname(), self:run("get", name).cwd
  self:prompt(name, "hold " .. gate, "working")
  for path, text in pairs(files) do
    path = vim.fs.joinpath(folder, path)
    if text then
      self:write(path, text)
    else
      assert(os.remove(path))
    end
  end
  self:write(gate, "")
  self:wait(name, "idle")
  self:reaches(name, "ready", true)
end

function World:read(name)
  local file = io.open(self:path(name))
  local text = file and file:read("*a")
  return file and file:close() and text
end

--- Tells the model server which steps answer a prompt that has `match` in it.
function World:script(match, steps)
  local body, reply = vim.json.encode({ match = match, steps = steps }), ""
  local channel = vim.fn.sockconnect("tcp", self.model:match("//([^/]+)"), {
    on_data = function(_, lines)
      reply = reply .. lines[1]
    end,
  })
  vim.fn.chansend(channel, ("POST /control/on HTTP/1.0\r\nContent-Length: %d\r\n\r\n%s"):format(#body, body))
  check.await("the model server", function()
    return reply:find("^HTTP/1%.%d 2")
  end)
end

--- Runs `body` with a second sandbox, which is this one's host "lab".
function World:with_lab(body)
  local lab = World.new({})
  local passed, problem = xpcall(function()
    local prefix = { "env", "-i" }
    for name, value in pairs(lab.env) do
      table.insert(prefix, name .. "=" .. value)
    end
    self:configure("[hosts.lab]\ncommand = " .. vim.json.encode(prefix):gsub("\\/", "/"))
    check.await("the host", function()
      return self:spawn({ "list" }):wait().stderr == ""
    end)
    body(lab)
  end, debug.traceback)
  self:configure("")
  check.becomes(function()
    return self:run("list")
  end, {})
  lab:close()
  assert(passed, problem)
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

--- Leaves the transcript of a session that ran outside agentd, and returns its id. Its `prompt` and
--- `reply` may be functions of the turn's number.
function World:observe(session)
  self.sessions = self.sessions + 1
  local id, time = ("%08x-0000-4000-8000-000000000000"):format(self.sessions), os.time() - (session.age or 0)
  local lines, turns = {}, session.turns or 1
  local function add(turn, entry_type, text)
    text = type(text) == "function" and text(turn) or text
    local at = os.date("!%Y-%m-%dT%H:%M:%SZ", time - 2 * (turns - turn) - (entry_type == "prompt" and 1 or 0))
    table.insert(lines, vim.json.encode({ type = entry_type, text = text, at = at }) .. "\n")
  end
  add(1, "session", session.cwd or self.work)
  for turn = 1, turns do
    add(turn, "prompt", session.prompt or "hello")
    add(turn, "reply", session.reply or "hi")
    add(turn, "end", "completed")
  end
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
    self.work .. "/.agentd.toml",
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
