package habits

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"familiar/model"
)

// syntaxProblem gives an error of the YAML library a line and a way out.
func syntaxProblem(path, text string, err error) model.Problem {
	const fix = "indent with spaces, and quote text that starts with * or holds a colon"
	p := model.Problem{File: path, Fix: fix}
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	// For the faults below, and any on the first line, the library names no line.
	at := 0
	if _, err := fmt.Sscanf(message, "line %d:", &p.Line); err == nil {
		_, message, _ = strings.Cut(message, ": ")
	} else if anchor, ok := strings.CutPrefix(message, "unknown anchor '"); ok {
		anchor, _, _ = strings.Cut(anchor, "'")
		at = strings.Index(text, "*"+anchor)
	} else if strings.Contains(message, "UTF-8") || strings.Contains(message, "control characters") {
		at = strings.IndexFunc(text, func(r rune) bool {
			return r == utf8.RuneError || unicode.IsControl(r) && !unicode.IsSpace(r)
		})
		p.Fix = "save the file as UTF-8 text"
	}
	p.Line = cmp.Or(p.Line, 1+strings.Count(text[:max(at, 0)], "\n"))
	p.Message = "not valid YAML: " + message
	blameOddCharacter(&p, text)
	return p
}

// blameOddCharacter names an odd character on a problem's line or the one before, since
// the parser may stumble only after it. Curly quotes and dashes are at home in prose, so
// they count only at a line's start.
func blameOddCharacter(p *model.Problem, text string) {
	lines := strings.Split(text, "\n")
	for number := max(p.Line-1, 1); number <= min(p.Line, len(lines)); number++ {
		line, _, _ := strings.Cut(" "+lines[number-1], " #")
		line = strings.TrimLeft(line, " ")
		key, _, _ := strings.Cut(line, ": ")
		for at, r := range line {
			unseen := !unicode.IsGraphic(r) || unicode.IsSpace(r)
			if model.IsOddCharacter(r) && (unseen || at == 0 || (r == '：' && at < len(key))) {
				p.Line = number
				p.Fix = "the line has " + model.NameCharacter(r) +
					"; delete it, or type the plain character in its place"
				return
			}
		}
	}
}
