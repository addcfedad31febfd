-- The keys of the question float.
local say = require("agentd.say")
local text = require("agentd.text")

--- Asks for the text of an option. In a checkbox list that only ticks it.
---@param asking agentd.Asking
---@param number integer?
local function write(asking, number)
  local question = asking.question
  local option = question.options[number]
  vim.ui.input(
    { prompt = text.line(option and option.label or "Answer") .. ": ", default = asking.text },
    function(typed)
      if not typed or vim.trim(typed) == "" then
        return
      elseif asking.question.id ~= question.id then
        return say.error("that question is no longer open")
      end
      asking.text = typed
      if number and question.kind == "multi" then
        asking.ticked[number] = true
        return asking:redraw()
      end
      asking:answer({ number }, typed)
    end
  )
end

---@param asking agentd.Asking
---@param number integer?
local function choose(asking, number)
  local option = asking.question.options[number]
  if not number or not option then
    return
  elseif option.takes == "tick" or asking.ticked[number] then
    asking.ticked[number] = not asking.ticked[number] or nil
    asking:redraw()
  elseif option.takes == "text" then
    write(asking, number)
  else
    asking:answer({ number })
  end
end

---@param asking agentd.Asking
local function pick(asking, number)
  -- With ten or more, a digit may be the start of a longer number, so it decides nothing.
  if #asking.question.options < 10 then
    return choose(asking, number)
  end
  asking:go_to(number)
end

---@param asking agentd.Asking
local function tick(asking)
  if asking.question.kind == "multi" then
    local number = asking:under_cursor()
    local takes = number and asking.question.options[number].takes
    if takes == "tick" or takes == "text" then
      choose(asking, number)
    end
  end
end

---@param asking agentd.Asking
local function submit(asking)
  local options, number = asking.question.options, asking:under_cursor()
  local takes = number and options[number].takes
  if asking.question.kind ~= "multi" or takes == "choice" or takes == "chat" then
    return choose(asking, number)
  end
  local numbers, typed = vim.tbl_keys(asking.ticked), nil
  for _, ticked in ipairs(numbers) do
    typed = options[ticked].takes == "text" and asking.text or typed
  end
  if #numbers == 0 then
    return say.news("tick at least one box")
  end
  asking:answer(numbers, typed)
end

--- Takes the option under the cursor if it has room for a text, and otherwise the likeliest one.
---@param asking agentd.Asking
local function type_text(asking)
  local options, under_cursor = asking.question.options, asking:under_cursor()
  local best
  for number, option in ipairs(options) do
    if option.takes == "text" or option.note then
      if number == under_cursor then
        return write(asking, number)
      elseif option.takes == "text" or option.refuses then
        -- Never a yes: someone who starts typing has not agreed to anything.
        best = best or number
      end
    end
  end
  if best or #options == 0 then
    return write(asking, best)
  end
  say.news("put the cursor on an option that takes a text")
end

---@param asking agentd.Asking
local function show_diff(asking)
  if not asking.question.diff then
    return say.news("this question has no diff")
  end
  require("agentd.question.diff").open(asking.question.diff, function()
    pcall(vim.api.nvim_set_current_win, asking.window)
  end)
end

---@param asking agentd.Asking
local function close(asking)
  asking:close()
end

---@param asking agentd.Asking
local function attach(asking)
  asking:close()
  require("agentd.terminal").show(asking.agent, true)
end

local digits = vim.split("123456789", "")

---@type agentd.Action[]
return {
  { name = "pick", keys = digits, label = "1-9", desc = "Give that option, or tick it", run = pick },
  { name = "tick", keys = { "<Space>", "x" }, desc = "Tick the option under the cursor", run = tick },
  { name = "submit", keys = { "<CR>" }, desc = "Give the option under the cursor, or the ticks", run = submit },
  { name = "text", keys = { "i" }, desc = "Answer with a text, or refuse with a note", run = type_text },
  { name = "diff", keys = { "d" }, desc = "Show the edit in diff mode", run = show_diff },
  { name = "attach", keys = { "t" }, desc = "Go to the agent's terminal", run = attach },
  { name = "close", keys = { "q", "<Esc>" }, hint = true, desc = "Close, and answer later", run = close },
}
