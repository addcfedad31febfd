-- Keeps stray keys from answering. A key answers only if it stands alone between two pauses, on a
-- question that has been in view. A key that means nothing here locks the rest until a deliberate one.
local say = require("agentd.say")
local typing = require("agentd.typing")

--- The ms after an answer in which a key may be a repeat. A locked question needs such a pause too.
local REST_MS = 1000

---@param keys string
---@return table<string, true>
local function set_of(keys)
  local set = {}
  for key in keys:gmatch("%S+") do
    set[vim.keycode(key)] = true
  end
  return set
end

--- Neovim's own commands that are of use in a question or its diff.
local COMMANDS = set_of("h j k l G v V / : gg gj gk gt gT ]c [c za zo zc zR zM zt zz zb <CR>")
local PREFIXES = set_of("g z [ ]")
local WINDOW_COMMAND = vim.keycode("<C-w>")
--- No text holds these.
local UNLOCKING = set_of("<Up> <Down> <LeftMouse>")
local UNLOCKING_AFTER_REST = set_of("j k")

local answered_at = -math.huge

---@class agentd.Guard
---@field bound table<string, true> The keys of the question's actions.
---@field changed fun() Called when there is something else to show.
---@field locked? boolean
---@field ready_at number
---@field prefix? string The first key of a command that takes two.
local Guard = {}
Guard.__index = Guard

---@param bound string[]
---@param changed fun()
---@return agentd.Guard
function Guard.new(bound, changed)
  return setmetatable({ bound = set_of(table.concat(bound, " ")), changed = changed, ready_at = math.huge }, Guard)
end

--- Notes that an answer has just gone in.
function Guard.answered()
  answered_at = typing.now()
end

--- Notes that there is something new to read.
function Guard:shown()
  self.ready_at = math.max(typing.now() + typing.LOOK_MS, answered_at + REST_MS)
end

---@param why string
function Guard:lock(why)
  if not self.locked then
    self.locked = true
    vim.schedule(function()
      self.changed()
      say.news(why .. "; <Down> turns the keys on", vim.log.levels.WARN)
    end)
  end
end

--- Locks because of a key that means nothing here.
---@param key string
function Guard:stray(key)
  self:lock(vim.fn.keytrans(key) .. " is not a key of this question")
end

--- Reports whether the key that is being handled is part of the text that locked the question.
---@return boolean
function Guard:is_typed_over()
  return self.locked == true and typing.continues_text(REST_MS)
end

--- Sees each key that is pressed in the question, and returns true to drop it.
---@param key string What the key does, after mappings.
---@param typed string
---@return boolean drop
function Guard:filter(key, typed)
  local prefix = self.prefix
  self.prefix = nil
  if prefix then
    -- Neovim waits for this key, so it must have it.
    if prefix ~= WINDOW_COMMAND and typing.is_text(typed) and not COMMANDS[prefix .. key] then
      self:stray(prefix .. typed)
    end
    return false
  end
  if self.locked and (UNLOCKING[typed] or (UNLOCKING_AFTER_REST[typed] and not self:is_typed_over())) then
    self.locked = false
    vim.schedule(self.changed)
  end
  local known = self.bound[typed] or COMMANDS[typed] or COMMANDS[key] or PREFIXES[key]
  if typing.is_text(typed) and not known and not (key == "y" and vim.fn.mode() ~= "n") then
    self:stray(typed)
  end
  if self.locked and typing.is_text(key) then
    return key ~= ":" or self:is_typed_over()
  end
  self.prefix = (PREFIXES[key] or key == WINDOW_COMMAND) and key or nil
  return false
end

--- Reports whether the key that is being handled came from a person who had stopped to look.
---@return boolean
function Guard:follows_a_look()
  return typing.now() >= self.ready_at and typing.follows_a_look()
end

return Guard
