package memory

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"familiar/model"
)

// spelledOut matches what model.Visible puts in place of a character that cannot be seen.
var spelledOut = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`‹U\+([0-9A-F]{4,6})›|‹hidden tags: [ -~]*›`)
})

// Readable returns text as memory keeps it. The joiners and marks that a script or an emoji needs stay.
// All other invisible characters go, and with them whatever they hid or reordered. So do their stand-ins,
// since a text may have been on the screen on its way here.
func Readable(text string) string {
	kept := spelledOut().ReplaceAllStringFunc(model.Visible(model.UnixLines(text)), func(standIn string) string {
		code, _ := strconv.ParseInt(spelledOut().FindStringSubmatch(standIn)[1], 16, 32)
		switch r := rune(code); {
		case unicode.IsSpace(r):
			return " "
		case r == 0 || isFormatting(r):
			return ""
		}
		return standIn
	})
	return model.Visible(kept)
}

// isFormatting is true of joiners, soft hyphens, direction marks, selectors and tags: none is part of a word's spelling.
func isFormatting(r rune) bool {
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// inert returns untrusted text as memory keeps it, unable to open a comment or marker.
func inert(text string) string {
	kept := Readable(text)
	if kept != model.UnixLines(text) { // what was dropped may have split a secret in two
		kept = model.MaskSecrets(kept)
	}
	return strings.TrimSpace(strings.ReplaceAll(kept, "<!--", `<\!--`))
}
