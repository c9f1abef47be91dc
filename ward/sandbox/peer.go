package sandbox

import (
	"net"
	"os"
)

// Confined reports whether the caller runs under `familiar run`, or as another
// user than root or ourselves. It is for display: it grants nothing.
func Confined(conn *net.UnixConn) (confined bool) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return false
	}
	_ = raw.Control(func(fd uintptr) {
		uid, inside, err := peer(int(fd))
		confined = err == nil && (inside || uid != os.Getuid() && uid != 0)
	})
	return confined
}
