package practice

import (
	"agentd/internal/terminal/rows"
	"agentd/rpc"
)

var grants = rows.Grants{
	{Label: "Yes", Grant: rpc.GrantOnce},
}
