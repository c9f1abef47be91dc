package judge

import (
	"slices"
	"sync"

	"familiar/ward/judge/patterns"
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
	programs := patterns.ProgramsOf(text)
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
				if len(e.Stages) > 0 && e.Stages[0].Program == program {
					d.entries = append(d.entries, e)
				}
			}
		}
	})
	return d.entries
}
