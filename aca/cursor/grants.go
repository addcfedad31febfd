package cursor

import (
	"agentd/internal/terminal/rows"
	"agentd/rpc"
)

var grants = rows.Grants{
	{Label: "Run (once) (y)", Grant: rpc.GrantOnce},
	{Label: "Proceed (y)", Grant: rpc.GrantOnce},
	{Label: "Delete (y)", Grant: rpc.GrantOnce},
	{Label: "Allow search (y)", Grant: rpc.GrantOnce},
	{Label: "Yes, build locally (b)", Grant: rpc.GrantOnce},
	{Label: "Run Everything*", Grant: rpc.GrantMode},
	{Label: "Add * to allowlist? (tab)", Grant: rpc.GrantAlways},
	{Label: "Trust this workspace", Grant: rpc.GrantAlways},
}
