package judge

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"familiar/model/redact"
)

// An expanded word is a string in which control bytes mark what the shell has yet to do.
// Wildcards stay unexpanded until a path matters.
const (
	anyRun   = "\x01"
	anyChar  = "\x02"
	anyOfSet = "\x03"
	// unknown is text that exists only when the command runs.
	unknown = "\x04"
	// unknownNotEmpty is unknown text that the shell has checked, as in ${NAME:?}.
	unknownNotEmpty = unknown + unknown

	maxBraceWords = 256
	maxShownRunes = 120
)

func isUnknown(word string) bool   { return strings.Contains(word, unknown) }
func hasWildcard(word string) bool { return strings.ContainsAny(word, anyRun+anyChar+anyOfSet) }

// wildcards marks the wildcards of unquoted text.
func wildcards(text string) string { return swapBytes(text, "*?[", anyRun+anyChar+anyOfSet) }

// plain is a word as it was typed.
func plain(word string) string { return swapBytes(word, anyRun+anyChar+anyOfSet, "*?[") }

func swapBytes(text, from, to string) string {
	if !strings.ContainsAny(text, from) {
		return text
	}
	swapped := []byte(text)
	for i, c := range swapped {
		if at := strings.IndexByte(from, c); at >= 0 {
			swapped[i] = to[at]
		}
	}
	return string(swapped)
}

