package practice

import (
	"agentd/internal/rows"
	"agentd/rpc"
)

var grants = rows.Grants{
	{Label: "Yes", Grant: rpc.GrantOnce},
}
