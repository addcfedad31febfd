-- Agents that have another copy of the files than the editor.
local check = require("support.check")

--- Starts `main` in the work folder and `side` in a worktree, and returns the worktree's path.
local function two_checkouts(world, branch)
  world:write("src/x.lua", "local a = 1\r\nreturn a\r\n")
  world:git("add", "-A")
  world:git("commit", "--allow-empty", "-m1")
  local tree = world.home .. "/" .. branch
  world:git("worktree", "add", "-b", branch, tree)
  world:start("main", { "side", "--cwd", tree })
  return tree
end

local function sent(world, name)
  return vim.tbl_map(function(message)
    return message.text
  end, world:run("messages", name))
end

return {
  {
    "a path names the agent's copy, with line numbers only where that has the same text",
    function(world, open)
      local tree = two_checkouts(world, "paths")
      local editor = open({ args = { "src/x.lua" } })
      local want = {}
      local function sends(command, text)
        editor:command(command)
        table.insert(want, text)
        check.becomes(function()
          return sent(world, "side")
        end, want)
      end
      local quoted = "src/x.lua (as it is in my editor; your copy may differ)\n```lua\nreturn a\n```"
      sends("2Agentd send side", "src/x.lua:2\n```lua\nreturn a\n```")

      world:write(tree .. "/src/x.lua", "-- new\nlocal a = 1\nreturn a\n")
      sends("2Agentd send side", quoted)
      sends("2 | Agentd send side --line", quoted)
      editor:eval(
        [[vim.diagnostic.set(vim.api.nvim_create_namespace("lint"), 0, {{ lnum = 1, col = 0, message = "bad" }})]]
      )
      sends("Agentd send side --diagnostics", "src/x.lua: error: bad, at: return a")
      sends("execute 'vimgrep /return/ %' | Agentd send side --quickfix", "src/x.lua: return a")

      editor:type("ggO-- unsaved<Esc>")
      editor:command("3Agentd send main")
      check.becomes(function()
        return sent(world, "main")
      end, { quoted })
    end,
  },
  {
    "a worktree inside the main checkout, a submodule and a new file have their copies too",
    function(world)
      local checkout, tree = require("agentd.checkout"), world:path("trees/inner")
      world:git("commit", "--allow-empty", "-m1")
      world:git("worktree", "add", "--detach", tree)
      world:git("init", "module")
      local main, inner = { cwd = world.work }, { cwd = tree .. "/sub", checkout = tree }
      check.equal(checkout.copy_for(main, tree .. "/new/a"), world:path("new/a"))
      check.equal(checkout.copy_for(inner, world:path("module/a")), tree .. "/module/a")
      check.equal(checkout.copy_for(inner, world.home .. "/elsewhere"), world.home .. "/elsewhere")
      check.equal({ checkout.holds(main, tree .. "/a"), checkout.holds(inner, tree .. "/a") }, { false, true })
    end,
  },
  {
    "send . prefers the agent whose checkout holds the file, and gf opens the agent's copy",
    function(world, open)
      local tree = two_checkouts(world, "links")
      local editor = open({ args = { tree .. "/src/x.lua" } })
      editor:command("Agentd send main --file")
      editor:is_told("to main")
      editor:command("Agentd send . see src/x.lua:2.")
      world:received("side", { "see src/x.lua:2." })
      world:received("main", { "src/x.lua" })

      editor:command("edit src/x.lua | Agentd attach side")
      editor:sees("> see src/x.lua:2")
      -- The agent may still be drawing, so the name is found and used in one step.
      local function on_the_name(keys)
        editor:becomes(("vim.fn.search('src/x.lua:2') > 0 and vim.cmd.normal(%q) and true"):format(keys), true)
      end
      editor:command("")
      editor:eval("(function() vim.ui.open = function(path) vim.g.opened = path; return {} end end)()")
      on_the_name("gx")
      editor:becomes("vim.g.opened", tree .. "/src/x.lua")
      on_the_name("gf")
      editor:becomes("{ vim.fn.expand('%:p'), vim.fn.line('.') }", { tree .. "/src/x.lua", 2 })
    end,
  },
}
