package tui

import (
	"strings"

	"familiar/model/redact"
)

// veil is what stands between untrusted text and the screen. A command may take it along.
type veil struct {
	masker redact.Masker
	reveal bool
}

// mask takes the secrets out, unless they are revealed.
func (v veil) mask(text string) string {
	if v.reveal {
		return text
	}
	return v.masker.Mask(text)
}

// safe makes untrusted text fit to show.
func (v veil) safe(text string) string { return redact.Visible(v.mask(text)) }

// safeLine is safe on one line, of which no screen shows more than the first piece.
func (v veil) safeLine(text string) string {
	text = firstBytes(text, maxPiece)
	if v.reveal {
		return strings.NewReplacer("\n", "↵", "\t", " ").Replace(redact.Visible(text))
	}
	return v.masker.SafeLine(text)
}

// entryText is an entry's text, without the secrets that its heading gives away unless those are revealed.
func (v veil) entryText(heading, text string) string {
	if v.reveal {
		return text
	}
	return redact.MaskLabelled(firstBytes(heading, maxPiece), text)
}
