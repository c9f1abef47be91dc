package model

import "strings"

// MaskFile is MaskSecrets, and also takes out what only the label above it gives away, as below "Password".
func MaskFile(text string) string {
	text = MaskSecrets(text)
	var out strings.Builder
	label, at, done := "", 0, 0
	for line := range strings.Lines(text) {
		if name, isLabel := LabelOf(line); isLabel {
			label = name
		} else if label != "" && isValueLine(line) {
			out.WriteString(text[done:at] + MaskBelow(label, line))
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

// MaskBelow masks the value with which a line or list item opens, as if its label stood right before it.
func MaskBelow(label, text string) string {
	if label == "" {
		return text
	}
	body := strings.TrimLeft(text, "-*+ ")
	return text[:len(text)-len(body)] + MaskLabelled(label, body)
}

// LabelOf reports whether a line is a heading or serves as one, and returns its name if that names a secret.
func LabelOf(line string) (secret string, isLabel bool) {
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
	if name := strings.Trim(content, "#*: "); !strings.HasSuffix(MaskSecrets(name+sample), sample) {
		return name, true
	}
	return "", isLabel
}

// MaskLabelled is MaskSecrets for text that follows a label.
func MaskLabelled(label, text string) string {
	label += ": "
	if rest, ok := strings.CutPrefix(MaskSecrets(label+text), label); ok {
		text = rest
	}
	return MaskSecrets(text)
}
