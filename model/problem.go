package model

import "fmt"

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
