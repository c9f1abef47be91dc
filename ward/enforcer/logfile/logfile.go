// Package logfile keeps the enforcer's diagnostic log: lines of JSON in the state folder, limited
// in size and with secrets masked.
//
// Start with [New]. throttle.go keeps a fault that repeats from filling the log, and read.go
// finds its errors again. Log what failed and why, never the content of a call or of a file.
package logfile

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"familiar/model"
	"familiar/model/redact"
)

const (
	// maxFileBytes is the limit of the log, and of the one older file that is kept beside it.
	maxFileBytes = 1 << 20
	// maxValueBytes leaves room for a stack.
	maxValueBytes = 8 << 10
	olderSuffix   = ".1"
)

// Path returns where a workspace's log is.
func Path(paths model.Paths) string { return filepath.Join(paths.State, "diagnostics.log") }

// New returns a logger that touches nothing until it is used, and needs no closing.
// A line that cannot be written is lost, and fails nothing.
func New(paths model.Paths, masker func() redact.Masker) *slog.Logger {
	mask := func(_ []string, attr slog.Attr) slog.Attr {
		if kind := attr.Value.Kind(); kind != slog.KindString && kind != slog.KindAny {
			return attr
		}
		// Masking comes first, since half of a secret would not be recognised.
		return slog.String(attr.Key, clipped(masker().Mask(attr.Value.String())))
	}
	lines := slog.NewJSONHandler(rotatingFile(Path(paths)), &slog.HandlerOptions{ReplaceAttr: mask})
	return slog.New(throttle{Handler: lines, faults: &faults{byMessage: map[string]fault{}}})
}

func clipped(text string) string {
	if len(text) <= maxValueBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxValueBytes], "") + "…"
}

// rotatingFile is opened for each line, since commands share it with the enforcer.
// It never makes its folder: a state folder that was deleted must stay so.
type rotatingFile string

func (f rotatingFile) Write(line []byte) (int, error) {
	path := string(f)
	if info, err := os.Lstat(path); err == nil && info.Size()+int64(len(line)) > maxFileBytes {
		if err := os.Rename(path, path+olderSuffix); err != nil {
			return 0, err
		}
	}
	const flags = os.O_WRONLY | os.O_APPEND | os.O_CREATE | syscall.O_NOFOLLOW | syscall.O_NONBLOCK
	file, err := os.OpenFile(path, flags, 0o600)
	if err != nil {
		return 0, err
	}
	written, err := file.Write(line)
	return written, errors.Join(err, file.Close())
}
