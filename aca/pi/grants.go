package pi

import (
	"agentd/internal/rows"
	"agentd/rpc"
)

var grants = rows.Grants{
	{Label: "Yes", Grant: rpc.GrantOnce},
	{Label: "Trust (this session only)", Grant: rpc.GrantSession},
	{Label: "Trust", Grant: rpc.GrantAlways},
	{Label: "Trust parent folder*", Grant: rpc.GrantAlways},
}
