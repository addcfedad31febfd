-- Puts a file that the daemon has sent into a buffer.
local window = require("agentd.ui.window")

local M = {}

--- A larger file is not highlighted, as that could hold the editor up.
local MAX_SMALL = 1024 * 1024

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

--- Fills a buffer by way of a file, which Neovim reads five times as fast as Lua can cut a large text into lines.
---@param buffer integer
---@param whole string
---@param is_dos boolean
---@return boolean done It is false if the disk is full.
local function read_in(buffer, whole, is_dos)
  local path = vim.fn.tempname()
  local file = io.open(path, "wb")
  local is_whole = file ~= nil and file:write(whole) ~= nil
  is_whole = file ~= nil and file:close() ~= nil and is_whole
  if is_whole then
    window.fill(buffer, {})
    vim.api.nvim_buf_call(buffer, function()
      local read = "silent noautocmd keepalt read ++bin ++fileformat=%s %s"
      vim.bo.modifiable = true
      vim.cmd(read:format(is_dos and "dos" or "unix", vim.fn.fnameescape(path)))
      vim.api.nvim_buf_set_lines(buffer, 0, 1, false, {})
      vim.bo.modifiable = false
    end)
  end
  os.remove(path)
  return is_whole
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
  if content.size <= MAX_SMALL or not read_in(buffer, whole, is_dos == true) then
    window.fill(buffer, split(whole, is_dos and "\r\n" or "\n"))
  end
  -- Syntax only: a filetype would bring in plugins that take this for the file.
  vim.bo[buffer].syntax = content.size <= MAX_SMALL and vim.filetype.match({ filename = path, buf = buffer }) or ""
  return traits
end

return M
