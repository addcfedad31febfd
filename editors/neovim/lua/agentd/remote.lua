-- Read-only buffers for the files of agents on other machines. The daemon fetches them.
local client = require("agentd.client")
local content = require("agentd.content")
local text = require("agentd.text")

local M = {}

local PREFIX = "agentd://remote/"

local files = {} ---@type table<integer, {agent: string, path: string, fetched: agentd.Content?}>

--- Fills a buffer. That shifts its entries in the quickfix list, so they are put back. A jump to
--- one came before the text did, and is made again.
---@param buffer integer
---@param path string
---@param fetched agentd.Content
local function fill(buffer, path, fetched)
  local list = vim.fn.getqflist({ idx = 0, items = true })
  content.fill(buffer, path, fetched)
  local entry = list.items[list.idx]
  if entry then
    vim.fn.setqflist({}, "r", list)
  end
  if entry and entry.bufnr == buffer and vim.api.nvim_get_current_buf() == buffer then
    vim.fn.cursor(entry.lnum, 1)
  end
end

vim.api.nvim_create_autocmd("BufReadCmd", {
  pattern = PREFIX .. "*",
  callback = function(event)
    local buffer, file = event.buf, files[event.buf]
    local options = vim.bo[buffer]
    options.buftype, options.swapfile, options.modeline, options.modifiable = "nofile", false, false, false
    vim.b[buffer].agentd_remote = true
    if file and file.fetched then
      fill(buffer, file.path, file.fetched)
      file.fetched = nil
    elseif file then
      client.call("agent/file", { agent = file.agent, path = file.path }, function(fetched)
        if vim.api.nvim_buf_is_loaded(buffer) then
          fill(buffer, file.path, fetched)
        end
      end)
    end
  end,
})

--- Returns the buffer of a file. It is read when it is first shown, and again by :edit.
---@param agent agentd.Agent
---@param path string Absolute.
---@param fetched? agentd.Content The file, if the caller has it.
---@return integer
function M.buffer(agent, path, fetched)
  local buffer = vim.fn.bufadd(PREFIX .. text.line(agent.name .. path))
  if fetched and vim.api.nvim_buf_is_loaded(buffer) then
    fill(buffer, path, fetched)
    fetched = nil
  end
  files[buffer] = { agent = agent.id, path = path, fetched = fetched }
  return buffer
end

--- Opens the first of some paths that the agent has, or says why the first cannot be.
---@param agent agentd.Agent
---@param paths string[]
---@param found fun(buffer: integer)
---@param failure? string
function M.find(agent, paths, found, failure)
  if #paths == 0 then
    return require("agentd.say").error(failure or (agent.name .. " has no such file"))
  end
  client.request("agent/file", { agent = agent.id, path = paths[1] }, function(err, fetched)
    if err then
      return M.find(agent, vim.list_slice(paths, 2), found, failure or err.message)
    end
    found(M.buffer(agent, paths[1], fetched))
  end)
end

return M
