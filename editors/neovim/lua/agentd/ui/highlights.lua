local M = {}

--- Each highlight group, and the standard one that it is linked to.
M.links = {
  AgentdWaiting = "DiagnosticWarn",
  AgentdWorking = "DiagnosticInfo",
  AgentdDone = "DiagnosticOk",
  AgentdFailed = "DiagnosticError",
  AgentdIdle = "Comment",
  AgentdMuted = "Comment",
  AgentdName = "Identifier",
  AgentdHeading = "Title",
  AgentdBranch = "Constant",
  AgentdKey = "Special",
  AgentdAdded = "Added",
  AgentdModified = "Changed",
  AgentdRemoved = "Removed",
  AgentdComment = "NormalFloat",
  AgentdCommentBar = "DiagnosticWarn",
  AgentdPrompt = "Identifier",
}

-- A default link also outlasts :highlight clear, and so a change of colour scheme.
for group, link in pairs(M.links) do
  vim.cmd.highlight({ "default", "link", group, link })
end

return M
