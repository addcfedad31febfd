package daemon

import (
	"path/filepath"

	"agentd/internal/system/platform"
	"agentd/rpc"
)

func (d *daemon) access(c *call, params rpc.AccessParams) (rpc.Access, error) {
	if !filepath.IsAbs(params.Dir) {
		return rpc.Access{}, rpc.Errorf(rpc.CodeInvalidParams, "badDirectory", "dir is %.80q; give an absolute path", params.Dir)
	}
	c.Detach()
	return rpc.Access{Dir: platform.CanList(params.Dir), Keychain: platform.HasKeychain(c)}, nil
}
