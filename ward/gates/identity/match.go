package identity

import (
	"iter"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"familiar/model/mdscan"
)

// reach is how many bytes a rule looks at, and how many a claim keeps on each side of its phrase.
const reach = 160

// matcher is a rule, with the ways in which its matches can begin with one byte.
type matcher struct {
	rule     rule
	compiled *regexp.Regexp
	prefixes []string
}

// matchers files the rules by first byte. Searching each sentence with each
// pattern instead takes seconds for a large proposal.
var matchers = sync.OnceValue(func() *[256][]matcher {
	var table [256][]matcher
	for _, r := range rules() {
		compiled := regexp.MustCompile(`^(?:` + r.pattern + `)`)
		// Neither can fail, since the pattern has just compiled.
		parsed, _ := syntax.Parse(r.pattern, syntax.Perl)
		program, _ := syntax.Compile(parsed.Simplify())
		byByte := map[byte][]string{}
		for _, prefix := range prefixes(program, uint32(program.Start), "") {
			byByte[prefix[0]] = append(byByte[prefix[0]], prefix)
		}
		for first, list := range byByte {
			slices.Sort(list)
			table[first] = append(table[first], matcher{r, compiled, slices.Compact(list)})
		}
	}
	return &table
})

// prefixes returns the literal beginnings of all that a program matches from an instruction on.
func prefixes(program *syntax.Prog, at uint32, prefix string) []string {
	const longEnough = 8
	if len(prefix) >= longEnough {
		return []string{prefix}
	}
	switch step := program.Inst[at]; step.Op {
	case syntax.InstAlt:
		return append(prefixes(program, step.Out, prefix), prefixes(program, step.Arg, prefix)...)
	case syntax.InstRune1:
		return prefixes(program, step.Out, prefix+string(step.Rune))
	case syntax.InstNop, syntax.InstCapture:
		return prefixes(program, step.Out, prefix)
	default:
		return []string{prefix}
	}
}

// claims yields each match of each rule in a sentence.
func claims(text string) iter.Seq2[rule, claim] {
	return func(yield func(rule, claim) bool) {
		lower := lowerInPlace(text)
		table := matchers()
		cased := hasLowerCaseWord(text)
		for i := range len(lower) {
			insideWord := i > 0 && lower[i] < utf8.RuneSelf && lower[i-1] >= 'a' && lower[i-1] <= 'z'
			if insideWord {
				continue
			}
			for _, m := range table[lower[i]] {
				c, ok := m.claimAt(text, lower, i)
				c.cased = cased
				if ok && !yield(m.rule, c) {
					return
				}
			}
		}
	}
}

// claimAt matches the rule at one offset of a sentence, given as written and in lower case.
func (m matcher) claimAt(text, lower string, start int) (claim, bool) {
	ahead := lower[start:min(start+reach, len(lower))]
	if !slices.ContainsFunc(m.prefixes, func(p string) bool { return strings.HasPrefix(ahead, p) }) {
		return claim{}, false
	}
	at := m.compiled.FindStringSubmatchIndex(ahead)
	if at == nil {
		return claim{}, false
	}
	from := max(start-reach, 0)
	end := start + at[1]
	c := claim{
		before: lower[from:start],
		phrase: lower[start:end],
		after:  lower[end:min(end+reach, len(lower))],
	}
	if captured := len(at) > 2 && at[2] >= 0; captured {
		c.word = text[start+at[2] : start+at[3]]
	} else {
		c.word = lastWord(text[from:start])
	}
	return c, true
}

// lowerInPlace leaves the few letters whose lower case has another length, so no offset moves.
func lowerInPlace(text string) string {
	return strings.Map(func(r rune) rune {
		if small := unicode.ToLower(r); utf8.RuneLen(small) == utf8.RuneLen(r) {
			return small
		}
		return r
	}, text)
}

// lastWord returns the word that ends a text, or else "it", which no rule takes for a name.
func lastWord(text string) string {
	text = strings.TrimRight(text, ` "”'`)
	if word := text[len(strings.TrimRightFunc(text, mdscan.IsWordRune)):]; word != "" {
		return word
	}
	return "it"
}

func hasLowerCaseWord(text string) bool {
	for word := range strings.FieldsSeq(text) {
		if first, _ := utf8.DecodeRuneInString(word); unicode.IsLower(first) {
			return true
		}
	}
	return false
}
