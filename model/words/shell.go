package words

import "strings"

// Shell quotes words for a POSIX shell and joins them. It closes the quotes after each $ and {,
// because harnesses put variables into $NAME, ${NAME} and {env:NAME} before any shell sees the line.
func Shell(words ...string) string {
	escape := strings.NewReplacer(`'`, `'\''`, `$`, `$''`, `{`, `{''`)
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if word == "" || strings.ContainsFunc(word, needsQuotes) {
			quoted[i] = "'" + escape.Replace(word) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

func needsQuotes(r rune) bool {
	plain := r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9'
	return !plain && !strings.ContainsRune("/._-+:,@", r)
}
