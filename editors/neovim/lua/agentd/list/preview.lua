-- A float above the list, with the question or the last reply of the agent under the cursor.
local client = require("agentd.client")
local text = require("agentd.text")
local window = require("agentd.ui.window")

local M = {}

local MAX_HEIGHT = 10

local shown ---@type integer?
--- Names what the float shows or waits for, so that it is fetched once.
local wanted ---@type string?
--- The agent that it is about.
local about ---@type string?

function M.close()
  window.close(shown)
  shown, wanted = nil, nil
end

---@param list integer
---@param agent agentd.Agent
---@param title string
---@param body string
local function show(list, agent, title, body)
  window.close(shown)
  local room = math.min(vim.api.nvim_win_get_position(list)[1] - 3, MAX_HEIGHT)
  if body == "" or room < 1 then
    return
  end
  local buffer = window.scratch("agentd_preview")
  window.fill(buffer, text.lines(body))
  vim.bo[buffer].syntax = "markdown"
  require("agentd.links").bind(buffer, agent)
  local row, col = unpack(vim.api.nvim_win_get_position(list))
  shown = window.float(buffer, vim.api.nvim_win_get_width(list) - 2, room, {
    anchor = "SW",
    row = row,
    col = col,
    focusable = false,
    zindex = 40,
    title = window.title(text.line(title)),
  })
  vim.api.nvim_win_set_height(shown, math.min(vim.api.nvim_win_text_height(shown, {}).all, room))
end

--- Shows the preview of an agent over the window `list`.
---@param list integer
---@param agent agentd.Agent
function M.update(list, agent)
  local key = table.concat({
    agent.id,
    agent.name,
    agent.turn,
    agent.lastActivity or "",
    agent.question and agent.question.id .. (agent.question.detail or "") or "",
    vim.api.nvim_win_get_width(list),
    vim.api.nvim_win_get_position(list)[1],
  }, " ")
  if key == wanted then
    return
  elseif agent.id ~= about then
    M.close()
  end
  wanted, about = key, agent.id
  if agent.question then
    return show(list, agent, agent.name .. " asks", agent.question.text .. "\n" .. (agent.question.detail or ""))
  end
  client.request("agent/reply", { agent = agent.id }, function(err, reply)
    if key == wanted and vim.api.nvim_win_is_valid(list) then
      show(list, agent, "Last reply of " .. agent.name, err and "" or reply.text)
    end
  end)
end

---@param keys string Normal mode keys that scroll.
function M.scroll(keys)
  if shown and vim.api.nvim_win_is_valid(shown) then
    vim.api.nvim_win_call(shown, function()
      vim.cmd("normal! " .. vim.keycode(keys))
    end)
  end
end

return M
