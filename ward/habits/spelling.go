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
)

// A slip of the keyboard must not switch a guard off, so it is read as what was meant, and reported.

// slip notes a line that is not read as it is written.
func (f *file) slip(at *yaml.Node, key, message, fix string) {
	noted := len(f.notes)
	f.note(at, key, message, fix)
	f.slips = append(f.slips, f.notes[noted:]...)
}

// bareWord keeps only the letters, in their plain lower-case forms.
func bareWord(text string) []rune {
	folded := []rune(strings.ToLower(norm.NFKC.String(text)))
	return slices.DeleteFunc(folded, func(r rune) bool { return !unicode.IsLetter(r) })
}

// meant returns the known word that is at most one wrong, missing, extra or swapped letter away.
func meant(written string, known ...string) (string, bool) {
	for _, word := range known {
		long := bareWord(written)
		short := bareWord(word)
		if len(long) < len(short) {
			long = short
			short = bareWord(written)
		}
		for len(short) > 0 && long[0] == short[0] {
			long = long[1:]
			short = short[1:]
		}
		for len(short) > 0 && long[len(long)-1] == short[len(short)-1] {
			long = long[:len(long)-1]
			short = short[:len(short)-1]
		}
		swapped := len(long) == 2 && len(short) == 2 && long[0] == short[1] && long[1] == short[0]
		if len(long) <= 1 || swapped {
			return word, true
		}
	}
	return "", false
}

// word returns the known word that a node holds, or that it misspells.
func (f *file) word(at *yaml.Node, key, written string, known ...string) (string, bool) {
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
func (f *file) respell(m fields, keys ...string) fields {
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

// withPlainPatterns adds to a rule that stops calls the ones that its pattern looks like.
func (f *file) withPlainPatterns(rule model.Rule, at *yaml.Node, key string) []model.Rule {
	rules := []model.Rule{rule}
	stops := rule.Effect == model.Deny || rule.Effect == model.Ask
	if !stops || rule.Check != model.CheckPattern || !strings.ContainsFunc(rule.Pattern, model.IsOddCharacter) {
		return rules
	}
	f.slip(at, key, quoteOdd(rule.Pattern)+" is also matched in plain characters", "type it again")
	for _, rule.Pattern = range plainPatterns(rule.Pattern) {
		if rule.Pattern != "" {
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
	plain = oneLine(plain)
	if entries, listed := strings.CutPrefix(plain, "- "); listed {
		return strings.Split(entries, " - ")
	}
	return []string{plain}
}
