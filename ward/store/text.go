package store

import (
	"strings"

	"familiar/model"
	"familiar/model/redact"
	"familiar/model/words"
)

// The lengths at which the agent's text is cut before it is stored.
const (
	MaxLabel = 120
	// MaxListedCall is how much of a call or a reason lists and the activity record hold.
	MaxListedCall = 500
	MaxWhy        = 16 << 10
	// LongestSecret is how far past a cut a secret that straddles it is still recognised.
	LongestSecret = 4 << 10
)

// Excerpt returns the start of text, with secrets masked.
func Excerpt(text string, limit int) string {
	return words.Shorten(redact.Mask(text[:min(len(text), limit+LongestSecret)]), limit)
}

// FirstLine is Excerpt for the first line of text.
func FirstLine(text string, limit int) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return Excerpt(strings.TrimSpace(line), limit)
}

// ProblemOf turns an error about a file into a problem to list.
func ProblemOf(file string, err error) model.Problem {
	explained := model.Explain(err)
	return model.Problem{File: redact.Mask(file), Field: "file", Message: explained.Message, Fix: explained.Hint}
}
