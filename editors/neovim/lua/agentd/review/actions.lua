-- The keys of a review. They are the same in its list and in both sides.
local changes = require("agentd.changes")
local client = require("agentd.client")
local note = require("agentd.review.note")
local page = require("agentd.review.page")
local say = require("agentd.say")
local send = require("agentd.send")
local store = require("agentd.store")
local text = require("agentd.text")
local window = require("agentd.ui.window")

---@param review agentd.OpenReview
---@param row agentd.ReviewRow
local function open(review, row)
  if not row.file or review.sides:current() then
    return
  end
  local comment, sides = row.comment, review.sides
  local side = comment and comment.old and sides.old or sides.new
  vim.api.nvim_set_current_win(side.window)
  review:show(row.file, function()
    if comment then
      sides:go_to(side, (require("agentd.review.comments").place(side, comment)))
    end
  end)
end

---@param review agentd.OpenReview
---@param index integer 1 for the next file, and 2 for the one before.
local function step(review, _, index)
  local files = review.diff and review.diff.files or {}
  for place, file in ipairs(files) do
    if file == review.sides.wanted then
      return review:show(files[(place - 1 + (index == 1 and 1 or -1)) % #files + 1])
    end
  end
end

---@param review agentd.OpenReview
---@param comment agentd.Comment
local function edit(review, comment)
  note.open({
    key = ("%s %d"):format(review.agent, comment.id),
    title = ("Comment on %s:%s"):format(comment.path, page.span(comment.line, comment.endLine)),
    text = comment.text,
    save = function(written, done)
      send.request("review/edit", { agent = review.agent, comment = comment.id, text = written }, done)
    end,
  })
end

---@param review agentd.OpenReview
---@param row agentd.ReviewRow
local function comment(review, row)
  local side, is_range = review.sides:current(), vim.fn.mode() ~= "n"
  local first, last = math.min(vim.fn.line("v"), vim.fn.line(".")), math.max(vim.fn.line("v"), vim.fn.line("."))
  if is_range then
    vim.cmd("normal! " .. vim.keycode("<Esc>"))
  elseif row.comment then
    return edit(review, row.comment)
  end
  if not (side and side.is_text) then
    return say.news("a comment goes on lines of a file; <CR> in the list goes there")
  end
  local params =
    { agent = review.agent, path = row.file.path, line = first, endLine = last, old = side == review.sides.old }
  params.code = table.concat(vim.api.nvim_buf_get_lines(side.buffer, first - 1, last, false), "\n")
  local place = ("%s:%s%s"):format(params.path, page.span(first, last), params.old and " (before)" or "")
  note.open({
    key = review.agent .. " " .. place,
    title = "Comment on " .. place,
    save = function(written, done)
      send.request("review/comment", vim.tbl_extend("error", params, { text = written }), done)
    end,
  })
end

---@param review agentd.OpenReview
---@param row agentd.ReviewRow
local function delete(review, row)
  if not row.comment then
    say.news("there is no comment here")
  elseif say.confirm(('Delete the comment "%s"?'):format(text.fit(text.line(row.comment.text), 40))) then
    client.call("review/delete", { agent = review.agent, comment = row.comment.id })
  end
end

---@param review agentd.OpenReview
---@return string? counted Such as "2 comments".
local function count_comments(review)
  local count = #review:comments()
  return count > 0 and changes.plural(count, "comment") or say.news("there are no comments; c on a line makes one")
end

---@param review agentd.OpenReview
local function discard(review)
  local counted = count_comments(review)
  if counted and say.confirm(("Discard %s?"):format(counted)) then
    client.call("review/discard", { agent = review.agent })
  end
end

---@param review agentd.OpenReview
local function submit(review)
  local counted, name = count_comments(review), store.name(review.agent)
  if not counted then
    return
  end
  local through = review.diff and review.diff.through
  note.open({
    key = review.agent,
    title = ("Send %s to %s, with any words here"):format(counted, name),
    text = "",
    save = function(written, done)
      send.request("review/send", { agent = review.agent, text = written, through = through }, function(message)
        done(message)
        if message then
          say.news(("the review is %s %s"):format(message.heldBy and "queued for" or "on its way to", name))
          review:load({})
        end
      end)
    end,
  })
end

---@param review agentd.OpenReview
local function accept(review)
  local through, name = review.diff and review.diff.through, store.name(review.agent)
  if not through then
    say.news("there is no turn here to accept")
  elseif say.confirm(("Mark the work of %s as reviewed, up to turn %d?"):format(name, through)) then
    client.call("review/accept", { agent = review.agent, through = through }, function()
      say.news(("accepted the work of %s"):format(name))
      review:load({})
    end)
  end
end

--- Lets the user pick what the review shows.
---@param review agentd.OpenReview
local function choose_scope(review)
  local undisturbed = window.watch_keys()
  client.request("agent/turns", { agent = review.agent }, function(_, result)
    local scopes, labels = { {}, { all = true }, { branch = true } }, {}
    for turn in vim.iter(result and result.turns or {}):rev() do
      if changes.counts(turn.changes) ~= "" then
        table.insert(scopes, { turn = turn.number })
        labels[turn.number] = ("  %s%s  %s"):format(
          changes.counts(turn.changes),
          turn.undone and " (undone)" or "",
          turn.prompt or ""
        )
      end
    end
    local function label(scope)
      return text.fit(text.line(page.scope(scope) .. (labels[scope.turn] or "")), vim.o.columns - 6)
    end
    if undisturbed() then
      say.select(scopes, { prompt = "Show:", format_item = label }, function(scope)
        review:load(scope)
      end)
    end
  end)
end

--- Wraps an action that needs the agent, which may have gone.
---@param act fun(agent: agentd.Agent, review: agentd.OpenReview, row: agentd.ReviewRow)
local function with_agent(act)
  return function(review, row)
    require("agentd.target").resolve(review.agent, require("agentd.target").needs.managed, "", function(agent)
      act(agent, review, row)
    end)
  end
end

local undo = with_agent(function(agent, review)
  require("agentd.undo").undo(agent, { turn = review.scope.turn })
end)

local undo_file = with_agent(function(agent, review, row)
  if row.file then
    require("agentd.undo").undo(agent, { turn = review.scope.turn, paths = { row.file.path, row.file.oldPath } })
  end
end)

local quickfix = with_agent(function(agent, review)
  if review.diff then
    review:step_out()
    require("agentd.review.quickfix").fill(agent, review.diff, page.scope(review.scope), true)
  end
end)

local open_file = with_agent(function(agent, review, row)
  if row.file then
    local side, line = review.sides:current(), vim.fn.line(".")
    line = side == review.sides.old and require("agentd.review.comments").opposite(row.file.hunks or {}, line, "old")
      or line
    review:step_out()
    require("agentd.links").open(agent, { vim.fs.joinpath(review.diff.root, row.file.path) }, "edit", side and line)
  end
end)

---@param name string
local function by_id(name)
  return function(review)
    require("agentd")[name](review.agent)
  end
end

local function refresh(review)
  review:load(review.scope)
end

local function close(review)
  review:close()
end

local actions = {
  { name = "open", keys = { "<CR>" }, desc = "Go to the file or comment in the list", run = open },
  { name = "next", keys = { "<Tab>", "<S-Tab>" }, desc = "Show the next file, or the one before", run = step },
  {
    name = "comment",
    keys = { "c" },
    also = "x",
    hint = true,
    desc = "Comment on lines, or edit a comment",
    run = comment,
  },
  { name = "delete", keys = { "x" }, desc = "Delete the comment", run = delete },
  { name = "discard", keys = { "X" }, desc = "Discard all comments", run = discard },
  { name = "send", keys = { "S" }, hint = true, desc = "Send the comments as one message", run = submit },
  { name = "accept", keys = { "A" }, hint = true, desc = "Mark what is shown as reviewed", run = accept },
  { name = "undo", keys = { "u" }, hint = true, desc = "Undo this turn, or else the latest", run = undo },
  { name = "undo_file", keys = { "U" }, desc = "The same, for this file only", run = undo_file },
  { name = "redo", keys = { "<C-r>" }, desc = "Take the latest undo back", run = by_id("redo") },
  { name = "land", keys = { "gm" }, hint = true, desc = "Land the agent's work", run = by_id("land") },
  { name = "scope", keys = { "o" }, desc = "Show a turn, all turns or the branch", run = choose_scope },
  { name = "refresh", keys = { "R" }, desc = "Show newer changes", run = refresh },
  { name = "file", keys = { "gf" }, desc = "Open the agent's file at this line", run = open_file },
  { name = "quickfix", keys = { "Q" }, desc = "Put the hunks in the quickfix list", run = quickfix },
  { name = "log", keys = { "gl" }, desc = "Read the conversation", run = by_id("log") },
  { name = "close", keys = { "q" }, desc = "Close; the comments stay", run = close },
}

-- Each gets the review, and then the row that the key is about, which may be empty.
---@type agentd.Action[]
return vim.tbl_map(function(action)
  return vim.tbl_extend("force", action, {
    always = true,
    run = function(row, index)
      action.run(require("agentd.review").current, row or {}, index)
    end,
  })
end, actions)
