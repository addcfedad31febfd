-- Follows the rhythm of the keyboard, which tells a key that was meant from one in a run of text.
local say = require("agentd.say")

local M = {}

--- Keys with less than this many ms between them belong to one run.
M.PAUSE_MS = 600
--- The ms for which a question must have been in view, and no text typed, before a key can answer.
M.LOOK_MS = 400
--- Someone who typed a text this recently may only be looking for the next word.
local THOUGHT_MS = 2000
local BACKSPACE = vim.keycode("<BS>")

--- The time of the latest key that a text can hold, and whether no other kind of key has followed.
local text_at, in_text = -math.huge, false
--- Of the key that is being handled: the ms since that time, and whether it and the one before are text.
local gap, continues = math.huge, false
local dropping, has_dropped = false, false
--- Whether Neovim has yet to finish with the latest text. The time that it takes is no pause.
local is_busy = false

--- Is the clock of every guard on keys.
---@return number ms
function M.now()
  return vim.uv.hrtime() / 1e6
end

--- Reports whether a key is part of typing a text, in any script.
---@param key string
---@return boolean
function M.is_text(key)
  return key == BACKSPACE or key:find("^[ -~\r\n\t]$") ~= nil or key:find("^[\194-\244][\128-\191]+$") ~= nil
end

--- Reports whether the key that is being handled follows a pause, and is no part of a count or a macro.
---@return boolean
function M.follows_a_look()
  return gap >= M.LOOK_MS and vim.v.count == 0 and vim.fn.reg_executing() == ""
end

--- Reports whether the key that is being handled adds to a text, within so many ms.
---@param ms number
---@return boolean
function M.continues_text(ms)
  return continues and gap < ms
end

--- Reports whether the user is in the middle of writing something.
---@return boolean
function M.is_writing()
  return in_text and M.now() - text_at < THOUGHT_MS and vim.fn.mode(true):find("^[iRt]") ~= nil
end

--- Waits for the pause that ends a run, and reports whether it came before another key.
---@return boolean
function M.pauses()
  local function has_key()
    return vim.fn.getcharstr(1) ~= ""
  end
  -- Input wakes the wait, so it needs no interval. Ctrl+C ends it with another code.
  local _, code = vim.wait(M.PAUSE_MS, has_key, M.PAUSE_MS)
  return code == -1 and not has_key()
end

--- Drops the rest of the run that is being typed, since the focus has gone where it was not meant for.
function M.drop_run()
  dropping, has_dropped = in_text, false
end

--- Reports whether the key that is being handled belongs to a run that is dropped.
---@return boolean
function M.is_dropping()
  return dropping and M.now() - text_at < M.PAUSE_MS
end

--- Sees each key after it is timed, and returns true to drop it.
---@type (fun(key: string, typed: string): boolean?)?
M.filter = nil

local function finish()
  text_at, is_busy = M.now(), false
end

vim.on_key(function(key, typed)
  if typed ~= "" then
    local now, is_text = M.now(), M.is_text(typed)
    gap, continues = is_busy and 0 or now - text_at, in_text and is_text
    if is_text and not is_busy then
      is_busy = true
      vim.schedule(finish)
    end
    text_at, in_text = is_text and now or text_at, is_text
    dropping = dropping and M.continues_text(M.PAUSE_MS) and (key ~= ":" or vim.fn.mode() == "t")
  end
  if M.is_dropping() and typed ~= "" and not has_dropped then
    has_dropped = true
    vim.schedule(function()
      say.news("keys that ran on into this window were dropped", vim.log.levels.WARN)
    end)
  end
  -- A mapping cannot be dropped whole, so ours ask M.is_dropping and the others run.
  if (M.filter and M.filter(key, typed) or dropping) and key == typed and M.is_text(key) then
    return ""
  end
end)

return M
