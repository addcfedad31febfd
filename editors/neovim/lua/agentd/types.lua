---@meta
-- The types that the generated wire.lua leaves out.

---@class agentd.Error
---@field message string
---@field data? {reason: string}
