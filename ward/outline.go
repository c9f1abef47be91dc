package ward

import (
	"iter"
	"strings"
	"unicode"
)

// outlineLine is a line of Markdown. Level is zero unless it is a heading.
type outlineLine struct {
	text    string
	level   int
	heading string
}

// outline yields the lines that are not blank. It takes one pass whatever the agent
// nests, which a full parser does not promise.
func outline(markdown string) iter.Seq[outlineLine] {
	return func(yield func(outlineLine) bool) {
		fence := ""
		comment := false
		opensParagraph := true
		for rest := markdown; rest != ""; {
			var raw string
			raw, rest, _ = strings.Cut(rest, "\n")
			line := outlineLine{text: strings.TrimRightFunc(raw, unicode.IsSpace)}
			text := strings.TrimLeft(line.text, " ")
			hashes := len(text) - len(strings.TrimLeft(text, "#"))
			fenced := fence != ""
			switch {
			case text == "":
				opensParagraph = true
				continue
			case fenced:
				if strings.HasPrefix(text, fence) && strings.Trim(text, fence[:1]) == "" {
					fence = ""
				}
			case comment || strings.HasPrefix(text, "<!--"):
				comment = !strings.Contains(text, "-->")
			case strings.HasPrefix(text, "```") && !strings.Contains(strings.TrimLeft(text, "`"), "`"), strings.HasPrefix(text, "~~~"):
				fence = text[:len(text)-len(strings.TrimLeft(text, text[:1]))]
			case len(line.text)-len(text) > 3:
			case hashes >= 1 && hashes <= 6 && (hashes == len(text) || text[hashes] == ' ' || text[hashes] == '\t'):
				line.level = hashes
				line.heading = text[hashes:]
			case opensParagraph && !strings.ContainsAny(text[:1], "-+|>") && !strings.HasPrefix(text, "* "):
				line.level = underlined(rest)
				line.heading = text
			}
			opensParagraph = line.level > 0 || fenced || strings.Trim(text, "-=") == ""
			if !yield(line) {
				return
			}
		}
	}
}

// underlined returns the level of the heading that the first line of rest makes of the line before.
func underlined(rest string) int {
	next, _, _ := strings.Cut(rest, "\n")
	switch next = strings.TrimSpace(next); {
	case next == "":
	case strings.Trim(next, "=") == "":
		return 1
	case strings.Trim(next, "-") == "":
		return 2
	}
	return 0
}
