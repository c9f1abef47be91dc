package disk

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// escape stands before the hex of each byte of a name that is not UTF-8.
const escape = string(utf8.RuneError)

// EscapeName makes a path fit for JSON, which would turn "caf\xe9" and "caf\xe8" into one.
func EscapeName(path string) string {
	if !strings.ContainsRune(path, utf8.RuneError) {
		return path
	}
	var name strings.Builder
	for path != "" {
		r, size := utf8.DecodeRuneInString(path)
		if r != utf8.RuneError {
			name.WriteRune(r)
		} else {
			for _, b := range []byte(path[:size]) {
				fmt.Fprintf(&name, "%s%X", escape, b)
			}
		}
		path = path[size:]
	}
	return name.String()
}

// UnescapeName reverses [EscapeName].
func UnescapeName(name string) string {
	parts := strings.Split(name, escape)
	for i, part := range parts[1:] {
		parts[i+1] = escape + part
		if b, err := strconv.ParseUint(part[:min(2, len(part))], 16, 8); err == nil && b >= utf8.RuneSelf {
			parts[i+1] = string([]byte{byte(b)}) + part[2:]
		}
	}
	return strings.Join(parts, "")
}
