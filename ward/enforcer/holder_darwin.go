package enforcer

import (
	"bytes"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// holdsLock reports whether a process has the folder open, which an enforcer does to lock it.
// macOS does not tell who has a lock.
func holdsLock(pid int, dir string) bool {
	// lsof's status is 1 when it finds nothing.
	found, _ := exec.Command("/usr/sbin/lsof", "-t", "-a", "-p", strconv.Itoa(pid), "-d", "^cwd", "--", dir).Output()
	return len(bytes.TrimSpace(found)) > 0
}

func processes() []int {
	ours, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	var pids []int
	for _, process := range ours {
		pids = append(pids, int(process.Proc.P_pid))
	}
	return pids
}

// commandLine is empty for a process that has ended. The environment follows the arguments.
func commandLine(pid int) []string {
	const countBytes = 4
	line, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(line) < countBytes {
		return nil
	}
	return strings.Split(string(line[countBytes:]), "\x00")
}
