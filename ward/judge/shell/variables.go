package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// wholeVariables lists the variables, named in capitals as the environment's are, whose whole value goes
// into the words. A length, a slice or a test of one does not count, nor does one whose value is known.
func (sh *Shell) wholeVariables(words []*syntax.Word) []string {
	var names []string
	var visit func(parts []syntax.WordPart)
	visit = func(parts []syntax.WordPart) {
		for _, part := range parts {
			switch part := part.(type) {
			case *syntax.DblQuoted:
				visit(part.Parts)
			case *syntax.ParamExp:
				if !givesWholeValue(part) {
					continue
				}
				name := part.Param.Value
				if name == strings.ToUpper(name) && slices.ContainsFunc(sh.State.Variable(name), IsUnknown) {
					names = append(names, name)
				}
			}
		}
	}
	for _, word := range words {
		visit(word.Parts)
	}
	return names
}

func givesWholeValue(p *syntax.ParamExp) bool {
	if p.Param == nil || p.Length || p.Excl || p.Slice != nil || p.Repl != nil {
		return false
	}
	return p.Exp == nil || p.Exp.Op != syntax.AlternateUnset && p.Exp.Op != syntax.AlternateUnsetOrNull
}

// FileOf returns the file into which the call sends a pipe, if it does.
func (d *Disk) FileOf(p *Pipe) (abs string, saved bool) {
	d.budget.Spend(len(d.files))
	for abs, written := range d.files {
		if written == p {
			return abs, true
		}
	}
	return "", false
}
