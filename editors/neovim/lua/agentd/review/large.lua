-- Diff mode for a large file. Git has compared its sides already, and Neovim would take no key while it did so again.
local M = {}

--- The lines that stay unfolded on each side of a hunk, as diff mode has it by default.
local CONTEXT = 6

---@type agentd.Hunk[]
local known = {}

--- Is the 'diffexpr'. Neovim first tries it on two files of one short line.
function M.write_hunks()
  local lines = { "1c1" }
  if vim.fn.getfsize(vim.v.fname_new) > #"line2\n" then
    lines = { "--- old", "+++ new" }
    for _, hunk in ipairs(known) do
      table.insert(lines, ("@@ -%d,%d +%d,%d @@"):format(hunk.oldStart, hunk.oldLines, hunk.newStart, hunk.newLines))
    end
  end
  vim.fn.writefile(lines, vim.v.fname_out)
end

--- Folds what has not changed. With 'foldmethod' at "diff", Neovim would go through the hunks for each line.
---@param hunks agentd.Hunk[]
---@param which "old"|"new"
local function fold(hunks, which)
  local from = 1
  local function fold_through(last)
    if last > from then
      vim.cmd.fold({ range = { from, last } })
    end
  end
  for _, hunk in ipairs(hunks) do
    local count = hunk[which .. "Lines"]
    local first = hunk[which .. "Start"] + (count == 0 and 1 or 0)
    fold_through(first - CONTEXT - 1)
    from = first + count + CONTEXT
  end
  fold_through(vim.fn.line("$"))
end

---@param sides agentd.Sides
---@param hunks agentd.Hunk[]
function M.compare(sides, hunks)
  for _, which in ipairs({ "old", "new" }) do
    vim.api.nvim_win_call(sides[which].window, function()
      -- A window that is in diff mode by itself gets all the options, and has nothing to be compared with.
      vim.cmd("diffthis | setlocal foldmethod=manual nodiff | normal! zE")
      fold(hunks, which)
    end)
  end
  local diffexpr, fsync = vim.o.diffexpr, vim.o.fsync
  -- Neovim writes both sides to temporary files for a 'diffexpr', and would wait until they are on the disk.
  vim.o.fsync = false
  known, vim.o.diffexpr = hunks, "v:lua.require'agentd.review.large'.write_hunks()"
  pcall(vim.api.nvim_win_call, sides.new.window, function()
    vim.wo[sides.old.window][0].diff = true
    vim.cmd("setlocal diff | call diff_filler(1)")
  end)
  known, vim.o.diffexpr, vim.o.fsync = {}, diffexpr, fsync
end

return M
