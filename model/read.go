package model

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadFlags opens a file for reading without waiting on a FIFO.
const ReadFlags = os.O_RDONLY | syscall.O_NONBLOCK

// ReadFile reads a regular file of at most limit bytes, following symlinks.
func ReadFile(path string, limit int64) ([]byte, error) {
	f, err := os.OpenFile(path, ReadFlags, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return ReadOpen(f, limit)
}

// ReadOpen is ReadFile for an open file. It reads from the start and never returns nil content without an error.
func ReadOpen(f *os.File, limit int64) ([]byte, error) {
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", f.Name())
	}
	if info.Size() > limit {
		return nil, &TooLargeError{What: f.Name(), Limit: limit}
	}
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := content.ReadFrom(io.NewSectionReader(f, 0, limit+1)); err != nil {
		return nil, err
	}
	if int64(content.Len()) > limit {
		return nil, &TooLargeError{What: f.Name(), Limit: limit}
	}
	return content.Bytes(), nil
}

// Text returns a file's content as UTF-8, honouring and dropping a byte-order mark.
func Text(content []byte) string {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return string(decoded)
}

// UnixLines turns each of Markdown's three line ends into "\n".
func UnixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
