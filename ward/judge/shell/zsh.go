package shell

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// A call does not say which shell will run it. Text is read as bash if it can be, and else as zsh.

// tryZsh follows text that is not bash, and reports whether it is zsh.
func (sh *Shell) tryZsh(text string) bool {
	file, err := syntax.NewParser(syntax.Variant(syntax.LangZsh)).Parse(strings.NewReader(text), "")
	if err != nil {
		return false
	}
	outer := sh.words.zsh
	sh.words.zsh = true
	sh.list(file.Stmts)
	sh.words.zsh = outer
	return true
}

// withoutGroups rewrites the brackets in a word of zsh's. A choice such as (a|b) becomes braces. A
// qualifier such as (.) is dropped: it narrows a wildcard, so what is left covers it.
func (e *expander) withoutGroups(word *syntax.Word) *syntax.Word {
	var parts []syntax.WordPart
	for i, part := range word.Parts {
		lit, ok := part.(*syntax.Lit)
		if !ok || !strings.HasPrefix(lit.Value, "(") {
			parts = append(parts, part)
			continue
		}
		inside := strings.TrimSuffix(lit.Value[1:], ")")
		isQualifier := i > 0 && i == len(word.Parts)-1
		switch {
		case isQualifier && runsCode(inside):
			e.shell.effects.Raise(CodeInWildcard, lit.Value)
		case strings.Contains(inside, "|"):
			parts = append(parts, &syntax.Lit{Value: "{" + strings.ReplaceAll(inside, "|", ",") + "}"})
		case !isQualifier:
			parts = append(parts, &syntax.Lit{Value: inside})
		case strings.HasSuffix(inside, ":h"):
			parts = append(parts, &syntax.Lit{Value: "/.."})
		default:
			e.state.DotGlob = e.state.DotGlob || strings.Contains(inside, "D")
		}
	}
	return &syntax.Word{Parts: parts}
}

// runsCode reports whether a glob qualifier has a command in it, as (e:'rm $REPLY':) has.
func runsCode(qualifier string) bool {
	qualifier, _, _ = strings.Cut(qualifier, ":s")
	return ContainsAny(qualifier, "$(", "`") || !strings.HasPrefix(qualifier, ":") &&
		ContainsAny(qualifier, "e:", "e'", `e"`, "e{", "e[", "e_", "e,", "e#", "e@", "e/", "e!")
}

// subject returns the values that an expansion starts from: a variable's, or those of one inside it.
func (e *expander) subject(p *syntax.ParamExp) []string {
	switch {
	case p.NestedParam != nil:
		return []string{e.text(&syntax.Word{Parts: []syntax.WordPart{p.NestedParam}})}
	case p.Param == nil:
		return []string{""}
	}
	return e.state.expansionOf(p.Param.Value)
}

// modifiers returns the h and t of ${name:h:t}. Read as bash, they look like the bounds of a slice.
func modifiers(p *syntax.ParamExp) []string {
	var names []string
	for _, modifier := range p.Modifiers {
		names = append(names, modifier.Value)
	}
	if p.Slice == nil {
		return names
	}
	for _, bound := range []syntax.ArithmExpr{p.Slice.Offset, p.Slice.Length} {
		if word, ok := bound.(*syntax.Word); ok && slices.Contains([]string{"h", "t", "r", "a", "A"}, word.Lit()) {
			names = append(names, word.Lit())
		}
	}
	return names
}

// modified applies zsh's modifiers and flags to the values of an expansion.
func (e *expander) modified(p *syntax.ParamExp, values []string) []string {
	for _, name := range modifiers(p) {
		values = slices.Clone(values)
		for i, value := range values {
			values[i] = e.modify(name, value)
		}
	}
	flags, argument := flagsOf(p)
	switch joined := func() string { return strings.Join(values, "\n") }; {
	case strings.Contains(flags, "e"):
		e.shell.Script(`: "` + joined() + `"`)
		return []string{Unknown}
	case strings.Contains(flags, "P"):
		return e.state.Variable(joined())
	case strings.Contains(flags, "f"):
		return Lines(joined())
	case strings.HasSuffix(flags, "s") && argument != "":
		return strings.Fields(strings.ReplaceAll(joined(), argument, " "))
	case strings.Contains(flags, "z"), p.Split == syntax.OptOn:
		return strings.Fields(joined())
	}
	return values
}

// flagsOf returns the letters of ${(@s:,:)name}, and the argument that follows between any two marks.
func flagsOf(p *syntax.ParamExp) (letters, argument string) {
	if p.Flags == nil {
		return "", ""
	}
	text := p.Flags.Value
	at := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && r != '@' })
	if at < 0 {
		return text, ""
	}
	argument, _, _ = strings.Cut(text[at+1:], text[at:at+1])
	return text[:at], argument
}

func (e *expander) modify(modifier, value string) string {
	if !e.budget.Spend(len(value) + 1) {
		return Unknown
	}
	switch modifier {
	case "h":
		if !IsUnknown(path.Base(value)) {
			return path.Dir(value)
		}
	case "t":
		return path.Base(value)
	case "r":
		return strings.TrimSuffix(value, path.Ext(value))
	case "a", "A", "P":
		return e.state.Abs(value)
	case "l":
		return strings.ToLower(value)
	case "u":
		return strings.ToUpper(value)
	case "q", "Q":
		return value
	}
	return Unknown
}
