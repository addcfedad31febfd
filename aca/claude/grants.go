package claude

import (
	"agentd/internal/rows"
	"agentd/rpc"
)

var grants = rows.Grants{
	{Label: "Yes", Grant: rpc.GrantOnce},
	{Label: "Yes, run it", Grant: rpc.GrantOnce},
	{Label: "Yes, manually approve edits", Grant: rpc.GrantOnce},
	{Label: "Yes, and switch to *", Grant: rpc.GrantMode},
	{Label: "Yes, and use auto mode*", Grant: rpc.GrantMode},
	{Label: "Yes, and bypass permissions*", Grant: rpc.GrantMode},
	{Label: "Yes, auto-accept edits*", Grant: rpc.GrantMode},
	{Label: "Yes, allow all edits *", Grant: rpc.GrantMode},
	{Label: "Yes, clear context*", Grant: rpc.GrantMode},
	{Label: "Yes, * this session", Grant: rpc.GrantSession},
	{Label: "Yes, and don't ask again*", Grant: rpc.GrantAlways},
	{Label: "Yes, and always allow *", Grant: rpc.GrantAlways},
	{Label: "Yes, * this project", Grant: rpc.GrantAlways},
	{Label: "Yes, I trust *", Grant: rpc.GrantAlways},
	{Label: "Yes, trust *", Grant: rpc.GrantAlways},
}
