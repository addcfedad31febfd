package sock

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

func credentials(fd int) (peer, error) {
	cred, err := unix.GetsockoptXucred(fd, unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	if err != nil {
		return peer{}, err
	}
	pid, _ := unix.GetsockoptInt(fd, unix.SOL_LOCAL, unix.LOCAL_PEERPID) // unknown once the peer has gone
	return peer{uid: int(cred.Uid), pid: max(pid, 0)}, nil
}

// alias names folder by a link in a private temporary folder, until release is called.
func alias(folder string) (short string, release func(), err error) {
	target, err := filepath.Abs(folder)
	if err != nil {
		return "", nil, err
	}
	private, err := os.MkdirTemp("/tmp", "agentd") // $TMPDIR is itself long
	if err != nil {
		return "", nil, err
	}
	short, release = filepath.Join(private, "d"), func() { _ = os.RemoveAll(private) }
	if err := os.Symlink(target, short); err != nil {
		release()
		return "", nil, err
	}
	return short, release, nil
}
