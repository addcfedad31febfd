-- A float that shows what a step will do, and waits for a yes. As with an agent's question, the key
-- counts only if it stands alone, on a text that has been in view.
local keys = require("agentd.ui.keys")
local say = require("agentd.say")
local text = require("agentd.text")
local typing = require("agentd.typing")
local window = require("agentd.ui.window")

local M = {}

local WIDTH = 76

---@class agentd.Offer
---@field title string
---@field lines agentd.Line[]
---@field choices table<string, fun()> What each action does, by its name. Others are not offered.

---@class agentd.ShownOffer: agentd.Offer
---@field window integer
---@field origin integer
---@field since number

local current ---@type agentd.ShownOffer?

---@param offer agentd.ShownOffer
local function close(offer)
  if vim.api.nvim_get_current_win() == offer.window then
    -- The rest of a word could be keys of the window behind.
    typing.drop_run()
  end
  window.leave(offer.window, offer.origin)
end

---@param name string
---@return fun(offer: agentd.ShownOffer)
local function choose(name)
  return function(offer)
    if not (typing.now() - offer.since >= typing.LOOK_MS and typing.follows_a_look() and typing.pauses()) then
      return say.news("that key did not stand alone; pause, and press it again", vim.log.levels.WARN)
    elseif vim.api.nvim_win_is_valid(offer.window) then
      close(offer)
      offer.choices[name]()
    end
  end
end

---@type agentd.Action[]
M.actions = {
  { name = "yes", keys = { "y" }, hint = true, desc = "Do it", run = choose("yes") },
  { name = "tell", keys = { "t" }, desc = "Do it, and tell the agent", run = choose("tell") },
  { name = "fix", keys = { "f" }, desc = "Land, and let the agent mend what fails", run = choose("fix") },
  { name = "no", keys = { "n", "q", "<Esc>" }, hint = true, desc = "Leave it", run = close },
}

--- Returns the lines of some sentences.
---@param sentences string[]?
---@param group string?
---@return agentd.Line[]
function M.sentences(sentences, group)
  return vim.tbl_map(function(line)
    return { { " " .. line, group } }
  end, text.lines(table.concat(sentences or {}, "\n")))
end

---@param offer agentd.Offer
---@param focus boolean
function M.ask(offer, focus)
  if current then
    close(current)
  end
  local actions, lines = {}, vim.list_slice(offer.lines)
  for _, action in ipairs(M.actions) do
    actions[#actions + 1] = (offer.choices[action.name] or action.name == "no") and action or nil
    local key = offer.choices[action.name] and not action.hint and keys.all("confirm", { action })[1]
    if key then
      vim.list_extend(lines, { {}, { { " " .. key, "AgentdKey" }, { "  " .. action.desc, "AgentdMuted" } } })
    end
  end
  local buffer = window.scratch("agentd_confirm")
  window.draw(buffer, lines)
  window.name(buffer, "confirm")
  local shown = window.float(buffer, WIDTH, 1, { zindex = 60 })
  vim.wo[shown][0].breakindentopt = "list:-1"
  local height = vim.api.nvim_win_text_height(shown, {}).all
  local placement = window.centred(WIDTH, height)
  placement.title =
    window.title(text.line(offer.title) .. (height > placement.height and " (scroll for the rest)" or ""))
  placement.footer = { { " " .. keys.hints("confirm", actions) .. " ", { "NormalFloat", "AgentdMuted" } } }
  vim.api.nvim_win_set_config(shown, placement)
  local asked = vim.tbl_extend("error", offer, { window = shown, origin = vim.fn.win_getid(), since = typing.now() })
  current = asked
  keys.bind(buffer, "confirm", actions, function()
    return asked
  end)
  if focus then
    vim.cmd.stopinsert()
    vim.api.nvim_set_current_win(shown)
  end
end

return M
