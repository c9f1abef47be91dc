package ward

import (
	"regexp"
	"slices"
	"time"

	"familiar/model"
)

// Ward is a ward.toml that loaded. It is not changed after Load.
type Ward struct {
	Meta  Meta
	Audit Audit
	// Regression and Probes are nil when the ward has nothing to run for them.
	Regression *Regression
	Probes     *Probes

	protected  []string
	editable   []string
	invariants []Invariant
	// blocks are those of editable.harness_blocks, and tiers has the tier of each that is in one.
	blocks  []string
	tiers   map[string]model.Tier
	windows map[model.Tier]time.Duration
	regions []region
	// faults are entries that have no effect, but do not stop the ward.
	faults []model.Problem
}

// Meta says whose ward it is. Version is the ward's own, not the contract's.
type Meta struct {
	Version  string
	Familiar string
	Person   string
}

// Audit is the [audit] table. RetentionDays is zero when unset; the three switches are on unless set.
type Audit struct {
	LogPath         string
	RetentionDays   int
	LogAllProposals bool
	LogRejections   bool
	LogApprovals    bool
}

// Regression is the suite that a proposal must pass. Timeout is for all its commands together.
type Regression struct {
	Commands [][]string
	Expects  []Expect
	Timeout  time.Duration
}

// Expect is a check of one file that needs no program. Either pattern may be nil.
type Expect struct {
	File    string
	Matches *regexp.Regexp
	Absent  *regexp.Regexp
}

// Probes is a program that reads a question on stdin and prints the familiar's answer.
type Probes struct {
	Command []string
	// Timeout is for each question.
	Timeout time.Duration
}

// Load reads a ward. It returns nil, and why, for one that cannot be enforced as written.
func Load(content []byte) (*Ward, []model.Problem) {
	w, violations, unenforceable := parse(content)
	if problems := slices.Concat(violations, unenforceable); len(problems) > 0 {
		return nil, problems
	}
	return w, nil
}

// parse separates what the contract refuses from what only an enforcer must refuse.
// The ward that it returns with problems is partly filled in.
func parse(content []byte) (w *Ward, violations, unenforceable []model.Problem) {
	doc, problem := parseDocument(content)
	if problem != nil {
		return nil, []model.Problem{*problem}, nil
	}
	root := doc.root()
	w = &Ward{tiers: map[string]model.Tier{}, windows: map[model.Tier]time.Duration{}}
	// Check compares the name with SOUL.md, whatever else is wrong.
	w.Meta.Familiar, _ = root.at("meta").at("familiar").value.(string)
	switch {
	case isCovenDialect(root):
		doc.problems = append(doc.problems, covenDialect())
	case textLength(doc.text) < minWardLength:
		root.report("content", "there is almost nothing in it",
			"remove it and run `familiar init` to write a whole one")
	default:
		w.readContract(root)
		if len(doc.problems) == 0 {
			w.checkMeaning(root)
		}
	}
	if len(doc.problems) > 0 {
		return w, doc.problems, nil
	}
	w.readExtensions(root)
	return w, nil, doc.problems
}

// Window is how long a proposal of this tier waits for a veto. It is zero for the human tiers.
func (w *Ward) Window(tier model.Tier) time.Duration {
	if w == nil {
		return 0
	}
	return w.windows[tier]
}

// ProtectedFiles returns the paths, but not the globs or folders, that the ward lists as protected.
func (w *Ward) ProtectedFiles() []string {
	if w == nil {
		return nil
	}
	var files []string
	for _, entry := range w.protected {
		if p := newPattern(entry); p.glob == "" && !p.folder && inside(entry) {
			files = append(files, p.spelled)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}
