-- A float in which a comment is written. It keeps its text until the daemon has it.
local keys = require("agentd.ui.keys")
local text = require("agentd.text")
local window = require("agentd.ui.window")

local M = {}

local WIDTH, HEIGHT = 58, 4

---@class agentd.Note
---@field key string Names what it is about, so that an unfinished text is found again.
---@field title string
---@field text? string What it starts with. With none, it opens in Insert mode.
---@field save fun(text: string, done: fun(result: any?))
---@field buffer? integer
---@field window? integer
---@field origin? integer
---@field busy? boolean

local unfinished = {} ---@type table<string, integer>

---@param note agentd.Note
local function text_of(note)
  return vim.trim(table.concat(vim.api.nvim_buf_get_lines(note.buffer, 0, -1, false), "\n"))
end

---@param note agentd.Note
local function close(note)
  window.leave(note.window, note.origin)
  if text_of(note) == (note.text or "") then
    vim.api.nvim_buf_delete(note.buffer, { force = true })
  end
end

---@param note agentd.Note
local function save(note)
  if note.busy then
    return
  end
  local written = text_of(note)
  note.busy = true
  vim.cmd.stopinsert()
  note.save(written, function(result)
    note.busy = false
    -- What was typed meanwhile has not been saved, so it stays.
    if result and vim.api.nvim_buf_is_valid(note.buffer) and text_of(note) == written then
      note.text = written
      close(note)
    end
  end)
end

---@type agentd.Action[]
M.actions = {
  {
    name = "done",
    keys = { "<C-s>", "<CR>" },
    also = "i",
    hint = true,
    desc = "Save the comment, or send",
    run = save,
  },
  { name = "close", keys = { "q" }, hint = true, desc = "Close, and keep the text for later", run = close },
}

--- Returns the screen row of a float that leaves the cursor's line in view.
---@return integer
local function row_near_cursor()
  local row = vim.fn.screenpos(0, vim.fn.line("."), 1).row
  return row + HEIGHT + 4 <= vim.o.lines and row or math.max(row - HEIGHT - 3, 0)
end

---@param note agentd.Note
function M.open(note)
  note.buffer, note.origin = unfinished[note.key], vim.api.nvim_get_current_win()
  if not (note.buffer and vim.api.nvim_buf_is_loaded(note.buffer)) then
    note.buffer = window.scratch("markdown")
    window.fill(note.buffer, text.split(note.text or ""))
    window.writable(note.buffer)
    window.name(note.buffer, note.buffer .. "/comment")
    unfinished[note.key] = note.buffer
  end
  vim.tbl_map(window.close, vim.fn.win_findbuf(note.buffer))
  keys.bind(note.buffer, "comment", M.actions, function()
    return note
  end)
  note.window = window.float(note.buffer, WIDTH, HEIGHT, {
    row = row_near_cursor(),
    col = math.max(math.min(vim.api.nvim_win_get_position(0)[2], vim.o.columns - WIDTH - 2), 0),
    title = window.title(text.line(note.title)),
    footer = { { " " .. keys.hints("comment", M.actions) .. " ", { "NormalFloat", "AgentdMuted" } } },
  })
  vim.api.nvim_set_current_win(note.window)
  if not note.text and text_of(note) == "" then
    vim.cmd.startinsert()
  end
end

return M
