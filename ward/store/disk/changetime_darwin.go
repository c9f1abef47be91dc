package disk

import (
	"io/fs"
	"syscall"
	"time"
)

// ChangeTime returns when a file or its metadata last changed.
func ChangeTime(info fs.FileInfo) time.Time {
	return time.Unix(info.Sys().(*syscall.Stat_t).Ctimespec.Unix())
}
