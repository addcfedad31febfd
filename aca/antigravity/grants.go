package antigravity

import (
	"agentd/internal/terminal/rows"
	"agentd/rpc"
)

var grants = rows.Grants{
	{Label: "Yes, run command", Grant: rpc.GrantOnce},
	{Label: "Yes, allow creation", Grant: rpc.GrantOnce},
	{Label: "Yes, accept this change", Grant: rpc.GrantOnce},
	{Label: "Yes, allow access", Grant: rpc.GrantOnce},
	{Label: "Approve", Grant: rpc.GrantOnce},
	{Label: "Yes, and always allow in this conversation*", Grant: rpc.GrantSession},
	{Label: "Yes, and always allow *(Persist to settings.json)", Grant: rpc.GrantAlways},
	{Label: "Yes, I trust this folder", Grant: rpc.GrantAlways},
}
