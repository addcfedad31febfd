local check = require("support.check")

local function read(path)
  return table.concat(vim.fn.readfile(path), "\n")
end

return {
  {
    "loading requires no module and maps no key",
    function()
      local modules, maps = vim.tbl_count(package.loaded), #vim.api.nvim_get_keymap("")
      dofile("plugin/agentd.lua")
      check.equal({ vim.tbl_count(package.loaded), #vim.api.nvim_get_keymap("") }, { modules, maps })
      check.equal(vim.fn.exists(":Agentd"), 2)
    end,
  },
  {
    "setup() does not connect a Neovim that has no UI",
    function()
      local client, later = require("agentd.client"), false
      require("agentd").setup({ binary = "/nowhere/agentd" })
      -- Timers fire in order, so this one follows that of setup().
      vim.defer_fn(function()
        later = true
      end, 50)
      check.await("the timer", function()
        return later
      end)
      check.equal({ client.status, client.problem }, { "off" })
    end,
  },
  {
    "agentd install neovim gives a plugin with help and a health check, also through the lazy.nvim spec",
    function(world, open)
      local folder = world:run("install", "neovim").path
      world:write(folder .. "/lua/agentd/of_an_older_release.lua", "")
      world:run("install", "neovim")
      check.equal(vim.uv.fs_stat(folder .. "/lua/agentd/of_an_older_release.lua"), nil)
      local editor = open({ installed = true })
      editor:command("help agentd")
      editor:sees("agentd.txt")
      editor:command("checkhealth agentd")
      editor:sees("OK Daemon [^\n]*protocol 1")
      check.equal(editor:quit(), nil)

      -- As lazy.nvim loads a spec: no package path, `dir` on the runtime path, its plugin files, setup(opts).
      editor = open({ installed = true, args = { "--cmd", "set packpath=$VIMRUNTIME" } })
      check.equal(editor:eval("vim.fn.exists(':Agentd')"), 0)
      local spec = editor:eval(read("../../docs/neovim.md"):match("lazy%.nvim.-```lua\n(.-)\n```"))
      editor:eval("vim.opt.runtimepath:append(...)", spec.dir)
      editor:eval("vim.cmd.source(...)", spec.dir .. "/plugin/agentd.lua")
      editor:eval("require(...).setup(select(2, ...))", spec.name, spec.opts)
      editor:command("help agentd")
      editor:command("Agentd")
      editor:sees("agentd.txt.*No agents")
      check.equal(editor:quit(), nil)

      world:run("install", "neovim", "--undo")
      check.equal(vim.uv.fs_stat(folder), nil)
      world:write(folder .. "/mine", "")
      assert(world:spawn({ "install", "neovim" }):wait().stderr:find("left alone"))
      assert(vim.uv.fs_stat(folder .. "/mine"))
      vim.fn.delete(folder, "rf")
    end,
  },
  {
    "agents() is the protocol's list, with an event for each change, and completion follows it",
    function(world, open)
      local editor = open()
      editor:command("autocmd User AgentdChanged let g:seen = luaeval('require[[agentd]].agents()')")
      editor:knows(0)
      world:start("api", "web")
      world:prompt("web", "fail", "idle")
      editor:is_told("web failed")
      check.await("the two lists to agree", function()
        return vim.deep_equal(editor:eval("vim.g.seen"), world:run("list"))
      end)
      for line, want in pairs({
        ["Agentd re"] = { "redo", "remove", "rename", "resume", "review" },
        ["'<,'>Agentd send "] = { "api", "web" },
        ["Agentd send --file w"] = { "web" },
        ["Agentd send api "] = {},
        ["Agentd send api --d"] = { "--diagnostics" },
        ["Agentd compose --template=e"] = { "--template=explain" },
        ["Agentd answer "] = {},
      }) do
        editor:type("V<Esc>")
        check.equal({ line, editor:eval("vim.fn.getcompletion(..., 'cmdline')", line) }, { line, want })
      end
      editor:becomes("vim.fn.getcompletion('Agentd start cla', 'cmdline')", { "claude" })
      editor:command("Agentd")
      editor:command("colorscheme habamax")
      editor:becomes(
        "{ vim.g.colors_name, vim.api.nvim_get_hl(0, { name = 'AgentdFailed' }).link }",
        { "habamax", "DiagnosticError" }
      )
    end,
  },
  {
    "the help has every command, function, key and highlight group, and its tags are current",
    function()
      local help = read("doc/agentd.txt")
      local function mentions(pattern)
        assert(help:find(pattern), "the help lacks " .. pattern)
      end
      for name in pairs(require("agentd.commands").subcommands) do
        mentions("%*:Agentd%-" .. name .. "%*")
      end
      for name in pairs(require("agentd")) do
        mentions("%*agentd%." .. name .. "%(%)%*")
      end
      for group, link in pairs(require("agentd.ui.highlights").links) do
        mentions(group .. "%s+" .. link)
      end
      for _, actions in ipairs({
        require("agentd.list.actions"),
        require("agentd.question.actions"),
        require("agentd.queue").panel.actions,
        require("agentd.plans").panel.actions,
        require("agentd.compose").actions,
        require("agentd.terminal").actions,
        require("agentd.review.actions"),
        require("agentd.review.note").actions,
        require("agentd.log.actions"),
        require("agentd.ui.confirm").actions,
        require("agentd.land").actions,
      }) do
        for _, action in ipairs(actions) do
          local keys = action.label or table.concat(action.keys, " ")
          mentions(("%s +%s +%s"):format(vim.pesc(keys), action.name, vim.pesc(action.desc)))
        end
      end
      local copy = vim.fn.tempname()
      vim.fn.mkdir(copy)
      vim.uv.fs_copyfile("doc/agentd.txt", copy .. "/agentd.txt")
      vim.cmd.helptags(copy)
      assert(read("doc/tags") == read(copy .. "/tags"), "run :helptags doc")
    end,
  },
  {
    "a redraw that writes only what differs gives the same text and colours as a whole one",
    function()
      local window = require("agentd.ui.window")
      local function contents(buffer)
        local marks = vim.tbl_map(function(mark)
          return { mark[2], mark[3], mark[4].end_row, mark[4].end_col, mark[4].hl_group }
        end, vim.api.nvim_buf_get_extmarks(buffer, -1, 0, -1, { details = true }))
        return { vim.api.nvim_buf_get_lines(buffer, 0, -1, false), marks }
      end
      math.randomseed(1)
      local reused, earlier = window.scratch(), nil
      for _ = 1, 500 do
        local lines, fresh = {}, window.scratch()
        for row = 1, math.random(5) do
          lines[row] = { { ("x"):rep(math.random(2)), ({ "Title", "Comment" })[math.random(2)] }, { "!" } }
        end
        window.draw(reused, lines, earlier)
        window.draw(fresh, lines)
        check.equal(contents(reused), contents(fresh))
        earlier = lines
      end
    end,
  },
  {
    "times and widths are worked out right",
    function()
      local describe, text = require("agentd.describe"), require("agentd.text")
      for time, epoch in pairs({ ["2024-02-29T12:00:00.5Z"] = 1709208000, ["2000-12-31T23:59:59Z"] = 978307199 }) do
        local earliest = os.time()
        local now = describe.seconds_since(time) + epoch
        assert(earliest <= now and now <= os.time(), time)
      end
      check.equal(vim.tbl_map(describe.duration, { 0, 59, 60, 7199, 86400 }), { "0s", "59s", "1m", "1h", "1d" })
      check.equal(
        { text.fit("日本語です", 6), text.fit("abcdef", 6), text.fit("abcdefg", 6) },
        { "日本…", "abcdef", "abcde…" }
      )
      check.equal(text.lines("a\r\n\tb\0\194\155\226\128\174\n"), { "a", "    b���" })
    end,
  },
}
