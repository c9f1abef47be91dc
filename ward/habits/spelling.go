package habits

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"familiar/model"
	"familiar/model/words"
)

// A slip of the keyboard must not switch a guard off, so it is read as what was meant, and reported.

// slip notes a line that is not read as it is written.
func (f *yamlFile) slip(at *yaml.Node, key, message, fix string) {
	noted := len(f.notes)
	f.note(at, key, message, fix)
	f.slips = append(f.slips, f.notes[noted:]...)
}

// bareWord keeps only the letters, in their plain lower-case forms.
func bareWord(text string) []rune {
	folded := []rune(strings.ToLower(norm.NFKC.String(text)))
	return slices.DeleteFunc(folded, func(r rune) bool { return !unicode.IsLetter(r) })
}

// meant returns the first known word that is at most one slip away from what is written.
func meant(written string, known ...string) (string, bool) {
	for _, word := range known {
		if oneSlipApart(bareWord(written), bareWord(word)) {
			return word, true
		}
	}
	return "", false
}

// oneSlipApart allows for one wrong, missing or extra letter, or for two that are swapped.
func oneSlipApart(a, b []rune) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a = a[1:]
		b = b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a = a[:len(a)-1]
		b = b[:len(b)-1]
	}
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return max(len(a), len(b)) <= 1 || swapped
}

// word returns the known word that a node holds, or that it misspells.
func (f *yamlFile) word(at *yaml.Node, key, written string, known ...string) (string, bool) {
	if exact := strings.ReplaceAll(strings.ToLower(written), "-", "_"); slices.Contains(known, exact) {
		return exact, true
	}
	word, ok := meant(written, known...)
	if ok {
		f.slip(at, key, fmt.Sprintf("%s is read as %s", quoteOdd(written), word), "correct its spelling")
	}
	return word, ok
}

// respell moves each misspelling of these keys to its right name, unless that is set too.
func (f *yamlFile) respell(m fields, keys ...string) fields {
	for _, name := range slices.Sorted(maps.Keys(m)) {
		key, ok := meant(name, keys...)
		if _, set := m[key]; ok && !set {
			f.word(m[name].key, key, name, key)
			m[key] = m[name]
			delete(m, name)
		}
	}
	return m
}

// quoteOdd quotes a text, and names the first character in it that is not what it seems.
func quoteOdd(text string) string {
	if at := strings.IndexFunc(text, model.IsOddCharacter); at >= 0 {
		return fmt.Sprintf("%q, with %s,", text, model.NameCharacter([]rune(text[at:])[0]))
	}
	return fmt.Sprintf("%q", text)
}

// withPlainPatterns returns a rule and, if it stops calls but has odd characters in its pattern,
// a copy for each plain pattern that may have been meant.
func (f *yamlFile) withPlainPatterns(rule model.Rule, at *yaml.Node, key string) []model.Rule {
	rules := []model.Rule{rule}
	stops := rule.Effect == model.Deny || rule.Effect == model.Ask
	odd := strings.ContainsFunc(rule.Pattern, model.IsOddCharacter)
	if !stops || rule.Check != model.CheckPattern || !odd {
		return rules
	}
	f.slip(at, key, quoteOdd(rule.Pattern)+" is also matched in plain characters", "type it again")
	for _, pattern := range plainPatterns(rule.Pattern) {
		if pattern != "" {
			rule.Pattern = pattern
			rules = append(rules, rule)
		}
	}
	return rules
}

// plainPatterns returns what a pattern with odd characters was meant to be. YAML reads list
// entries whose dashes are followed by odd spaces as one text, so there may be several.
func plainPatterns(pattern string) []string {
	plain := strings.Map(func(r rune) rune {
		switch {
		case !model.IsOddCharacter(r):
			return r
		case unicode.IsSpace(r):
			return ' '
		case unicode.Is(unicode.Pd, r):
			return '-'
		case r >= '！' && r <= '～':
			return r - '！' + '!'
		}
		return -1
	}, pattern)
	plain = words.OneLine(plain)
	if entries, listed := strings.CutPrefix(plain, "- "); listed {
		return strings.Split(entries, " - ")
	}
	return []string{plain}
}
