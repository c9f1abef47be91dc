package enforcer

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"familiar/model"
	"familiar/model/redact"
)

const (
	maxLabel = 120
	// maxListedCall is how much of a call or a reason lists and the activity record hold.
	maxListedCall = 500
	maxWhy        = 16 << 10
	// longestSecret is how far past a cut a secret that straddles it is still recognised.
	longestSecret = 4 << 10
)

// excerpt returns the start of text, with secrets masked.
func excerpt(text string, limit int) string {
	return shorten(redact.Mask(text[:min(len(text), limit+longestSecret)]), limit)
}

func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

func firstLine(text string, limit int) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return excerpt(strings.TrimSpace(line), limit)
}

// listFiles names a few files and counts the rest.
func listFiles(files []string) string {
	const named = 3
	if len(files) > named {
		return fmt.Sprintf("%s and %d more", strings.Join(files[:named], ", "), len(files)-named)
	}
	return strings.Join(files, ", ")
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

func roughly(d time.Duration) string {
	if d < 90*time.Minute {
		return count(int(d.Round(time.Minute).Minutes()), "minute", "minutes")
	}
	return count(int(d.Round(time.Hour).Hours()), "hour", "hours")
}

// describe returns all that a call would do, as text.
func describe(call model.Call) string {
	if call.Command != "" {
		return call.Command
	}
	var text strings.Builder
	text.WriteString(callLine(call))
	for _, edit := range call.Edits {
		fmt.Fprintf(&text, "\n\n%s %s", edit.Op, edit.Path)
		if edit.MoveTo != "" {
			text.WriteString(", and move it to " + edit.MoveTo)
		}
		if edit.Content != "" {
			text.WriteString("\n" + edit.Content)
		}
		for _, r := range edit.Replacements {
			text.WriteString("\n- " + r.Old + "\n+ " + r.New)
			if r.All {
				text.WriteString("\n(everywhere in the file)")
			}
		}
	}
	if call.Input != "" {
		text.WriteString("\n" + call.Input)
	}
	return strings.TrimSpace(text.String())
}

// callLine is the command, or else the tool and the files that it names.
func callLine(call model.Call) string {
	if call.Command != "" {
		return call.Command
	}
	words := append([]string{call.Tool}, call.Paths...)
	for _, edit := range call.Edits {
		words = append(words, edit.Path)
	}
	return strings.Join(words, " ")
}
