-- Saves an editor's screen as HTML, dark and light, for make pictures.
local PAGE = [[<meta charset="utf-8"><style>
body { margin: 10px; background: %s; font: 15px/18px "DejaVu Sans Mono", monospace }
div { height: 18px; white-space: pre } span { display: inline-block; width: 9px }
</style>%s]]

local function colour(number)
  return number and ("#%06x"):format(number)
end

---@param normal table The colours of a cell that has none of its own.
local function cell(row, column, normal)
  local char, look = unpack(vim.api.nvim__inspect_cell(1, row, column))
  local ink, paper = colour(look.foreground or normal.fg), colour(look.background or normal.bg)
  if look.reverse then
    ink, paper = paper, ink
  end
  local style = ("color:%s;background:%s;font-weight:%s"):format(ink, paper, look.bold and "bold" or "normal")
  return ('<span style="%s">%s</span>'):format(style, (char:gsub("&", "&amp;"):gsub("<", "&lt;")))
end

return function(editor, name)
  if not vim.env.PICTURES then
    return
  end
  vim.o.termguicolors = true
  -- The first call resets the highlights.
  vim.api.nvim__inspect_cell(1, 0, 0)
  for _, background in ipairs({ "light", "dark" }) do
    editor:eval("vim.cmd(...)", "set termguicolors background=" .. background)
    vim.wait(1000)
    vim.cmd("redraw!")
    local rows, normal = {}, editor:eval("vim.api.nvim_get_hl(0, { name = 'Normal' })")
    for row = 1, vim.fn.winheight(0) do
      rows[row] = "<div>"
      for column = 0, vim.o.columns - 1 do
        rows[row] = rows[row] .. cell(row - 1, column, normal)
      end
    end
    local page = PAGE:format(colour(normal.bg), table.concat(rows, "</div>"))
    vim.fn.writefile(vim.split(page, "\n"), ("%s/%s-%s.html"):format(vim.env.PICTURES, name, background))
  end
end
