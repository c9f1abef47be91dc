package store

import (
	"os"
	"syscall"
)

// syncFileSystem hands all that was written to the drive, and then has the drive flush its cache.
func syncFileSystem(folder *os.File) error {
	if err := syscall.Sync(); err != nil {
		return err
	}
	return folder.Sync()
}
