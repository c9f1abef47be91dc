package model

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ErrBinary is how a TextBuffer refuses content that is not text.
var ErrBinary = errors.New("it is a binary file")

// TextBuffer collects a file's content for as long as it may be text, so that a binary file is never held.
//
// A file is binary if control bytes are more than a thirty-second of it, or more than two thousand.
// A stray one therefore cannot hide a change from the person, and nothing hides a Markdown file of
// ordinary size, which the model may be given whatever it holds.
type TextBuffer struct {
	content  []byte
	allowed  int
	controls int
}

// NewTextBuffer returns a buffer for the file with this name and size.
func NewTextBuffer(name string, size int64) *TextBuffer {
	const share, most, ordinaryMarkdown = 32, 2000, 1 << 20
	allowed := min(size/share, most)
	if size <= ordinaryMarkdown && strings.EqualFold(path.Ext(name), ".md") {
		allowed = size
	}
	return &TextBuffer{content: []byte{}, allowed: int(allowed)}
}

// Write fails with ErrBinary as soon as that is certain.
func (b *TextBuffer) Write(p []byte) (int, error) {
	start := b.content
	if len(start) == 0 {
		start = p
	}
	if IsUTF16(start) {
		b.controls += wideControls(p, start[0] == 0xfe)
	} else {
		for _, c := range p {
			if isControl(rune(c)) {
				b.controls++
			}
		}
	}
	if b.controls > b.allowed {
		return 0, ErrBinary
	}
	b.content = append(b.content, p...)
	return len(p), nil
}

// Bytes returns what was written.
func (b *TextBuffer) Bytes() []byte { return b.content }

func isControl(r rune) bool { return r < ' ' && !strings.ContainsRune("\t\n\v\f\r\x1b", r) }

// wideControls counts the units of UTF-16 that have no place in text. Private-use
// characters count too: they are what gives away random bytes that begin like the mark.
func wideControls(p []byte, bigEndian bool) (n int) {
	var order binary.ByteOrder = binary.LittleEndian
	if bigEndian {
		order = binary.BigEndian
	}
	for ; len(p) >= 2; p = p[2:] {
		if r := rune(order.Uint16(p)); isControl(r) || unicode.Is(unicode.Co, r) {
			n++
		}
	}
	return n
}

// IsUTF16 reports whether content starts with that encoding's byte-order mark.
func IsUTF16(content []byte) bool {
	return bytes.HasPrefix(content, []byte("\xff\xfe")) || bytes.HasPrefix(content, []byte("\xfe\xff"))
}

// Sizes are the lengths in bytes of a file before and after a change.
type Sizes struct {
	Before int64 `json:"before"`
	After  int64 `json:"after"`
}

// BinarySizes returns the sizes of a change to a binary file, and nil for a change to text.
func (c Change) BinarySizes() *Sizes {
	if c.Binary != nil {
		return c.Binary
	}
	for _, content := range [][]byte{c.Before, c.After} {
		if _, err := NewTextBuffer(c.Path, int64(len(content))).Write(content); err != nil {
			return &Sizes{int64(len(c.Before)), int64(len(c.After))}
		}
	}
	return nil
}

// Remark is what stands in for a change that has no lines to compare, and "" for any other.
func (c Change) Remark() string {
	sizes := c.BinarySizes()
	switch {
	case c.Altered != nil && c.Altered.Gone():
		return "no diff is left"
	case sizes == nil:
		return ""
	case c.Before == nil:
		return fmt.Sprintf("binary file, %d bytes", sizes.After)
	case c.After == nil:
		return fmt.Sprintf("binary file, %d bytes, deleted", sizes.Before)
	}
	return fmt.Sprintf("binary file, %d bytes (was %d)", sizes.After, sizes.Before)
}

// Caveats are what the person must know to read a change's diff rightly.
func (c Change) Caveats() []string {
	var caveats []string
	if c.Altered != nil {
		caveats = append(caveats, c.Altered.caveats()...)
	}
	if c.Remark() != "" {
		return caveats
	}
	before := IsUTF16(c.Before)
	after := IsUTF16(c.After)
	switch {
	case after && !before:
		caveats = append(caveats, "The file is saved as UTF-16")
	case before && !after && c.After != nil:
		caveats = append(caveats, "The file is no longer saved as UTF-16")
	}
	return caveats
}

// Texts returns both sides as the text to compare and show. The letters of UTF-16 are
// brought together, since a secret with a zero byte after each would pass any mask.
func (c Change) Texts() (before, after string) { return Legible(c.Before), Legible(c.After) }

// Legible returns content as it is, unless all or some of it is UTF-16.
func Legible(content []byte) string {
	if IsUTF16(content) {
		return Text(content)
	}
	if bytes.IndexByte(content, 0) < 0 {
		return string(content)
	}
	var text strings.Builder
	for line := range bytes.Lines(content) {
		// Such lines have no mark when a program has appended them.
		if zeros := bytes.Count(line, []byte{0}); zeros > 3 && zeros*4 > utf8.RuneCount(line) {
			line = bytes.ReplaceAll(line, []byte{0}, nil)
		}
		text.Write(line)
	}
	return text.String()
}
