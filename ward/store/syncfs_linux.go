package store

import (
	"os"

	"golang.org/x/sys/unix"
)

// syncFileSystem makes durable all that was written to the file system that holds a folder.
func syncFileSystem(folder *os.File) error { return unix.Syncfs(int(folder.Fd())) }