// globSyntax writes a word for path.Match.
func globSyntax(word string) string {
	for _, special := range [...]string{`\`, "*", "?", "["} {
		word = strings.ReplaceAll(word, special, `\`+special)
	}
	return plain(strings.ReplaceAll(word, anyOfSet+"!", anyOfSet+"^"))
}

// shown is a word fit for a reason: masked before it is cut short, so that no part of a secret is left.
func shown(word string) string {
	text := []rune(redact.Mask(strings.ReplaceAll(plain(word), unknown, "…")))
	if len(text) > maxShownRunes {
		return string(text[:maxShownRunes]) + "…"
	}
	return string(text)
}

// fields expands words into a command's arguments.
func (h *hearing) fields(words ...*syntax.Word) []string {
	b := fieldBuilder{fields: make([]string, 0, len(words))}
	for _, word := range words {
		if lit, ok := word.Parts[0].(*syntax.Lit); ok && len(word.Parts) == 1 && !strings.ContainsAny(lit.Value, `\~{*?[`) {
			b.fields = append(b.fields, lit.Value)
			continue
		}
		for _, each := range h.braces(word) {
			h.expand(&b, each.Parts, false)
			b.end()
		}
	}
	return b.fields
}

// text expands a word that the shell neither splits nor matches against files.
func (h *hearing) text(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	b := fieldBuilder{whole: true}
	h.expand(&b, word.Parts, false)
	b.end()
	return strings.Join(b.fields, " ")
}

func (h *hearing) braces(word *syntax.Word) []*syntax.Word {
	split := *word
	if !syntax.SplitBraces(&split) {
		return []*syntax.Word{word}
	}
	var words []*syntax.Word
	for each, err := range expand.BracesSeq(nil, &split) {
		if err != nil || len(words) == maxBraceWords {
			// More numbers change nothing, but more names might.
			if slices.ContainsFunc(split.Parts, isBraceList) {
				h.spend(h.budget + 1)
			}
			break
		}
		if !h.spend(stepCost + len(each.Parts)) {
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

type fieldBuilder struct {
	fields  []string
	current []byte
	started bool
	// whole turns off splitting and wildcards.
	whole bool
}

func (b *fieldBuilder) add(text string) {
	b.current = append(b.current, text...)
	b.started = true
}

func (b *fieldBuilder) end() {
	if b.started {
		b.fields = append(b.fields, string(b.current))
	}
	b.current = b.current[:0]
	b.started = false
}

// addValues adds the result of an expansion, which is split at spaces unless quoted.
func (b *fieldBuilder) addValues(values []string, quoted bool) {
	for i, value := range values {
		if i > 0 {
			b.end()
		}
		if quoted || b.whole {
			b.add(value)
			continue
		}
		for _, c := range []byte(wildcards(value)) {
			if c == ' ' || c == '\t' || c == '\n' {
				b.end()
			} else {
				b.current = append(b.current, c)
				b.started = true
			}
		}
	}
}

func (b *fieldBuilder) addLiteral(text string, quoted bool) {
	for {
		before, after, escaped := strings.Cut(text, `\`)
		if !quoted && !b.whole {
			before = wildcards(before)
		}
		b.add(before)
		if !escaped || after == "" {
			return
		}
		if quoted && !strings.ContainsAny(after[:1], "$`\"\\") {
			b.add(`\`)
		}
		b.add(after[:1])
		text = after[1:]
	}
}

func (h *hearing) expand(b *fieldBuilder, parts []syntax.WordPart, quoted bool) {
	for i, part := range parts {
		var values []string
		switch part := part.(type) {
		case *syntax.Lit:
			text := part.Value
			if i == 0 && !quoted && strings.HasPrefix(text, "~") {
				user, _, _ := strings.Cut(text, "/")
				b.add(h.tildePrefix(user))
				text = text[len(user):]
			}
			if h.spend(len(text)) && text != "" {
				b.addLiteral(text, quoted)
			}
		case *syntax.SglQuoted:
			text := part.Value
			if part.Dollar {
				text, _ = expand.Literal(nil, &syntax.Word{Parts: parts[i : i+1]})
			}
			if h.spend(len(text)) {
				b.add(text)
			}
		case *syntax.DblQuoted:
			b.started = b.started || len(part.Parts) == 0
			h.expand(b, part.Parts, true)
		case *syntax.ParamExp:
			values = h.parameter(part)
		case *syntax.CmdSubst:
			values = []string{strings.TrimRight(h.drain(h.capture(part.Stmts)), "\n")}
		case *syntax.ProcSubst:
			name := "/dev/fd/" + strconv.Itoa(63+len(h.files))
			h.remember(name, h.capture(part.Stmts))
			b.add(name)
		case *syntax.ExtGlob:
			h.extendedGlob(b, part)
		default:
			h.substitutions(part)
			b.add(unknownNotEmpty)
		}
		for _, value := range values {
			if !h.spend(len(value) + 1) {
				return
			}
		}
		b.addValues(values, quoted)
	}
}

// extendedGlob widens !(a) and @(a|b) to the plain wildcard that covers them.
func (h *hearing) extendedGlob(b *fieldBuilder, glob *syntax.ExtGlob) {
	if glob.Op == syntax.GlobOne && !strings.Contains(glob.Pattern.Value, "|") {
		b.addLiteral(glob.Pattern.Value, false)
		return
	}
	b.add(anyRun)
}

func (h *hearing) tildePrefix(prefix string) string {
	switch prefix {
	case "~":
		return strings.Join(h.variable("HOME"), " ")
	case "~+":
		return h.dirs[0]
	case "~-":
		return strings.Join(h.variable("OLDPWD"), " ")
	}
	return h.tilde(prefix)
}

// substitutions judges the commands inside a node whose own value does not matter.
func (h *hearing) substitutions(node syntax.Node) {
	syntax.Walk(node, func(inner syntax.Node) bool {
		switch inner := inner.(type) {
		case *syntax.CmdSubst:
			h.capture(inner.Stmts)
		case *syntax.ProcSubst:
			h.capture(inner.Stmts)
		default:
			return h.spend(1)
		}
		return false
	})
}

func (h *hearing) variable(name string) []string {
	if values, set := h.vars[name]; set {
		return values
	}
	value := unknown
	switch name {
	case "@", "*":
		if h.params != nil {
			return h.params[1:]
		}
	case "HOME":
		value = h.Home
	case "PWD":
		value = h.dirs[0]
	case "USER", "LOGNAME":
		value = path.Base(h.Home)
	case "IFS":
		value = " "
	case "SHELL", "BASH":
		value = "bash"
	case "EDITOR", "VISUAL":
		value = "vi"
	case "TMPDIR":
		value = "/tmp"
	case "XDG_CONFIG_HOME":
		value = h.Home + "/.config"
	case "XDG_STATE_HOME":
		value = path.Dir(h.Paths.StateRoot)
	case "FAMILIAR_STATE":
		value = h.Paths.StateRoot
	case "FAMILIAR_DIR", "AGENT_WORKSPACE", "OPENCLAW_WORKSPACE_DIR":
		value = h.Paths.Workspace
	default:
		if n, err := strconv.Atoi(name); err == nil && n >= 0 && n < len(h.params) {
			value = h.params[n]
		}
	}
	return []string{value}
}

func (h *hearing) parameter(p *syntax.ParamExp) []string {
	if !h.enter() {
		return nil
	}
	defer h.leave()
	if p.Param == nil || p.Length || p.Slice != nil || p.Names != 0 {
		h.substitutions(p)
		return []string{unknown}
	}
	values := h.variable(p.Param.Value)
	if p.Excl {
		values = h.variable(strings.Join(values, ""))
	}
	if p.Index != nil {
		h.substitutions(p.Index)
		if index, ok := p.Index.(*syntax.Word); ok {
			if n, err := strconv.Atoi(index.Lit()); err == nil && n >= 0 && n < len(values) {
				values = values[n : n+1]
			}
		}
	}
	if p.Repl == nil && p.Exp == nil {
		return values
	}
	value := strings.Join(values, " ")
	if p.Exp != nil {
		return []string{h.operate(p.Exp.Op, value, h.text(p.Exp.Word))}
	}
	old := h.text(p.Repl.Orig)
	with := h.text(p.Repl.With)
	times := 1
	if p.Repl.All {
		times = strings.Count(value, old)
	}
	if strings.ContainsAny(old, "*?[#%"+unknown) || !h.spend(len(value)+times*len(with)) {
		return []string{unknown}
	}
	return []string{strings.Replace(value, old, with, times)}
}

// operate applies ${value OP operand}.
func (h *hearing) operate(op syntax.ParExpOperator, value, operand string) string {
	switch op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if value == "" || value == unknown && operand != "" {
			return operand
		}
		return value
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		return strings.Replace(value, unknown, unknownNotEmpty, 1)
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		return operand
	case syntax.UpperAll:
		return strings.ToUpper(value)
	case syntax.LowerAll:
		return strings.ToLower(value)
	case syntax.RemSmallPrefix, syntax.RemLargePrefix, syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		if len(value) > maxPathBytes || !h.spend(len(value)*(len(value)+len(operand))/stepCost) {
			return unknown
		}
		return trim(op, value, operand)
	}
	return unknown
}

func trim(op syntax.ParExpOperator, value, pattern string) string {
	for n := range len(value) + 1 {
		if op == syntax.RemLargePrefix || op == syntax.RemSmallSuffix {
			n = len(value) - n
		}
		cut := value[:n]
		kept := value[n:]
		if op == syntax.RemSmallSuffix || op == syntax.RemLargeSuffix {
			cut, kept = kept, cut
		}
		if matchText(pattern, cut) {
			return kept
		}
	}
	return value
}
