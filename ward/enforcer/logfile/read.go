package logfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"time"

	"familiar/model"
)

// Entry is a line of the log.
type Entry struct {
	Time    time.Time  `json:"time"`
	Level   slog.Level `json:"level"`
	Message string     `json:"msg"`
}

// ErrorsSince returns the errors that were logged after a time, oldest first.
func ErrorsSince(paths model.Paths, since time.Time) ([]Entry, error) {
	var found []Entry
	for _, path := range []string{Path(paths) + olderSuffix, Path(paths)} {
		text, err := readLog(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for line := range bytes.Lines(text) {
			var entry Entry
			// A full disk can leave half a line.
			if json.Unmarshal(line, &entry) == nil && entry.Level >= slog.LevelError && entry.Time.After(since) {
				found = append(found, entry)
			}
		}
	}
	return found, nil
}

func readLog(path string) ([]byte, error) {
	file, err := os.OpenFile(path, model.ReadFlags, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxFileBytes))
}
