package output

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode"
	"unicode/utf16"

	"familiar/ward/wire"
)

// JSON prints a value with its secrets masked. A nil slice prints as [].
func (p *Printer) JSON(value any) error {
	line, err := wire.Encode(value)
	if err != nil {
		return err
	}
	if string(line) == "null\n" {
		line = []byte("[]\n")
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, p.Masker.MaskJSON(line), "", "  "); err != nil {
		return err
	}
	_, err = p.stdout.Write(EscapeUnseen(indented.Bytes()))
	return err
}

// EscapeUnseen spells as \u escapes the controls and the bidi, zero-width and tag
// characters that encoding/json leaves raw. The value stays the same.
func EscapeUnseen(encoded []byte) []byte {
	unseen := func(r rune) bool { return r >= 0x7f && unicode.In(r, unicode.Cc, unicode.Cf) }
	if !bytes.ContainsFunc(encoded, unseen) {
		return encoded
	}
	var escaped []byte
	for _, r := range string(encoded) {
		if !unseen(r) {
			escaped = append(escaped, string(r)...)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}

// OrEmpty makes a list inside a record print as [] and not null.
func OrEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
