package gemini

import (
	"agentd/internal/rows"
	"agentd/rpc"
)

var grants = rows.Grants{
	{Label: "Allow once", Grant: rpc.GrantOnce},
	{Label: "Yes, manually accept edits", Grant: rpc.GrantOnce},
	{Label: "Yes, automatically accept edits", Grant: rpc.GrantMode},
	{Label: "Allow * this session", Grant: rpc.GrantSession},
	{Label: "Allow * all future sessions", Grant: rpc.GrantAlways},
	{Label: "Trust folder*", Grant: rpc.GrantAlways},
	{Label: "Trust parent folder*", Grant: rpc.GrantAlways},
}
