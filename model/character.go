package model

import (
	"fmt"
	"strings"
	"unicode"
)

// IsOddCharacter reports whether a character is invisible, or passes for ASCII that means something in
// TOML or YAML. Word processors, web pages and input methods leave them behind.
func IsOddCharacter(r rune) bool { return oddKind(r) != "" }

// NameCharacter says what a character is, with its code point.
func NameCharacter(r rune) string {
	if kind := oddKind(r); kind != "" {
		return fmt.Sprintf("%s (%U)", kind, r)
	}
	return fmt.Sprintf("%#U", r)
}

func oddKind(r rune) string {
	switch {
	case r == '\t' || r == '\n' || r == '\r':
	case unicode.IsControl(r):
		return "a control character"
	case r <= unicode.MaxASCII:
	case r == '\u00a0' || r == '\u202f' || r == '\u2007':
		return "a no-break space"
	case unicode.IsSpace(r):
		return "an unusual space"
	case unicode.Is(unicode.Cf, r):
		return "an invisible character"
	case strings.ContainsRune("“”„‘’‚«»", r):
		return "a typographic quotation mark"
	case unicode.Is(unicode.Pd, r):
		return "a typographic dash"
	case r >= '！' && r <= '～':
		return "a full-width character"
	}
	return ""
}
