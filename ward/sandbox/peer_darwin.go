package sandbox

import "golang.org/x/sys/unix"

// peer returns the user at the other end of a socket. macOS has no sandbox of ours to be in.
func peer(fd int) (uid int, inside bool, err error) {
	credentials, err := unix.GetsockoptXucred(fd, unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	if err != nil {
		return 0, false, err
	}
	return int(credentials.Uid), false, nil
}
