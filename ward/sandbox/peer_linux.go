package sandbox

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// peer returns the user at the other end of a socket, and whether that process is in our sandbox.
func peer(fd int) (uid int, inside bool, err error) {
	credentials, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, false, err
	}
	return int(credentials.Uid), isDir(fmt.Sprintf("/proc/%d/root%s", credentials.Pid, marker)), nil
}
