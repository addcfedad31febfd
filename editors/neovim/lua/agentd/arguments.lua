-- Reads the arguments of :Agentd.
local M = {}

--- Each flag that a subcommand takes: true for a switch, or a function that lists likely values.
---@alias agentd.Flags table<string, true|fun(): string[]>

--- Takes the first word off a line. Quotes and backslashes keep spaces in it; nothing is expanded.
---@param line string
---@return string? word
---@return string rest
function M.word(line)
  line = line:match("^%s*(.*)")
  local word, quote, at = "", nil, 1
  while at <= #line do
    local char = line:sub(at, at)
    if char == "\\" and quote ~= "'" and at < #line then
      at = at + 1
      word = word .. line:sub(at, at)
    elseif char == quote then
      quote = nil
    elseif not quote and (char == '"' or char == "'") and line:find(char, at + 1, true) then
      quote = char
    elseif not quote and char:find("%s") then
      break
    else
      word = word .. char
    end
    at = at + 1
  end
  return line ~= "" and word or nil, line:match("^%s*(.*)", at)
end

---@param line string
---@return string[]
function M.words(line)
  local words = {}
  local word, rest = M.word(line)
  while word do
    table.insert(words, word)
    word, rest = M.word(rest)
  end
  return words
end

--- Takes leading flags off a line, up to "--", and adds them to `given`. Throws on a wrong one.
---@param line string
---@param known agentd.Flags
---@param given table<string, any>
---@return string rest
---@return boolean ended Whether "--" ended them.
function M.flags(line, known, given)
  while line:find("^%-%-") do
    local word, rest = M.word(line)
    ---@cast word string
    local name, equals, value = word:match("^%-%-([^=]*)(=?)(.*)")
    if word == "--" then
      return rest, true
    elseif not known[name] then
      error(("there is no flag --%s; put -- before a text that starts so"):format(name), 0)
    elseif known[name] == true and equals ~= "" then
      error(("--%s takes no value"):format(name), 0)
    elseif known[name] ~= true and equals == "" then
      value, rest = M.word(rest)
    end
    if known[name] ~= true and (value or "") == "" then
      error(("--%s needs a value"):format(name), 0)
    end
    given[name], line = known[name] == true or value, rest
  end
  return line, false
end

--- Returns the ways to write the flags, for completion.
---@param known agentd.Flags
---@param lead string
---@return string[]
function M.complete(known, lead)
  local name, candidates = lead:match("^%-%-([^=]*)="), {}
  local values = known[name]
  if type(values) == "function" then
    return vim.tbl_map(function(value)
      return ("--%s=%s"):format(name, value)
    end, values())
  end
  for flag, kind in vim.spairs(known) do
    table.insert(candidates, "--" .. flag .. (kind == true and "" or "="))
  end
  return candidates
end

return M
