-- What the question float shows.
local text = require("agentd.text")

local M = {}

--- What a yes allows beyond the question.
local GRANTS = { session = "for the whole session", always = "saved in its settings", mode = "changes its mode" }

--- Returns the colour of a numbered line with a sign in an edit's detail. The sign might be the start of the
--- line's own text, so the line must also be in that side of the edit.
---@param line string
---@param diff agentd.FileDiff[]?
---@return string?
local function change_colour(line, diff)
  local sign, code = line:match("^%s*%d+ ([+-])%s*(.*)")
  for _, file in ipairs(sign and diff or {}) do
    if (sign == "+" and file.after or file.before):find(code, 1, true) then
      return sign == "+" and "AgentdAdded" or "AgentdRemoved"
    end
  end
end

---@param asking agentd.Asking
---@param number integer
---@return agentd.Line
local function option_line(asking, number)
  local option = asking.question.options[number]
  local line = { { (" %d "):format(number), "AgentdKey" } }
  if asking.question.kind == "multi" and (option.takes == "tick" or option.takes == "text") then
    table.insert(line, asking.ticked[number] and { "[x] ", "AgentdDone" } or { "[ ] ", "AgentdMuted" })
  end
  table.insert(line, { text.line(option.label) })
  if GRANTS[option.grants] then
    table.insert(line, { (" (%s)"):format(GRANTS[option.grants]), "AgentdWaiting" })
  end
  if asking.written == number and (asking.ticked[number] or asking.question.kind ~= "multi") then
    table.insert(line, { ": " .. text.line(asking.text), "AgentdName" })
  elseif option.takes == "text" then
    table.insert(line, { " (needs a text)", "AgentdMuted" })
  elseif option.note then
    table.insert(line, { " (may have a text)", "AgentdMuted" })
  end
  return line
end

--- Returns the lines, and the number of the option that each row belongs to.
---@param asking agentd.Asking
---@return agentd.Line[] lines
---@return table<integer, integer> options
function M.render(asking)
  local question, lines, options = asking.question, {}, {}
  local function paragraph(words, margin, group)
    if words and words ~= "" and #lines > 0 then
      table.insert(lines, {})
    end
    for _, line in ipairs(text.lines(words)) do
      table.insert(lines, { { margin, "AgentdMuted" }, { line, group or change_colour(line, question.diff) } })
    end
  end
  paragraph(question.text, " ", "AgentdHeading")
  -- The bar keeps a line of the detail from passing for an option.
  paragraph(question.detail, " │ ")
  paragraph(
    question.cut and "The agent's screen does not show all of it. Attach to see the rest." or nil,
    " ",
    "AgentdWaiting"
  )
  paragraph(
    question.heldBy and "A draft in the agent's input box hides this. Send or clear it first." or nil,
    " ",
    "AgentdWaiting"
  )
  paragraph(asking.written == 0 and asking.text or nil, " Answer: ", "AgentdName")
  table.insert(lines, {})
  for number, option in ipairs(question.options) do
    table.insert(lines, option_line(asking, number))
    options[#lines] = number
    for _, line in ipairs(text.lines(option.description)) do
      table.insert(lines, { { "     " .. line, "AgentdMuted" } })
      options[#lines] = number
    end
  end
  return lines, options
end

return M
