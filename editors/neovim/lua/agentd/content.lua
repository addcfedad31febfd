-- Puts a file that the daemon has sent into a buffer.
local window = require("agentd.ui.window")

local M = {}

--- A larger file is not highlighted, as that could hold the editor up.
local MAX_HIGHLIGHTED = 1024 * 1024

--- Is vim.split for a text that ends its last line, at a fraction of the time for a large one.
---@param whole string
---@param ending string
---@return string[]
local function split(whole, ending)
  local lines, from = {}, 1
  while from <= #whole do
    local at = whole:find(ending, from, true) or #whole + 1
    lines[#lines + 1], from = whole:sub(from, at - 1), at + #ending
  end
  return lines
end

--- Fills a buffer, and returns what its lines do not show, such as "CRLF".
---@param buffer integer
---@param path string
---@param content agentd.Content
---@return string[] traits
function M.fill(buffer, path, content)
  if content.binary then
    window.fill(buffer, { ("(binary, %d bytes)"):format(content.size) })
    return {}
  end
  local whole, traits = content.text or "", {}
  if content.base64 then
    whole = vim.iconv(vim.base64.decode(content.base64), "latin1", "utf-8") or ""
    table.insert(traits, "not UTF-8")
  end
  local is_dos = whole:find("\r\n", 1, true) and not whole:find("[^\r]\n") and not vim.startswith(whole, "\n")
  traits[#traits + 1] = is_dos and "CRLF" or nil
  traits[#traits + 1] = whole ~= "" and not vim.endswith(whole, "\n") and "no last line end" or nil
  window.fill(buffer, split(whole, is_dos and "\r\n" or "\n"))
  -- Syntax only: a filetype would bring in plugins that take this for the file.
  vim.bo[buffer].syntax = content.size <= MAX_HIGHLIGHTED and vim.filetype.match({ filename = path, buf = buffer })
    or ""
  return traits
end

return M
