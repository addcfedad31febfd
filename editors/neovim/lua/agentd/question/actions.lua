-- The keys of the question float.
local say = require("agentd.say")
local text = require("agentd.text")
local typing = require("agentd.typing")

--- Asks for the text of an option. In a checkbox list that only ticks it. A text that ran on from
--- the key may be prose that happens to start so, and is shown with its option until another key gives it.
---@param asking agentd.Asking
---@param number integer?
local function write(asking, number)
  local question = asking.question
  local option = question.options[number]
  local meant = asking.guard:follows_a_look() and typing.pauses()
  say.input({ prompt = text.line(option and option.label or "Answer") .. ": ", default = asking.text }, function(typed)
    if vim.trim(typed) == "" then
      return
    elseif asking.question.id ~= question.id or not asking:is_open() then
      return say.error("that question is no longer open, and did not get: " .. typed)
    end
    asking.text, asking.written = typed, number or 0
    if number and question.kind == "multi" then
      asking.ticked[number] = true
    elseif meant then
      return asking:answer({ number }, typed)
    end
    asking:redraw()
    if number and question.kind ~= "multi" then
      asking:go_to(number)
    end
  end)
end

--- Answers, if the key turns out to stand alone.
---@param asking agentd.Asking
---@param numbers integer[]
---@param typed? string
local function give(asking, numbers, typed)
  if vim.fn.bufwinid(asking.buffer) == -1 then
    return say.news("the question is not in view; close the diff to answer it", vim.log.levels.WARN)
  elseif not asking.guard:follows_a_look() then
    return say.news("that key came too soon to answer; pause, and press it again", vim.log.levels.WARN)
  elseif asking:stands_alone("answering " .. table.concat(numbers, " ")) then
    asking:answer(numbers, typed)
  end
end

---@param asking agentd.Asking
---@param number integer
local function choose(asking, number)
  local option = asking.question.options[number]
  if option.takes == "tick" or asking.ticked[number] then
    asking.ticked[number] = not asking.ticked[number] or nil
    asking:redraw()
  elseif asking.written == number and asking.question.kind ~= "multi" then
    give(asking, { number }, asking.text)
  elseif option.takes == "text" then
    write(asking, number)
  else
    give(asking, { number })
  end
end

---@param asking agentd.Asking
---@param number integer
local function pick(asking, number)
  if not asking.question.options[number] then
    asking.guard:lock("there is no option " .. number)
  elseif #asking.question.options < 10 then
    choose(asking, number)
  else
    -- With ten or more, a digit may be the start of a longer number, so it decides nothing.
    asking:go_to(number)
  end
end

---@param asking agentd.Asking
local function tick(asking)
  local number = asking.question.kind == "multi" and asking:under_cursor()
  local takes = number and asking.question.options[number].takes
  if number and (takes == "tick" or takes == "text") then
    return choose(asking, number)
  end
  asking.guard:lock("there is no box to tick here")
end

---@param asking agentd.Asking
local function submit(asking)
  local options, number = asking.question.options, asking:under_cursor()
  local takes = number and options[number].takes
  if asking.written == 0 then
    return give(asking, {}, asking.text)
  elseif number and (asking.question.kind ~= "multi" or takes == "choice" or takes == "chat") then
    return choose(asking, number)
  elseif asking.question.kind ~= "multi" then
    return
  end
  local numbers, typed = vim.fn.sort(vim.tbl_keys(asking.ticked), "n"), nil
  for _, ticked in ipairs(numbers) do
    typed = options[ticked].takes == "text" and asking.text or typed
  end
  if #numbers == 0 then
    return say.news("tick at least one box")
  end
  give(asking, numbers, typed)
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
  asking.guard:lock("no option here takes a text")
end

---@param asking agentd.Asking
local function show_diff(asking)
  if not asking.question.diff then
    return asking.guard:lock("this question has no diff")
  end
  require("agentd.question.diff").open(asking)
end

---@param asking agentd.Asking
local function close(asking)
  asking:close()
end

---@param asking agentd.Asking
local function attach(asking)
  -- In the terminal, the rest of a word that starts with this key would answer.
  if asking:stands_alone("attaching") then
    asking:close()
    require("agentd.terminal").show(asking.agent, true)
  end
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
