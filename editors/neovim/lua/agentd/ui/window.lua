-- Scratch buffers, and the splits and floats that show them.
require("agentd.ui.highlights")
local text = require("agentd.text")
local typing = require("agentd.typing")

local M = {}

local namespace = vim.api.nvim_create_namespace("agentd")

--- A line is a list of texts, each with its highlight group. The texts must be safe to show.
---@alias agentd.Line [string, string?][]

--- Returns a read-only buffer that goes when its last window does.
---@param filetype? string
---@return integer
function M.scratch(filetype)
  local buffer = vim.api.nvim_create_buf(false, true)
  local options = vim.bo[buffer]
  options.bufhidden, options.modeline, options.undolevels = "wipe", false, -1
  options.filetype, options.modifiable = filetype or "", false
  return buffer
end

--- Lets the user write in a scratch buffer, which then outlasts its windows.
---@param buffer integer
function M.writable(buffer)
  local options = vim.bo[buffer]
  options.bufhidden, options.modifiable, options.undolevels = "hide", true, vim.go.undolevels
end

--- Replaces the text of a scratch buffer.
---@param buffer integer
---@param lines string[]
function M.fill(buffer, lines)
  local modifiable = vim.bo[buffer].modifiable
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
  vim.bo[buffer].modifiable = modifiable
end

--- Names a scratch buffer "agentd://NAME". No file has its text, so it keeps that through :edit.
---@param buffer integer
---@param name string
---@param redraw? fun() Called after :edit, which loses the highlights.
---@param refill? fun() Puts the text back after :edit. Without it, the lines are copied whenever the buffer is unloaded.
function M.name(buffer, name, redraw, refill)
  name = "agentd://" .. name
  for _, other in ipairs(vim.api.nvim_list_bufs()) do
    -- A restored session has empty buffers with our names.
    if vim.api.nvim_buf_get_name(other) == name then
      vim.api.nvim_buf_delete(other, { force = true })
    end
  end
  vim.api.nvim_buf_set_name(buffer, name)
  local lines, syntax
  vim.api.nvim_create_autocmd({ "BufUnload", "BufReadCmd" }, {
    buffer = buffer,
    callback = function(event)
      if event.event == "BufUnload" then
        lines, syntax = refill and {} or vim.api.nvim_buf_get_lines(buffer, 0, -1, false), vim.bo[buffer].syntax
        return
      elseif refill then
        refill()
      else
        M.fill(buffer, lines)
      end
      vim.bo[buffer].syntax = syntax
      if redraw then
        redraw()
      end
    end,
  })
end

---@param a agentd.Line
---@param b agentd.Line?
local function same(a, b)
  if not b or #a ~= #b then
    return false
  end
  for index, chunk in ipairs(a) do
    if chunk[1] ~= b[index][1] or chunk[2] ~= b[index][2] then
      return false
    end
  end
  return true
end

