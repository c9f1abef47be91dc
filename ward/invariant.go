package ward

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"familiar/model"
)

// Fact is a part of the familiar's identity that an invariant can pin down.
type Fact string

// The facts, as an invariant spells them after "familiar.".
const (
	FactName     Fact = "name"
	FactPerson   Fact = "person"
	FactPronouns Fact = "pronouns"
	FactPurpose  Fact = "purpose"
	FactCoven    Fact = "coven"
)

func (f Fact) known() bool {
	return slices.Contains([]Fact{FactName, FactPerson, FactPronouns, FactPurpose, FactCoven}, f)
}

// Invariant is one entry of protected.invariants, such as "familiar.name == 'Wren'".
type Invariant struct {
	Text string
	// Fact and Value are empty if Text cannot be evaluated.
	Fact  Fact
	Value string
	// includes means that the fact need only contain the value, and not equal it.
	includes bool
	line     int
}

func parseInvariant(text string, line int) Invariant {
	subject, operand, includes := splitAtOperator(text)
	name, prefixed := strings.CutPrefix(strings.TrimSpace(subject), "familiar.")
	value := unquote(strings.TrimSpace(operand))
	if !prefixed || !Fact(name).known() || value == "" {
		return Invariant{Text: text, line: line}
	}
	return Invariant{Text: text, Fact: Fact(name), Value: value, includes: includes, line: line}
}

// splitAtOperator cuts at whichever operator comes first, since the value may hold the other.
func splitAtOperator(text string) (subject, operand string, includes bool) {
	subject, operand, _ = strings.Cut(text, " == ")
	if before, after, found := strings.Cut(text, " includes "); found && len(before) < len(subject) {
		return before, after, true
	}
	return subject, operand, false
}

// unquote reads a value in single, double or no quotes. It returns "" for broken double quotes.
func unquote(value string) string {
	if len(value) >= 2 && value[0] == '\'' && value[len(value)-1] == '\'' {
		return value[1 : len(value)-1]
	}
	if strings.HasPrefix(value, `"`) && json.Unmarshal([]byte(value), &value) != nil {
		return ""
	}
	return value
}

// actual returns a fact as the workspace has it, and where it is written.
func (w *Ward) actual(fact Fact, id model.Identity) (value, source string) {
	switch fact {
	case FactName:
		return id.Name, model.IdentityFile
	case FactPerson:
		return w.Meta.Person, "meta.person"
	case FactPronouns:
		return id.Pronouns, model.IdentityFile
	case FactPurpose:
		return id.Purpose, model.SoulFile
	}
	return id.Coven, model.IdentityFile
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
		return i.Fact != FactName && i.Fact != FactPerson && !w.holds(i, id)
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
			problem.Fix = "write familiar.name, person, pronouns, purpose or coven, " +
				"then == or includes, then a value"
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
