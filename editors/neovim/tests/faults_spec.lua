local check = require("support.check")

return {
  {
    "after a daemon restart or crash the plugin catches up by itself",
    function(world, open)
      world:start("api")
      world:prompt("api", "hold gate; approve", "working")
      local editor = open()
      editor:command("Agentd")
      editor:sees("api +● working")
      world:run("daemon", "restart")
      world:start("web")
      editor:sees("\n web ")

      world:signal(world:run("daemon", "status").pid, "sigkill")
      world:write("gate", "")
      editor:command("Agentd send web once")
      editor:sees("api +%? waiting")
      -- It may have asked before the plugin was back, or after.
      check.await("the news", function()
        local told = table.concat(editor:eval("vim.g.told"))
        return told:find("api asks") or told:find("api needs you") or told:find("api waiting")
      end)
      world:wait("web", "idle")
      world:received("web", { "once" })
    end,
  },
  {
    "a daemon that does not reply blocks nothing",
    function(world, open)
      world:start("api")
      local editor = open()
      editor:knows(1)
      world:freeze(world:run("daemon", "status").pid, function()
        editor:type(":Agentd send api patience<CR>:Agentd<CR>q:Agentd queue<CR>qistill typing<Esc>")
        editor:sees("still typing")
      end)
      world:received("api", { "patience" })
    end,
  },
  {
    "the tests signal no process but their own",
    function(world)
      for _, pid in ipairs({ -1, 0, 1, vim.uv.os_getpid() }) do
        -- Signal 0 does nothing, should the check ever let one through.
        local _, problem = pcall(world.signal, world, pid, 0)
        check.equal({ pid, tostring(problem):match("refusing") }, { pid, "refusing" })
      end
    end,
  },
  {
    "a missing binary gives one message that says what to do",
    function(world, open)
      local editor = open({ env = { PATH = "/nowhere" } })
      editor:command("set statusline=%{%v:lua.require'agentd'.statusline()%}")
      editor:sees("agentd offline")
      check.equal(editor:eval("vim.g.told"), {})
      editor:command("Agentd")
      editor:sees("cannot find agentd")
      editor:command("checkhealth agentd")
      editor:sees("ERROR cannot find agentd")
      check.equal(editor:eval("vim.g.told"), { "agentd: cannot find agentd; put it on PATH, or set binary in setup()" })
      editor:eval("require('agentd').setup({ binary = ... })", world.agentd)
      editor:knows(0)
    end,
  },
  {
    "a daemon that cannot start is reported with its cause",
    function(world, open)
      world:write("file", "")
      local editor = open({ env = { AGENTD_HOME = world:path("file/home") } })
      editor:command("Agentd next")
      editor:is_told("cannot reach the daemon: .*not a directory")
    end,
  },
  {
    "an agent that exits with an error is announced",
    function(world, open)
      world:run("start", "--name", "api", "--", "sh", "-c", "read line; exit 3")
      local editor = open()
      editor:knows(1)
      world:run("keys", "api", "Enter")
      editor:is_told("api has exited: crashed with code 3")
    end,
  },
  {
    "the windows survive :edit and a restored session, and no file opens in a float",
    function(world, open)
      world:start("api")
      world:prompt("api", "approve", "waiting")
      local editor = open({ args = { "notes.txt" } })
      editor:knows(1)
      for _, command in ipairs({ "compose api precious", "list", "answer" }) do
        editor:command("Agentd " .. command)
        editor:command("let g:before = getline('$')[:4] | edit")
        check.equal(editor:eval("vim.fn.getline('$'):sub(1, 5)"), editor:eval("vim.g.before"))
      end
      check.equal(editor:eval("pcall(vim.cmd.edit, 'other.txt') or vim.bo.filetype"), "agentd_question")
      editor:type("q")
      editor:command("mksession")
      check.equal(editor:quit(), nil)

      editor = open({ args = { "-S" } })
      editor:command("Agentd")
      editor:sees("api +%? waiting")
    end,
  },
  {
    "hostile text stays text",
    function(world, open)
      local hostile = "%{execute('let g:ran=1')}%!\27]0;x\7\n\226\128\174"
      world:observe({ cwd = world.home .. "/" .. hostile, prompt = hostile, reply = "vim: set ft=evil:\r\n\27[2J\0end" })
      world:start("api")
      local editor = open({ plain = true })
      editor:command("set statusline=%{%v:lua.require'agentd'.statusline()%}")
      editor:knows(2)
      world:prompt("api", "approve %{execute('let g:ran=1')} " .. ("long "):rep(12), "waiting")
      editor:sees("api waiting.*agentd: api asks")
      editor:command("Agentd answer")
      editor:sees(vim.pesc("│ %{execute('let g:ran=1')} long"))
      editor:type("q:Agentd<CR>G")
      editor:sees(vim.pesc("~/%{execute('let g:ran=1')}%!"))
      editor:sees("│vim: set ft=evil: +│\n│[^\n]*end")

      -- The daemon cleans most names, so the worst is handed to the plugin directly.
      editor:eval(
        [[require("agentd.client").listener.notified("agent/didChange", {
          agent = vim.tbl_extend("force", require("agentd").agents()[1], { name = ... }),
        })]],
        "%=%!\n\27[0m"
      )
      editor:sees(vim.pesc("%=%! �[0m waiting"))
      editor:type("ggjjQ")
      editor:sees(vim.pesc("Queue of %=%! �[0m (0)"))
      check.equal(editor:eval("vim.g.ran"), vim.NIL)
    end,
  },
  {
    "bad input is refused with its cause",
    function(world, open)
      world:start("api")
      local editor = open({ setup = { terminal = { sise = 1 } } })
      editor:is_told("there is no option terminal.sise")
      for line, cause in pairs({
        ["frob"] = "there is no subcommand frob",
        ["stop nobody"] = 'there is no agent "nobody"',
        ["stop api now"] = "now is one argument too many",
        ["send api --fiel"] = "there is no flag %-%-fiel",
        ["send api --when"] = "%-%-when needs a value",
        ["send api --template=none"] = "there is no template none",
        ["send api --file"] = "this buffer is not a file",
        ["start --base=main"] = "need %-%-worktree",
        ["start no-such-program"] = "no%-such%-program",
        ["review api --turn=x"] = "takes the number of a turn",
        ["land api main"] = "main is one argument too many",
        ["answer"] = "no agent is asking anything",
      }) do
        editor:command("Agentd " .. line)
        editor:is_told(cause)
      end
      editor:eval("require('agentd').send({ agent = 'api', text = ('x'):rep(9 * 2 ^ 20) })")
      editor:is_told("may have 1 MiB")
      editor:eval("require('agentd').send({ agent = 'api', text = 'caf\\233 in Latin-1' })")
      editor:command("Agentd send api -- --file is text")
      world:received("api", { "caf� in Latin-1", "--file is text" })
    end,
  },
}
