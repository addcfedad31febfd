-- The keys of the list of agents.
local Panel = require("agentd.ui.panel")
local api = require("agentd")
local lifecycle = require("agentd.lifecycle")
local page = require("agentd.list.page")
local say = require("agentd.say")
local terminal = require("agentd.terminal")

---@param verb string
---@param act fun(agent: agentd.Agent)
local function confirmed(verb, act)
  return function(agent)
    if say.confirm(("%s %s?"):format(verb, agent.name)) then
      act(agent)
    end
  end
end

---@param change fun(subject: any, index: integer)
local function redrawing(change)
  return function(subject, index)
    change(subject, index)
    require("agentd.list").panel:redraw()
  end
end

local function by_id(name)
  return function(agent)
    api[name](agent.id)
  end
end

---@param agent agentd.Agent
local function open(agent)
  require("agentd.next").visit(agent, true)
end

local function compose(agent)
  api.compose({ agent = agent.id })
end

local function start()
  api.start()
end

local function start_delegating()
  api.start({ delegate = true })
end

local function step_window(_, index)
  page.step_window(index == 1)
end

local function toggle_preview()
  local list = require("agentd.list")
  list.previews = not list.previews
end

local function scroll_preview(_, index)
  require("agentd.list.preview").scroll(index == 1 and "<C-d>" or "<C-u>")
end

---@type agentd.Action[]
return {
  { name = "open", keys = { "<CR>" }, hint = true, desc = "Answer its question, or else attach", run = open },
  { name = "attach", keys = { "t" }, desc = "Toggle its terminal", run = by_id("attach") },
  { name = "answer", keys = { "a" }, desc = "Answer its question", run = by_id("answer") },
  { name = "send", keys = { "s" }, hint = true, desc = "Write it a message", run = compose },
  { name = "log", keys = { "gl" }, desc = "Read its conversation", run = by_id("log") },
  { name = "review", keys = { "d" }, desc = "Review its changes", run = by_id("review") },
  { name = "undo", keys = { "u" }, desc = "Undo its latest turn", run = by_id("undo") },
  { name = "land", keys = { "gm" }, desc = "Land its work", run = by_id("land") },
  { name = "handoff", keys = { "gh" }, desc = "Hand its work to another CLI", run = by_id("handoff") },
  { name = "queue", keys = { "Q" }, desc = "Show its queue", run = by_id("queue") },
  { name = "continue", keys = { "c" }, careful = true, desc = "Let its paused queue go on", run = lifecycle.continue },
  { name = "seen", keys = { "m" }, careful = true, desc = "Mark it seen", run = terminal.mark_seen },
  { name = "interrupt", keys = { "i" }, careful = true, desc = "Interrupt its turn", run = lifecycle.interrupt },
  { name = "stop", keys = { "x" }, desc = "Stop it", run = confirmed("Stop", lifecycle.stop) },
  {
    name = "resume",
    keys = { "R" },
    careful = true,
    desc = "Resume it, or take an observed session over",
    run = lifecycle.resume,
  },
  { name = "rename", keys = { "r" }, desc = "Rename it", run = by_id("rename") },
  { name = "remove", keys = { "D" }, desc = "Stop it and forget it", run = confirmed("Remove", lifecycle.remove) },
  { name = "start", keys = { "o" }, always = true, hint = true, desc = "Start an agent", run = start },
  {
    name = "worktree",
    keys = { "W" },
    always = true,
    desc = "Start one in a worktree",
    run = lifecycle.start_in_worktree,
  },
  { name = "delegate", keys = { "A" }, always = true, desc = "Start one that may ask others", run = start_delegating },
  {
    name = "host",
    keys = { "O" },
    always = true,
    desc = "Start one on another machine",
    run = lifecycle.start_on_host,
  },
  {
    name = "filter",
    keys = { "f" },
    always = true,
    hint = true,
    desc = "Cycle the filter",
    run = redrawing(page.cycle_filter),
  },
  {
    name = "window",
    keys = { "+", "-" },
    always = true,
    desc = "Widen or narrow the time window",
    run = redrawing(step_window),
  },
  { name = "preview", keys = { "p" }, always = true, desc = "Toggle the preview", run = redrawing(toggle_preview) },
  { name = "scroll", keys = { "J", "K" }, desc = "Scroll the preview", run = scroll_preview },
  Panel.close,
}
