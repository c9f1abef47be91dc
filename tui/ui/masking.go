package ui

import (
	"strings"

	"familiar/model/redact"
)

// Masking is what stands between untrusted text and the screen. A command may take it along.
type Masking struct {
	Masker redact.Masker
	Reveal bool
}

// Mask takes the secrets out, unless they are revealed.
func (v Masking) Mask(text string) string {
	if v.Reveal {
		return text
	}
	return v.Masker.Mask(text)
}

// Safe makes untrusted text fit to show.
func (v Masking) Safe(text string) string { return redact.Visible(v.Mask(text)) }

// SafeLine is Safe on one line, of which no screen shows more than the first piece.
func (v Masking) SafeLine(text string) string {
	text = FirstBytes(text, MaxPiece)
	if v.Reveal {
		return strings.NewReplacer("\n", "↵", "\t", " ").Replace(redact.Visible(text))
	}
	return v.Masker.SafeLine(text)
}

// EntryText is an entry's text, without the secrets that its heading gives away unless those are revealed.
func (v Masking) EntryText(heading, text string) string {
	if v.Reveal {
		return text
	}
	return redact.MaskLabelled(FirstBytes(heading, MaxPiece), text)
}

// PlainLineBytes is more of a text than a list ever shows.
const PlainLineBytes = 900

// PlainLine is the start of untrusted Markdown as one plain, safe line.
func (v Masking) PlainLine(text string) string {
	// Masking sees far more than is kept, so the cut cannot leave half a secret.
	return FirstBytes(Flattened(v.Safe(FirstBytes(text, MaxPiece))), PlainLineBytes)
}
