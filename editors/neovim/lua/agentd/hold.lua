-- Keeps a queued message from going in while a window shows the buffer in which it is edited.
local client = require("agentd.client")
local say = require("agentd.say")
local store = require("agentd.store")

local M = {}

---@class agentd.Edit
---@field buffer integer
---@field agent string An id.
---@field message? string The id of the message that is being edited, unless the buffer is for a new one.

--- Takes the hold, and gives the message with its whole text. One that is not queued needs none.
---@param message agentd.Message
---@param taken fun(whole: agentd.Message)
function M.take(message, taken)
  local holds = message.status ~= "failed" and message.status ~= "unconfirmed" and not store.outdated
  client.call(holds and "message/hold" or "message/get", { id = message.id }, taken)
end

---@param id string
function M.release(id)
  -- A hold ends with its connection.
  if client.status == "connected" and not store.outdated then
    client.request("message/release", { id = id }, function() end)
  end
end

--- Takes the hold again, after a hidden buffer or a lost connection has let it go.
---@param edit agentd.Edit
function M.renew(edit)
  local message = store.message(edit.message)
  local is_unsent = message and (message.status == "failed" or message.status == "unconfirmed")
  if not edit.message or is_unsent or store.outdated or #vim.fn.win_findbuf(edit.buffer) == 0 then
    return
  end
  client.request("message/hold", { id = edit.message }, function(err)
    if err and vim.tbl_get(err, "data", "reason") ~= "disconnected" then
      say.error(("it is too late to edit the message to %s; your text is kept"):format(store.name(edit.agent)))
    end
  end)
end

--- Makes the hold follow the buffer.
---@param edit agentd.Edit
function M.follow(edit)
  local buffer, held = edit.buffer, true
  local function update()
    local wanted = store.synced and #vim.fn.win_findbuf(buffer) > 0
    if wanted and not held then
      M.renew(edit)
    elseif held and not wanted and edit.message then
      M.release(edit.message)
    end
    held = wanted
    return not vim.api.nvim_buf_is_valid(buffer)
  end
  vim.api.nvim_create_autocmd({ "BufWinEnter", "BufWinLeave", "BufUnload" }, {
    buffer = buffer,
    callback = function()
      vim.schedule(update)
    end,
  })
  local connection = store.connections
  store.watch(function()
    -- The connection may have gone and come back within one batch of changes.
    held, connection = held and connection == store.connections, store.connections
    return update()
  end)
end

return M
