package opencode

import (
	"agentd/internal/rows"
	"agentd/rpc"
)

var grants = rows.Grants{
	{Label: "Allow once", Grant: rpc.GrantOnce},
	// OpenCode forgets its "always" when it is restarted. Confirm is that button's second step.
	{Label: "Allow always", Grant: rpc.GrantSession},
	{Label: "Confirm", Grant: rpc.GrantSession},
}
