package ward

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"familiar/model"
)

// Invariant is one entry of protected.invariants, such as "familiar.name == 'Wren'".
type Invariant struct {
	Text string
	// Fact is name, person, pronouns, purpose or coven; empty if Text cannot be evaluated.
	Fact     string
	Value    string
	includes bool
	line     int
}

func parseInvariant(text string, line int) Invariant {
	unknown := Invariant{Text: text, line: line}
	left, right, found := strings.Cut(text, " == ")
	before, after, includes := strings.Cut(text, " includes ")
	if includes = includes && (!found || len(before) < len(left)); includes {
		left = before
		right = after
	}
	fact, _ := strings.CutPrefix(strings.TrimSpace(left), "familiar.")
	value := strings.TrimSpace(right)
	if len(value) >= 2 && value[0] == '\'' && value[len(value)-1] == '\'' {
		value = value[1 : len(value)-1]
	} else if strings.HasPrefix(value, `"`) && json.Unmarshal([]byte(value), &value) != nil {
		return unknown
	}
	if value == "" || fact == strings.TrimSpace(left) || !slices.Contains([]string{"name", "person", "pronouns", "purpose", "coven"}, fact) {
		return unknown
	}
	return Invariant{Text: text, Fact: fact, Value: value, includes: includes, line: line}
}

// actual returns a fact as the workspace has it, and where it is written.
func (w *Ward) actual(fact string, id model.Identity) (value, source string) {
	switch fact {
	case "name":
		return id.Name, "IDENTITY.md"
	case "person":
		return w.Meta.Person, "meta.person"
	case "pronouns":
		return id.Pronouns, "IDENTITY.md"
	case "purpose":
		return id.Purpose, "SOUL.md"
	}
	return id.Coven, "IDENTITY.md"
}

func (w *Ward) holds(i Invariant, id model.Identity) bool {
	value, _ := w.actual(i.Fact, id)
	return i.Fact != "" && (value == i.Value || (i.includes && strings.Contains(value, i.Value)))
}

// Binding returns the invariants that a proposal is held to: the name and the
// person, and any other that is true now.
func (w *Ward) Binding(id model.Identity) []Invariant {
	if w == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(w.invariants), func(i Invariant) bool {
		return i.Fact != "name" && i.Fact != "person" && !w.holds(i, id)
	})
}

// Broken returns the invariants that are unknown or already false, and entries that
// have no effect. None of them stops the ward.
func (w *Ward) Broken(id model.Identity) []model.Problem {
	if w == nil {
		return nil
	}
	problems := slices.Clone(w.faults)
	for _, i := range w.invariants {
		if w.holds(i, id) {
			continue
		}
		problem := model.Problem{File: model.WardFile, Line: i.line, Field: "protected.invariants"}
		switch value, source := w.actual(i.Fact, id); {
		case i.Fact == "":
			problem.Message = fmt.Sprintf("the invariant %q is unknown, so it is not checked", i.Text)
			problem.Fix = "write familiar.name, person, pronouns, purpose or coven, then == or includes, then a value"
		case value == "":
			problem.Message = fmt.Sprintf("the invariant %q is false: %s gives no %s", i.Text, source, i.Fact)
			problem.Fix = "add it there, or remove the invariant"
		default:
			problem.Message = fmt.Sprintf("the invariant %q is false: %s says %q", i.Text, source, value)
			problem.Fix = "make the two agree"
		}
		problems = append(problems, problem)
	}
	return problems
}
