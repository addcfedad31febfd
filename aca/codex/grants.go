package codex

import (
	"agentd/internal/rows"
	"agentd/rpc"
)

var grants = rows.Grants{
	{Label: "Yes, proceed (y)", Grant: rpc.GrantOnce},
	{Label: "Yes, just this once (y)", Grant: rpc.GrantOnce},
	{Label: "Yes, implement this plan", Grant: rpc.GrantOnce},
	{Label: "Yes, clear context and implement", Grant: rpc.GrantMode},
	{Label: "Yes, and don't ask again for commands that*", Grant: rpc.GrantAlways},
	{Label: "Yes, and allow this host in the future*", Grant: rpc.GrantAlways},
	{Label: "Trust and continue", Grant: rpc.GrantAlways},
	{Label: "Yes, and don't ask again for these files*", Grant: rpc.GrantSession},
	{Label: "Yes, and don't ask again for this command in this session*", Grant: rpc.GrantSession},
	{Label: "Yes, and allow these permissions for this session*", Grant: rpc.GrantSession},
	{Label: "Yes, and allow this host for this conversation*", Grant: rpc.GrantSession},
	{Label: "Yes, grant these permissions for this session*", Grant: rpc.GrantSession},
}
