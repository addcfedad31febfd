-- Keys that were not meant as an answer.
local check = require("support.check")

--- Opens the question of api, and counts the answers that the plugin sends from then on.
local function ask(editor, command)
  editor:knows(1)
  editor:eval([[(function(client)
    local request = client.request
    vim.g.answers = 0
    client.request = function(method, ...)
      vim.g.answers = vim.g.answers + (method == "agent/answer" and 1 or 0)
      return request(method, ...)
    end
  end)(require("agentd.client"))]])
  editor:command(command or "Agentd answer api")
end

--- Lets whatever was typed take effect, and fails unless that many answers have been sent.
local function answered(editor, count, after)
  editor:pause()
  check.equal({ after, editor:eval("vim.g.answers") }, { after, count })
end

return {
  {
    "no prose answers an approval of Codex, and a digit alone does",
    needs = "codex",
    function(world, open)
      world:run("start", "--name", "api", "--", unpack(world.commands.codex))
      world:wait("api", "ready")
      local id = world:prompt("api", "[[approve touch ran]]", "waiting").question.id
      local editor = open()
      ask(editor)
      editor:sees("api asks.*touch ran.* 2 Yes")
      editor:pause()
      editor:write("iuse 2 spaces")
      answered(editor, 0)
      editor:is_told("no option here takes a text")
      editor:sees("Keys are off")
      editor:type("2")
      answered(editor, 0, "a digit while the keys are off")
      for _, prose in ipairs({ "2 spaces", "try yes\r" }) do
        editor:type("<Down>")
        editor:write(prose, 120)
        answered(editor, 0, prose)
      end
      check.equal({ world:run("get", "api").question.id, (vim.uv.fs_stat(world:path("ran"))) }, { id })
      editor:type("<Down>")
      editor:press("1")
      check.await("the command to run", function()
        return vim.uv.fs_stat(world:path("ran"))
      end)
    end,
  },
  {
    "no run of keys answers, whatever it starts with, and no paste, click, count or macro does",
    function(world, open)
      world:write("a.txt", "old\n")
      world:start("api")
      world:prompt("api", "edit a.txt", "waiting")
      local editor = open()
      ask(editor)
      editor:sees("d diff")
      editor:pause()
      for _, keys in ipairs({
        "1<CR>",
        "11",
        "1g",
        "да 1",
        "jjjj<CR>",
        "indent by 1<CR>1",
        "<Cmd>let @q = '1'<CR>@q",
        "<Cmd>nmap <lt>F2> @q<CR><F2>",
        "<LeftMouse><10,8><LeftRelease><10,8><2-LeftMouse><10,8><LeftRelease><10,8><Esc>",
        "do 1",
      }) do
        editor:type("<Down><Cmd>1<CR>" .. keys)
        answered(editor, 0, keys)
      end
      editor:sees("Proposed: a.txt.*Keys are off")
      editor:type("<Down>")
      editor:misses("Keys are off")
      vim.fn.chansend(editor.job, "\27[200~1\n\27[201~")
      editor:is_told("pasted text answers nothing")
      answered(editor, 0, "a paste")
      editor:type("<Down>")
      editor:press("1")
      world:received("api", { "Yes" }, "answer")
    end,
  },
  {
    "a question that opens under the fingers, or takes another's place, gets none of their keys",
    function(world, open)
      world:start("api")
      world:prompt("api", "approve one; approve two", "waiting")
      local editor = open({ args = { "notes.txt" } })
      ask(editor, "autocmd TextChangedI * ++once lua require('agentd').answer()")
      editor:write("ia1")
      editor:sees("api asks")
      editor:becomes("vim.fn.getline(1)", "a1")
      editor:type("<Esc>:Agentd answer<CR>1")
      answered(editor, 0, "a digit that came with the command")
      -- The repeat follows the next question at once, however busy the machine is.
      editor:eval([[vim.api.nvim_buf_attach(0, false, { on_lines = function(_, buffer)
        return vim.fn.match(vim.fn.getbufline(buffer, 1, "$"), "two") >= 0 and vim.api.nvim_input("1") > 0
      end })]])
      editor:press("1")
      editor:sees("│ two")
      answered(editor, 1, "a repeat")
      check.equal(world:run("get", "api").question.detail, "two")
    end,
  },
  {
    "a word that leaves the question or the list does not go on in the agent's terminal",
    function(world, open)
      world:start("api")
      local id = world:prompt("api", "approve", "waiting").question.id
      local editor = open()
      editor:go_to("api")
      -- The terminal takes longer to open than a pause lasts, as on a busy machine.
      editor:command("autocmd TermOpen * ++once lua _G.clock = _G.clock + 700")
      editor:write("try 1\r")
      editor:sees("> approve")
      editor:pause()
      editor:command("Agentd answer")
      editor:is_in("agentd_question")
      editor:write("quite 1\r")
      editor:pause()
      check.equal(vim.tbl_get(world:run("get", "api"), "question", "id"), id)
    end,
  },
  {
    "with the real clock, a digit that follows a pause answers",
    function(world, open)
      world:start("api")
      world:prompt("api", "approve", "waiting")
      local editor = open({ real_time = true })
      ask(editor)
      editor:sees("api asks")
      editor:eval("vim.defer_fn(function() vim.api.nvim_input('1') end, 1000) and true")
      world:received("api", { "Yes" }, "answer")
    end,
  },
  {
    "a key does not act on a row that has risen to where another was",
    function(world, open)
      world:start("meant", "risen")
      world:prompt("meant", "hold", "working")
      world:start("last")
      local editor = open()
      editor:go_to("last")
      editor:command(
        "autocmd User AgentdChanged if getline(3) =~ 'risen' && line('.') > 3 | call feedkeys('kkm', 't') | endif"
      )
      world:prompt("risen", "hello", "idle")
      editor:is_told("has just moved here")
      check.equal(world:run("get", "risen").unseen, true)
    end,
  },
  {
    "a repeated key does not act on the row that has moved under the cursor",
    function(world, open)
      world:start("api")
      world:prompt("api", "hold", "working")
      world:run("send", "api", "unwanted")
      world:run("send", "api", "precious")
      local editor = open()
      editor:command("Agentd queue")
      editor:sees("Queue %(2%)")
      -- The second key follows the redraw at once, however busy the machine is.
      editor:command("autocmd User AgentdChanged if line('$') == 2 | call feedkeys('x', 't') | endif")
      editor:press("x")
      editor:is_told("has just moved here")
      check.equal(world:run("get", "api").queued, 1)
    end,
  },
  {
    "a key that does the same to both rows is not refused when one takes the other's place",
    function(world, open)
      world:start("api")
      world:prompt("api", "hold", "working")
      local first = world:run("send", "api", "first")
      world:run("send", "api", "second")
      world:run("interrupt", "api")
      local editor = open()
      editor:command("Agentd queue")
      editor:sees("Queue %(2%).*held by paused")
      editor:command(
        "autocmd User AgentdChanged if line('$') == 2 && getline(2) =~ 'paused' | call feedkeys('c', 't') | endif"
      )
      world:run("cancel", first.id)
      world:received("api", { "hold", "second" })
    end,
  },
}
