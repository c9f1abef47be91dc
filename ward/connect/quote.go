package connect

import (
	"bytes"
	"encoding/json"
	"strings"
)

// shellLine quotes words for a POSIX shell. It closes the quotes after each $ and {,
// because harnesses put variables into $NAME, ${NAME} and {env:NAME} before any shell sees the line.
func shellLine(words ...string) string {
	escape := strings.NewReplacer(`'`, `'\''`, `$`, `$''`, `{`, `{''`)
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; word == "" || strings.ContainsFunc(word, needsQuotes) {
			quoted[i] = "'" + escape.Replace(word) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

func needsQuotes(r rune) bool {
	letter := r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9'
	return !letter && !strings.ContainsRune("/._-+:,@", r)
}

// literal returns a command that starts argv even where the harness expands variables in it.
func literal(argv ...string) []string {
	if strings.ContainsAny(strings.Join(argv, " "), "${") {
		return []string{"/bin/sh", "-c", "exec " + shellLine(argv...)}
	}
	return argv
}

// quote returns a string or a list of them as JSON, which is also how TOML and JavaScript spell it.
func quote[T string | []string](value T) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // strings always encode
	return strings.ReplaceAll(strings.TrimSpace(text.String()), "\x7f", `\u007f`)
}
