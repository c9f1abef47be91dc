package notes

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"familiar/memory/language"
	"familiar/model"
	"familiar/model/redact"
)

// spelledOut matches what model.Visible puts in place of a character that cannot be seen.
var spelledOut = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`‹U\+([0-9A-F]{4,6})›|‹hidden tags: [ -~]*›`)
})

// Readable returns text as memory keeps it. The joiners and marks that a script or an emoji needs stay.
// All other invisible characters go, and with them whatever they hid or reordered. So do their stand-ins,
// since a text may have been on the screen on its way here.
func Readable(text string) string {
	kept := spelledOut().ReplaceAllStringFunc(redact.Visible(model.UnixLines(text)), func(standIn string) string {
		code, _ := strconv.ParseInt(spelledOut().FindStringSubmatch(standIn)[1], 16, 32)
		switch r := rune(code); {
		case unicode.IsSpace(r):
			return " "
		case r == 0 || language.IsFormatting(r):
			return ""
		}
		return standIn
	})
	return redact.Visible(kept)
}

// inert returns untrusted text as memory keeps it, unable to open a comment or marker.
func inert(text string) string {
	kept := Readable(text)
	if kept != model.UnixLines(text) { // what was dropped may have split a secret in two
		kept = redact.Mask(kept)
	}
	return strings.TrimSpace(strings.ReplaceAll(kept, "<!--", `<\!--`))
}
