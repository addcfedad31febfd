package sock

import "golang.org/x/sys/unix"

func credentials(fd int) (peer, error) {
	cred, err := unix.GetsockoptXucred(fd, unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	if err != nil {
		return peer{}, err
	}
	pid, _ := unix.GetsockoptInt(fd, unix.SOL_LOCAL, unix.LOCAL_PEERPID) // unknown once the peer has gone
	return peer{uid: int(cred.Uid), pid: max(pid, 0)}, nil
}

func alias(folder string) (short string, release func(), err error) { return linkTo(folder) }
