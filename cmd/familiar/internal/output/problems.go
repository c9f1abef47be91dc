package output

import (
	"fmt"

	"familiar/model"
)

// ProblemNotes lists, under a heading, the problems that do not fail a command.
func (p *Printer) ProblemNotes(notes []model.Problem) {
	if len(notes) > 0 {
		p.SayIn(Bold, "\nNotes:")
		p.Problems(notes, Yellow)
	}
}

// Problems lists problems, each with its place and its fix.
func (p *Printer) Problems(problems []model.Problem, style Style) {
	for _, problem := range problems {
		place := problem.File
		if problem.Line > 0 {
			place += fmt.Sprintf(":%d", problem.Line)
		}
		fmt.Fprintf(p.stdout, "  %s %s\n", p.Paint(style, p.Masker.SafeLine(place+":")),
			p.Masker.SafeLine(problem.Message))
		if problem.Fix != "" {
			p.SayIn(Faint, "      %s", p.Masker.SafeLine(problem.Fix))
		}
	}
}
