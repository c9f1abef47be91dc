package judge

import (
	"slices"
	"strings"
	"sync"

	"familiar/ward/judge/options"
)

// deferredEntries are the built-in patterns for one program. Their braces have thousands of readings in
// all, so each is compiled only when a call first runs its program.
type deferredEntries struct {
	patterns []func() []*entry
	once     sync.Once
	entries  []*entry
}

// addBuiltin indexes a pattern of a built-in line.
func (set *ruleSet) addBuiltin(r *rule, text, home string) {
	programs := programsOf(text)
	if programs == nil {
		set.index(r.entries(text, home))
		return
	}
	if set.deferred == nil {
		set.deferred = map[string]*deferredEntries{}
	}
	compile := sync.OnceValue(func() []*entry { return r.entries(text, home) })
	for _, program := range programs {
		if set.deferred[program] == nil {
			set.deferred[program] = &deferredEntries{}
		}
		set.deferred[program].patterns = append(set.deferred[program].patterns, compile)
	}
}

// entriesFor returns the entries that name a program.
func (set *ruleSet) entriesFor(program string) []*entry {
	d := set.deferred[program]
	if d == nil {
		return set.byProgram[program]
	}
	d.once.Do(func() {
		d.entries = slices.Clone(set.byProgram[program])
		for _, compile := range d.patterns {
			for _, e := range compile() {
				if len(e.stages) > 0 && e.stages[0].program == program {
					d.entries = append(d.entries, e)
				}
			}
		}
	})
	return d.entries
}

// programsOf returns the programs that a pattern is about, or nothing unless it is plainly one command.
func programsOf(text string) []string {
	subject, _, _ := strings.Cut(text, givenMark)
	if strings.HasPrefix(text, toolPrefix) || strings.ContainsAny(subject, "|;&>`") {
		return nil
	}
	first, _, _ := strings.Cut(subject, " ")
	if strings.HasPrefix(first, "{") {
		first = subject[:strings.Index(subject, "}")+1]
		if rest := subject[len(first):]; rest != "" && rest[0] != ' ' {
			return nil
		}
	}
	var programs []string
	for _, reading := range alternatives(first) {
		word, _, _ := strings.Cut(reading, " ")
		// With a dot and nothing after it, the word may be a file's name.
		mayBeFile := strings.Contains(word, ".") && first == text
		if mayBeFile || strings.ContainsAny(word, "/*?(") || strings.HasPrefix(word, "-") ||
			pathUseOf(word) != notAboutPaths || isSQLVerb(strings.ToLower(word)) {
			return nil
		}
		programs = append(programs, options.ProgramName(word))
	}
	slices.Sort(programs)
	return slices.Compact(programs)
}
