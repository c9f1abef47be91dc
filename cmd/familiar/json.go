package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"familiar/model"
	"familiar/ward/wire"
)

// printJSON prints a value with its secrets masked. A nil slice prints as [].
func (a *app) printJSON(value any) error {
	line, err := wire.Encode(value)
	if err != nil {
		return err
	}
	if string(line) == "null\n" {
		line = []byte("[]\n")
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, maskJSON(line), "", "  "); err != nil {
		return err
	}
	_, err = a.out.Write(escapeUnseen(indented.Bytes()))
	return err
}

// maskJSON masks each string by itself, so that no mask can reach across the quotes.
func maskJSON(encoded []byte) []byte {
	masked := make([]byte, 0, len(encoded))
	for {
		start := bytes.IndexByte(encoded, '"')
		if start < 0 {
			return append(masked, encoded...)
		}
		end := start + 1
		for ; encoded[end] != '"'; end++ {
			if encoded[end] == '\\' {
				end++
			}
		}
		masked = append(append(masked, encoded[:start]...), maskLiteral(encoded[start:end+1])...)
		encoded = encoded[end+1:]
	}
}

func maskLiteral(literal []byte) []byte {
	text := string(literal[1 : len(literal)-1])
	if strings.Contains(text, `\`) {
		_ = json.Unmarshal(literal, &text) // the encoder wrote it
	}
	if masked := model.MaskSecrets(text); masked != text {
		line, _ := wire.Encode(masked)
		return bytes.TrimSpace(line)
	}
	return literal
}

// escapeUnseen spells as \u escapes the controls and the bidi, zero-width and tag
// characters that encoding/json leaves raw. The value stays the same.
func escapeUnseen(encoded []byte) []byte {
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

// orEmpty makes a list inside a record print as [] and not null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
