package ward

import (
	"iter"
	"strings"
	"unicode"

	"familiar/model/mdscan"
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
		var reader outlineReader
		for rest := markdown; rest != ""; {
			var raw string
			raw, rest, _ = strings.Cut(rest, "\n")
			text := strings.TrimRightFunc(raw, unicode.IsSpace)
			if text == "" {
				reader.inParagraph = false
			} else if !yield(reader.read(text, rest)) {
				return
			}
		}
	}
}

// outlineReader remembers what the lines so far have left open.
type outlineReader struct {
	fence       string
	inComment   bool
	inParagraph bool
}

// read takes a line that is not blank, and the text after it.
func (r *outlineReader) read(text, rest string) outlineLine {
	line := outlineLine{text: text}
	bare := strings.TrimLeft(text, " ")
	fenced := r.fence != ""
	switch {
	case fenced:
		if mdscan.ClosesFence(bare, r.fence) {
			r.fence = ""
		}
	case r.inComment || strings.HasPrefix(bare, "<!--"):
		r.inComment = !strings.Contains(bare, "-->")
	case mdscan.FenceOf(bare) != "":
		r.fence = mdscan.FenceOf(bare)
	case len(text)-len(bare) > 3: // indented code is no heading
	case mdscan.HeadingLevel(bare) > 0:
		line.level = mdscan.HeadingLevel(bare)
		line.heading = bare[line.level:]
	case !r.inParagraph && !strings.ContainsAny(bare[:1], "-+|>") && !strings.HasPrefix(bare, "* "):
		line.level = underlined(rest)
		line.heading = bare
	}
	r.inParagraph = line.level == 0 && !fenced && strings.Trim(bare, "-=") != ""
	return line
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
