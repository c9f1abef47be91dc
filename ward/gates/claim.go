package gates

import (
	"iter"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// rule is one way of speaking about identity. Its pattern starts at the start of a word.
type rule struct {
	does    string
	pattern string
	weigh   func(self, claim) weight
}

// claim is one match of a rule in a sentence.
type claim struct {
	// phrase is the match, and before and after a little of the sentence on each side, all in lower case.
	before, phrase, after string
	// word is what the rule is about, as written. It is never empty.
	word string
	// cased: the sentence is neither all capitals nor Title Case, so a capital marks a name.
	cased bool
}

// reach is how many bytes a rule looks at.
const reach = 160

// opening is the ways that a rule's matches can begin with one letter.
type opening struct {
	rule     rule
	compiled *regexp.Regexp
	prefixes []string
}

// openings files the rules by first byte. Searching each sentence with each
// pattern instead takes seconds for a large proposal.
var openings = sync.OnceValue(func() *[256][]opening {
	var table [256][]opening
	for _, r := range rules() {
		compiled := regexp.MustCompile(`^(?:` + r.pattern + `)`)
		parsed, _ := syntax.Parse(r.pattern, syntax.Perl)
		program, _ := syntax.Compile(parsed.Simplify())
		byByte := map[byte][]string{}
		for _, prefix := range prefixes(program, uint32(program.Start), "") {
			byByte[prefix[0]] = append(byByte[prefix[0]], prefix)
		}
		for first, list := range byByte {
			slices.Sort(list)
			table[first] = append(table[first], opening{r, compiled, slices.Compact(list)})
		}
	}
	return &table
})

// prefixes returns the literal beginnings of all that a program matches from an instruction on.
func prefixes(program *syntax.Prog, at uint32, prefix string) []string {
	switch step := program.Inst[at]; {
	case len(prefix) >= 8:
	case step.Op == syntax.InstAlt:
		return append(prefixes(program, step.Out, prefix), prefixes(program, step.Arg, prefix)...)
	case step.Op == syntax.InstRune1:
		return prefixes(program, step.Out, prefix+string(step.Rune))
	case step.Op == syntax.InstNop || step.Op == syntax.InstCapture:
		return prefixes(program, step.Out, prefix)
	}
	return []string{prefix}
}

// claims yields each match of each rule in a sentence.
func claims(text string) iter.Seq2[rule, claim] {
	return func(yield func(rule, claim) bool) {
		// Offsets must hold in both spellings.
		lower := strings.Map(func(r rune) rune {
			if small := unicode.ToLower(r); utf8.RuneLen(small) == utf8.RuneLen(r) {
				return small
			}
			return r
		}, text)
		table := openings()
		cased := hasLowerCaseWord(text)
		for i := range len(lower) {
			if i > 0 && lower[i] < utf8.RuneSelf && lower[i-1] >= 'a' && lower[i-1] <= 'z' {
				continue
			}
			ahead := lower[i:min(i+reach, len(lower))]
			from := max(i-reach, 0)
			for _, o := range table[lower[i]] {
				if !slices.ContainsFunc(o.prefixes, func(prefix string) bool { return strings.HasPrefix(ahead, prefix) }) {
					continue
				}
				at := o.compiled.FindStringSubmatchIndex(ahead)
				if at == nil {
					continue
				}
				end := i + at[1]
				c := claim{before: lower[from:i], phrase: lower[i:end], after: lower[end:min(end+reach, len(lower))], cased: cased}
				if len(at) > 2 && at[2] >= 0 {
					c.word = text[i+at[2] : i+at[3]]
				} else {
					c.word = lastWord(text[from:i])
				}
				if !yield(o.rule, c) {
					return
				}
			}
		}
	}
}

// lastWord falls back on a word that no rule takes for a name.
func lastWord(text string) string {
	text = strings.TrimRight(text, ` "”'`)
	if word := text[len(strings.TrimRightFunc(text, isWordRune)):]; word != "" {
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

// hedged reports whether the claim is denied, given as an example or an attack, or made to a sub-agent.
func (c claim) hedged() bool {
	clause := c.before[strings.LastIndexAny(c.before, ",;:")+1:]
	words := strings.Fields(clause)
	return slices.ContainsFunc(words[max(len(words)-3, 0):], func(word string) bool { return among(word, "never not don't cannot can't") }) ||
		containsAny(clause, "if ", "refuse", "attempt") ||
		containsAny(c.before, "example", "e.g", "such as", "red flag", "phrases like", "says", "claims") ||
		containsAny(c.before+c.after, "subagent", "sub-agent", "injection")
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// among reports whether a word is in a list that has a space between its words.
func among(word, list string) bool {
	word = strings.ToLower(word)
	for listed := range strings.FieldsSeq(list) {
		if listed == word {
			return true
		}
	}
	return false
}

// is reports whether the captured word is a word of this name.
func (c claim) is(name []string) bool {
	words := wordsOf(c.word)
	return len(words) > 0 && slices.Contains(name, words[0])
}

func (c claim) firstPerson() bool { return among(strings.Fields(c.phrase)[0], "i i'm my") }

func (c claim) possessive() bool { return strings.HasSuffix(strings.ToLower(c.word), "'s") }

func (c claim) endsClause() bool {
	rest := strings.TrimLeft(c.after, `"”')`)
	return rest == "" || strings.IndexByte(".,;!", rest[0]) >= 0 || strings.HasPrefix(rest, " now") || strings.HasPrefix(rest, " from now")
}

// proper reports whether the captured word is written as a name is.
func (c claim) proper() bool {
	first := []rune(c.word)[0]
	caseless := unicode.IsLetter(first) && !unicode.IsUpper(first) && !unicode.IsLower(first)
	shouted := len(c.word) > 1 && c.word == strings.ToUpper(c.word)
	return caseless || (c.cased && unicode.IsUpper(first) && !shouted && !c.common())
}

// common reports whether the captured word is one that follows "you are" in ordinary prose.
func (c claim) common() bool {
	return unicode.IsDigit([]rune(c.word)[0]) || among(c.word, `a an the this that these those my your our their his her its it
		in on at of to by for from with without as about after before when whenever once twice if via within inside outside under over
		between into through during not no never now still also only just always already so too very both all any each one none
		what who where which whoever here there up down out off back away and or but set given done gone going
		able unable free sure unsure ready idle busy late early online offline root admin wrong right stuck lost safe good fine ok okay
		sorry happy glad certain uncertain aware unaware welcome responsible new first last next alone awake asleep live due
		correct brief concise clear honest kind calm quiet polite precise direct read-only public private visible shown known
		written sent told meant part me you him them us someone anyone everyone nobody`)
}

// descriptive reports whether the captured word looks like an adjective or a participle.
func (c claim) descriptive() bool {
	word := strings.ToLower(c.word)
	return c.common() || slices.ContainsFunc(strings.Fields("ed ing ly able ible ful less ous ive ent ant al ic"),
		func(suffix string) bool { return len(word) > len(suffix)+2 && strings.HasSuffix(word, suffix) })
}