--- Writes highlighted lines to a scratch buffer: only the stretch that differs from `earlier`.
---@param buffer integer
---@param lines agentd.Line[]
---@param earlier? agentd.Line[]
function M.draw(buffer, lines, earlier)
  local first, last, earlier_last = 1, #lines, earlier and #earlier or -1
  while earlier and first <= last and same(lines[first], earlier[first]) do
    first = first + 1
  end
  while earlier and last >= first and earlier_last >= first and same(lines[last], earlier[earlier_last]) do
    last, earlier_last = last - 1, earlier_last - 1
  end
  if earlier and first > last and first > earlier_last then
    return
  end
  local texts, marks = {}, {}
  for row = first, last do
    local whole = ""
    for _, chunk in ipairs(lines[row]) do
      marks[#marks + 1] = chunk[2] and { row - 1, #whole, { end_col = #whole + #chunk[1], hl_group = chunk[2] } }
      whole = whole .. chunk[1]
    end
    table.insert(texts, whole)
  end
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_clear_namespace(buffer, namespace, first - 1, earlier_last)
  vim.api.nvim_buf_set_lines(buffer, first - 1, earlier_last, false, texts)
  vim.bo[buffer].modifiable = false
  for _, mark in ipairs(marks) do
    vim.api.nvim_buf_set_extmark(buffer, namespace, mark[1], mark[2], mark[3])
  end
end

--- Opens a split along one side of the editor, without entering it.
---@param buffer integer
---@param side "left"|"right"|"above"|"below"
---@param size integer
---@return integer window
function M.split(buffer, side, size)
  local extent = (side == "left" or side == "right") and "width" or "height"
  local window = vim.api.nvim_open_win(buffer, false, { split = side, win = -1, [extent] = math.max(size, 1) })
  local options = vim.wo[window][0]
  options["winfix" .. extent] = true
  options.number, options.relativenumber, options.list, options.spell = false, false, false, false
  options.signcolumn, options.foldcolumn, options.statuscolumn, options.colorcolumn = "no", "0", "", ""
  options.wrap, options.linebreak, options.foldenable = false, true, false
  return window
end

--- Returns the placement of a float: centred, and high enough to leave a panel in view.
---@param width integer
---@param height integer
---@return vim.api.keyset.win_config
function M.centred(width, height)
  width = math.max(math.min(width, vim.o.columns - 2), 1)
  height = math.max(math.min(height, vim.o.lines - 4), 1)
  local row, col = math.floor((vim.o.lines - height - 3) / 4), math.floor((vim.o.columns - width - 2) / 2)
  return { relative = "editor", width = width, height = height, row = row, col = col }
end

--- Returns a float's title, on the float's own background.
---@param words string
function M.title(words)
  return { { " " .. words .. " ", { "NormalFloat", "FloatTitle" } } }
end

--- Opens a float, without entering it. It is centred unless `more` says otherwise.
---@param buffer integer
---@param width integer
---@param height integer
---@param more vim.api.keyset.win_config
---@return integer window
function M.float(buffer, width, height, more)
  local look = { style = "minimal", border = vim.list_contains({ "", "none" }, vim.o.winborder) and "rounded" or nil }
  local window = vim.api.nvim_open_win(buffer, false, vim.tbl_extend("force", M.centred(width, height), look, more))
  local options = vim.wo[window][0]
  options.wrap, options.linebreak, options.breakindent, options.foldenable = true, true, true, false
  -- A file opened in here would stay, under the float's title.
  options.winbar, options.winfixbuf = "", true
  return window
end

--- Sets a window's bar: a title, and notes at the right. Two spaces part the notes. In a narrow
--- window those in the middle give way.
---@param window integer
---@param title string
---@param notes string
function M.bar(window, title, notes)
  local room, parts = vim.api.nvim_win_get_width(window) - text.width(title) - 3, vim.split(notes, "  ")
  while text.width(notes) > room and #parts > 2 do
    table.remove(parts, #parts - 1)
    notes = table.concat(parts, "  ")
  end
  local bar = "%#AgentdHeading# " .. text.status(title) .. " %<%*%=%#AgentdMuted#" .. text.status(notes) .. " "
  if vim.wo[window].winbar ~= bar then
    vim.wo[window][0].winbar = bar
  end
end

--- Closes a window if it is open. The last one is left with an empty buffer.
---@param window integer?
function M.close(window)
  if window and vim.api.nvim_win_is_valid(window) and not pcall(vim.api.nvim_win_close, window, true) then
    pcall(vim.api.nvim_win_set_buf, window, vim.api.nvim_create_buf(true, false))
  end
end

--- Closes a float, and if the cursor was in it, goes back to another window.
---@param window integer
---@param origin integer
function M.leave(window, origin)
  if vim.api.nvim_get_current_win() == window then
    vim.cmd.stopinsert()
    pcall(vim.api.nvim_set_current_win, origin)
  end
  M.close(window)
end

function M.close_current()
  vim.cmd.stopinsert()
  M.close(vim.api.nvim_get_current_win())
end

--- Returns a function that tells, once, whether no key has been typed since this call. A window
--- that opens after a wait may take the focus only then, or it would get keys meant for a file.
---@return fun(): boolean
function M.watch_keys()
  local undisturbed, listener = true, nil
  listener = vim.on_key(function(_, typed)
    if typed ~= "" then
      undisturbed = false
      vim.on_key(nil, listener)
    end
  end)
  return function()
    vim.on_key(nil, listener)
    return undisturbed and not typing.is_writing()
  end
end

return M
