package tui

import (
	"strings"

	"familiar/memory"
	"familiar/model"
)

// safe makes untrusted text fit to show, masking secrets unless they are revealed.
func (a *app) safe(text string) string { return filtered(text, a.reveal) }

// safeLine is safe on one line, of which no screen shows more than the first piece.
func (a *app) safeLine(text string) string {
	text = firstBytes(text, maxPiece)
	if a.reveal {
		return strings.NewReplacer("\n", "↵", "\t", " ").Replace(model.Visible(text))
	}
	return model.SafeLine(text)
}

func filtered(text string, reveal bool) string {
	if reveal {
		return model.Visible(text)
	}
	return model.Visible(masked(text))
}

// entryText is an entry's text, without the secrets that its heading gives away unless those are revealed.
func (a *app) entryText(heading, text string) string {
	if a.reveal {
		return text
	}
	return memory.Entry{Heading: firstBytes(heading, maxPiece), Text: text}.Masked()
}

// masked is model.MaskSecrets, and also takes out what only the label above it gives away, as below "Password".
func masked(text string) string {
	text = model.MaskSecrets(text)
	var out strings.Builder
	label, at, done := "", 0, 0
	for line := range strings.Lines(text) {
		if name, isLabel := labelOf(line); isLabel {
			label = name
		} else if label != "" && isValueLine(line) {
			out.WriteString(text[done:at] + maskedBelow(label, line))
			done = at + len(line)
		}
		at += len(line)
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// isValueLine is true of a list item or a lone word, and so not of the code below a "# password" comment.
func isValueLine(line string) bool {
	first, _, more := strings.Cut(strings.TrimSpace(line), " ")
	return !more || first == "-" || first == "*" || first == "+"
}

// maskedBelow masks the value with which a line or list item opens, as if its label stood right before it.
func maskedBelow(label, text string) string {
	if label == "" {
		return text
	}
	body := strings.TrimLeft(text, "-*+ ")
	return text[:len(text)-len(body)] + memory.Entry{Heading: label, Text: body}.Masked()
}

// labelOf reports whether a line is a heading or serves as one, and returns its name if that names a secret.
func labelOf(line string) (secret string, isLabel bool) {
	const longest = 200
	content := strings.TrimSpace(line)
	if len(line) > longest || content == "" {
		return "", false
	}
	isLabel = line[0] == '#' && strings.HasPrefix(strings.TrimLeft(line, "#"), " ") ||
		strings.HasPrefix(line, "**") && strings.Count(line, "**") == 2 && strings.HasSuffix(strings.TrimSuffix(content, ":"), "**")
	introduces := strings.HasSuffix(content, ":") && strings.IndexByte(" \t-*+", line[0]) < 0
	if !isLabel && !introduces {
		return "", false
	}
	// The sample is a secret only after a label that says so.
	const sample = ": a1B2c3d4"
	if name := strings.Trim(content, "#*: "); !strings.HasSuffix(model.MaskSecrets(name+sample), sample) {
		return name, true
	}
	return "", isLabel
}
