package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// maxBraceWords is how many words the braces of one word may become.
const maxBraceWords = 256

// expander turns the words of the syntax tree into text.
type expander struct {
	// shell follows the commands inside a substitution.
	shell  *Shell
	budget *Budget
	state  *State
	disk   *Disk
	// zsh is set while the text is zsh's.
	zsh bool
}

// fields expands words into a command's arguments.
func (e *expander) fields(words ...*syntax.Word) []string {
	b := fieldBuilder{fields: make([]string, 0, len(words))}
	for _, word := range words {
		if e.zsh {
			word = e.withoutGroups(word)
		}
		lit, ok := word.Parts[0].(*syntax.Lit)
		if ok && len(word.Parts) == 1 && !strings.ContainsAny(lit.Value, `\~{*?[`) {
			b.fields = append(b.fields, lit.Value)
			continue
		}
		for _, each := range e.braces(word) {
			e.expand(&b, each.Parts, false)
			b.end()
		}
	}
	return b.fields
}

// text expands a word that the shell neither splits nor matches against files.
func (e *expander) text(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	b := fieldBuilder{whole: true}
	e.expand(&b, word.Parts, false)
	b.end()
	return strings.Join(b.fields, " ")
}

func (e *expander) hereDocument(r *syntax.Redirect) string {
	if r.Hdoc == nil {
		return ""
	}
	body := r.Hdoc.Lit()
	if delimiter := r.Word.Lit(); delimiter != "" && !strings.Contains(delimiter, `\`) {
		b := fieldBuilder{whole: true}
		e.expand(&b, r.Hdoc.Parts, true)
		b.end()
		body = strings.Join(b.fields, " ")
	}
	if !e.budget.Spend(len(body)) || r.Op == syntax.Hdoc {
		return body
	}
	var unindented strings.Builder
	for line := range strings.Lines(body) {
		unindented.WriteString(strings.TrimLeft(line, "\t"))
	}
	return unindented.String()
}

func (e *expander) braces(word *syntax.Word) []*syntax.Word {
	split := *word
	if !syntax.SplitBraces(&split) {
		return []*syntax.Word{word}
	}
	var words []*syntax.Word
	for each, err := range expand.BracesSeq(nil, &split) {
		if err != nil || len(words) == maxBraceWords {
			// More numbers change nothing, but more names might.
			if slices.ContainsFunc(split.Parts, isBraceList) {
				e.budget.exhaust()
			}
			break
		}
		if !e.budget.Spend(StepCost + len(each.Parts)) {
			break
		}
		words = append(words, each)
	}
	return words
}

func isBraceList(part syntax.WordPart) bool {
	braces, ok := part.(*syntax.BraceExp)
	return ok && (!braces.Sequence || !strings.ContainsAny(braces.Elems[0].Lit(), "0123456789"))
}

func (e *expander) expand(b *fieldBuilder, parts []syntax.WordPart, quoted bool) {
	for i, part := range parts {
		var values []string
		switch part := part.(type) {
		case *syntax.Lit:
			text := part.Value
			if i == 0 && !quoted && strings.HasPrefix(text, "~") {
				user, _, _ := strings.Cut(text, "/")
				b.add(e.state.tildePrefix(user))
				text = text[len(user):]
			}
			if e.budget.Spend(len(text)) && text != "" {
				b.addLiteral(text, quoted)
			}
		case *syntax.SglQuoted:
			text := part.Value
			if part.Dollar {
				text, _ = expand.Literal(nil, &syntax.Word{Parts: parts[i : i+1]})
			}
			if e.budget.Spend(len(text)) {
				b.add(text)
			}
		case *syntax.DblQuoted:
			b.started = b.started || len(part.Parts) == 0
			e.expand(b, part.Parts, true)
		case *syntax.ParamExp:
			values = e.modified(part, e.parameter(part))
		case *syntax.CmdSubst:
			values = []string{e.substituted(part.Stmts)}
		case *syntax.ProcSubst:
			name := "/dev/fd/" + strconv.Itoa(63+len(e.disk.files))
			e.disk.Remember(name, e.shell.capture(part.Stmts))
			b.add(name)
		case *syntax.ExtGlob:
			e.extendedGlob(b, part)
		default:
			e.substitutions(part)
			b.add(UnknownNotEmpty)
		}
		for _, value := range values {
			if !e.budget.Spend(len(value) + 1) {
				return
			}
		}
		b.addValues(values, quoted)
	}
}

// extendedGlob widens !(a) and @(a|b) to the plain wildcard that covers them.
func (e *expander) extendedGlob(b *fieldBuilder, glob *syntax.ExtGlob) {
	if glob.Op == syntax.GlobOne && !strings.Contains(glob.Pattern.Value, "|") {
		b.addLiteral(glob.Pattern.Value, false)
		return
	}
	b.add(AnyRun)
}

// substitutions follows the commands inside a node whose own value does not matter.
func (e *expander) substitutions(node syntax.Node) {
	syntax.Walk(node, func(inner syntax.Node) bool {
		switch inner := inner.(type) {
		case *syntax.CmdSubst:
			e.shell.capture(inner.Stmts)
		case *syntax.ProcSubst:
			e.shell.capture(inner.Stmts)
		default:
			return e.budget.Spend(1)
		}
		return false
	})
}

func (e *expander) parameter(p *syntax.ParamExp) []string {
	if !e.budget.Enter() {
		return nil
	}
	defer e.budget.Leave()
	if p.Length || p.IsSet || p.Slice != nil && modifiers(p) == nil || p.Names != 0 {
		e.substitutions(p)
		return []string{Unknown}
	}
	if p.Param != nil && p.Exp != nil && (p.Exp.Op == syntax.ErrorUnset || p.Exp.Op == syntax.ErrorUnsetOrNull) {
		e.state.vouchFor(p.Param.Value)
	}
	values := e.subject(p)
	for _, subscript := range p.Subscripts {
		e.substitutions(subscript)
	}
	if p.Excl {
		values = e.state.Variable(strings.Join(values, ""))
	}
	if p.Index != nil {
		e.substitutions(p.Index)
		if index, ok := p.Index.(*syntax.Word); ok {
			n, err := strconv.Atoi(index.Lit())
			if e.zsh {
				n-- // it counts from 1
			}
			if err == nil && n >= 0 && n < len(values) {
				values = values[n : n+1]
			}
		}
	}
	if p.Repl == nil && p.Exp == nil {
		return values
	}
	value := strings.Join(values, " ")
	if p.Exp != nil {
		value = e.operate(p.Exp.Op, value, e.text(p.Exp.Word))
		if p.Param != nil && (p.Exp.Op == syntax.AssignUnset || p.Exp.Op == syntax.AssignUnsetOrNull) {
			e.state.Set(p.Param.Value, value)
		}
		return []string{value}
	}
	old := e.text(p.Repl.Orig)
	with := e.text(p.Repl.With)
	times := 1
	if p.Repl.All {
		times = strings.Count(value, old)
	}
	if strings.ContainsAny(old, "*?[#%"+Unknown) || !e.budget.Spend(len(value)+times*len(with)) {
		return []string{Unknown}
	}
	return []string{strings.Replace(value, old, with, times)}
}

// operate applies ${value OP operand}.
func (e *expander) operate(op syntax.ParExpOperator, value, operand string) string {
	switch op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if value == "" || value == Unknown && operand != "" {
			return operand
		}
		return value
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		if value == Unknown {
			return UnknownNotEmpty
		}
		return value
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		return operand
	case syntax.UpperAll:
		return strings.ToUpper(value)
	case syntax.LowerAll:
		return strings.ToLower(value)
	case syntax.RemSmallPrefix, syntax.RemLargePrefix, syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		if len(value) > MaxPathBytes || !e.budget.Spend(len(value)*(len(value)+len(operand))/StepCost) {
			return Unknown
		}
		return trim(op, value, operand)
	}
	return Unknown
}

// trim applies ${value#pattern} and its three relatives, by trying each place to cut in turn.
func trim(op syntax.ParExpOperator, value, pattern string) string {
	fromEnd := op == syntax.RemLargePrefix || op == syntax.RemSmallSuffix
	cutsSuffix := op == syntax.RemSmallSuffix || op == syntax.RemLargeSuffix
	for n := range len(value) + 1 {
		if fromEnd {
			n = len(value) - n
		}
		if cutsSuffix && MatchText(pattern, value[n:]) {
			return value[:n]
		}
		if !cutsSuffix && MatchText(pattern, value[:n]) {
			return value[n:]
		}
	}
	return value
}
