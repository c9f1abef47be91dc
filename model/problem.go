package model

import (
	"fmt"
	"strings"
)

// Problem is a fault in a file: where it is, what is wrong, and the way out.
type Problem struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	Field   string `json:"field"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

func (p Problem) Error() string {
	text := p.File
	if p.Line > 0 {
		text += fmt.Sprintf(":%d", p.Line)
	}
	text += ": " + p.Message
	if p.Fix != "" {
		text += "; " + p.Fix
	}
	return text
}

// Property is one of the contract's five, and what keeps a workspace from meeting it.
type Property struct {
	Name  string    `json:"name"`
	Unmet []Problem `json:"unmet,omitempty"`
}

// BlameOddSpace makes a syntax problem name a no-break space, which no one can see,
// on its line or the one before: a parser may stumble only after it.
func (p *Problem) BlameOddSpace(text string) {
	lines := strings.Split(text, "\n")
	for number := max(p.Line-1, 1); number <= min(p.Line, len(lines)); number++ {
		if line := strings.TrimSpace(lines[number-1]); !strings.HasPrefix(line, "#") && strings.Contains(lines[number-1], "\u00a0") {
			p.Line, p.Fix = number, "the line has a no-break space (U+00A0); type a plain space in its place"
			return
		}
	}
}
