package enforcer

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// holdsLock reports whether a process has the folder locked.
func holdsLock(pid int, dir string) bool {
	folder, err := os.Stat(dir)
	if err != nil {
		return false
	}
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	for _, descriptor := range descriptors {
		if open, err := os.Stat(descriptor); err == nil && os.SameFile(open, folder) {
			about, _ := os.ReadFile(strings.Replace(descriptor, "/fd/", "/fdinfo/", 1))
			if bytes.Contains(about, []byte("FLOCK")) {
				return true
			}
		}
	}
	return false
}

func processes() []int {
	entries, _ := os.ReadDir("/proc")
	var pids []int
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// commandLine is empty for a process that has ended.
func commandLine(pid int) []string {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return strings.Split(string(line), "\x00")
}
