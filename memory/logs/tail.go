package logs

import (
	"bytes"
	"os"
	"path/filepath"

	"familiar/model"
)

// tailBytes is far more than a day's notes, and is parsed in a few milliseconds.
const tailBytes = 512 << 10

// ReadTail is [Read] for the latest entries: of a very large file it returns the last ones only, and
// sets Partial. Their lines are then counted from the cut, and their ids hold only below a heading.
func ReadTail(workspace, file string) (Log, error) {
	f, err := os.OpenFile(filepath.Join(workspace, file), model.ReadFlags, 0)
	if err != nil {
		return Log{}, Unreadable(file, err)
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil || info.Size() <= tailBytes {
		return Read(workspace, file)
	}
	tail := make([]byte, tailBytes)
	if _, err := f.ReadAt(tail, info.Size()-tailBytes); err != nil {
		return Log{}, Unreadable(file, err)
	}
	_, tail, _ = bytes.Cut(tail, []byte("\n"))
	if !IsPlainUTF8(tail) {
		return Read(workspace, file)
	}
	log := Parse(file, tail)
	log.Partial = true
	return log, nil
}
