package survey

import (
	"encoding/binary"
	"hash/fnv"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// Stamp stands for one version of the file at one path, as one build of this program reads it.
type Stamp uint64

func buildStamp() Stamp {
	var program unix.Stat_t
	if self, err := os.Executable(); err != nil || unix.Stat(self, &program) != nil {
		return 0
	}
	return stampOf("", &program, 0)
}

func stampOf(path string, stat *unix.Stat_t, build Stamp) Stamp {
	buffer := make([]byte, 0, 128)
	for _, part := range [...]int64{int64(build), int64(stat.Ino), stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()} {
		buffer = binary.LittleEndian.AppendUint64(buffer, uint64(part))
	}
	hash := fnv.New64a()
	_, _ = hash.Write(append(buffer, path...))
	return Stamp(hash.Sum64())
}

// isSettled reports whether a file's last change is so old that another would get a later time.
// Some file systems count whole seconds, or every second one; the rest count the kernel's ticks.
func isSettled(stat *unix.Stat_t, now time.Time) bool {
	resolution := 50 * time.Millisecond
	if stat.Ctim.Nsec == 0 {
		resolution = 2 * time.Second
	}
	return stat.Ctim.Nano() < now.Add(-resolution).UnixNano()
}
