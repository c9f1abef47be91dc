package upkeep

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"familiar/memory/curate"
	"familiar/memory/language"
	"familiar/memory/notes"
	"familiar/model"
	"familiar/model/redact"
)

// roomyPercent is how full a plan leaves the file, so that the next promotion does not put it over again.
const roomyPercent = 95

// Plan is what to archive so that the memory file fits. It loses nothing.
type Plan struct {
	Before notes.Budget `json:"before"`
	After  notes.Budget `json:"after"`
	// Moves can be made in any order, and each without the others. There is none if the file fits.
	Moves []Move `json:"moves"`
}

// Move archives notes of one section to a topic file.
type Move struct {
	Section string   `json:"section"`
	File    string   `json:"file"`
	Reason  string   `json:"reason"`
	Notes   []string `json:"notes"`
	// Frees is in the unit of Plan.Before, less what the pointer takes.
	Frees int `json:"frees"`
}

// candidate is notes that could be archived together.
type candidate struct {
	section string
	notes   []notes.Note
	size    int
	// need is how much the agent would miss them at the start of a session. The least goes first.
	need   float64
	day    string
	reason string
}

// Fit plans how doc, the memory file, could fit its allowance. It reads the topic files that it would add to.
func Fit(
	layout notes.Layout, doc []byte, allowance model.Allowance, origins map[string]model.Provenance,
) (Plan, error) {
	before := notes.BudgetOf(doc, allowance)
	plan := Plan{Before: before, After: before}
	if before.Percent() <= 100 {
		return plan, nil
	}
	layout = layout.Remembering()
	m := Memory{Doc: layout.File(layout.Main).Parse(doc), Budget: before, Origins: origins}
	step := curate.NewStep(layout, func(file string) ([]byte, error) {
		if file == layout.Main {
			return doc, nil
		}
		return notes.Read(layout.Workspace, file)
	})
	used := before.Used
	for _, c := range m.candidates() {
		if plan.After.Percent() <= roomyPercent {
			break
		}
		excess := used * (plan.After.Percent() - roomyPercent + 1) / plan.After.Percent()
		move := m.moveOf(c, excess)
		move.File = FileFor(layout, c.section)
		if _, err := step.Apply(curate.Change{Op: curate.OpArchive, Notes: move.Notes, File: move.File}); err != nil {
			return Plan{}, err
		}
		after, _ := step.Content(layout.Main) // the step holds it
		plan.After = notes.BudgetOf(after, allowance)
		move.Frees = used - usedIn(before.Unit, after, allowance)
		used -= move.Frees
		plan.Moves = append(plan.Moves, move)
	}
	return plan, nil
}

// usedIn measures a file in one unit, though its allowance may have two.
func usedIn(unit model.Unit, doc []byte, allowance model.Allowance) int {
	if unit == model.Lines {
		allowance.Limit = math.MaxInt32
	} else if allowance.Lines > 0 {
		allowance.Lines = math.MaxInt32
	}
	return notes.BudgetOf(doc, allowance).Used
}

// moveOf takes all of a candidate, or only its first notes if it is far more than is needed.
func (m Memory) moveOf(c candidate, excess int) Move {
	move := Move{Section: c.section, Reason: c.reason, Notes: notes.IDs(c.notes)}
	spare := m.Budget.Limit / 20
	if c.size <= excess+2*spare {
		return move
	}
	taken := 0
	for i, note := range c.notes[:len(c.notes)-1] {
		if taken += m.sizeOf(note); taken >= excess+spare {
			move.Notes = move.Notes[:i+1]
			move.Reason = "the first notes of a long section"
			break
		}
	}
	return move
}

func (m Memory) sizeOf(note notes.Note) int { return notes.Size("- "+note.Text+"\n", m.Budget.Unit) }

// candidates cuts the file into sections, the least needed first.
func (m Memory) candidates() []candidate {
	var all []candidate
	taken := map[string]bool{}
	add := func(section string, kept []notes.Note) {
		kept = slices.DeleteFunc(slices.Clone(kept), func(n notes.Note) bool { return taken[n.ID] || n.IsPointer() })
		for _, note := range kept {
			taken[note.ID] = true
		}
		if len(kept) > 0 {
			all = append(all, m.candidateOf(section, kept))
		}
	}
	for _, s := range m.Doc.Sections {
		text, within := m.Doc.Below(s)
		if s.Level == 1 || notes.Size(text, m.Budget.Unit) > m.Budget.Limit/4 {
			// Its subsections are weighed each by itself.
			within = slices.DeleteFunc(slices.Clone(within), func(n notes.Note) bool { return n.Section != s.Name })
		}
		add(s.Name, within)
	}
	add("", m.Doc.Notes)
	slices.SortStableFunc(all, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.need, b.need), cmp.Compare(a.day, b.day))
	})
	return all
}

func (m Memory) candidateOf(section string, kept []notes.Note) candidate {
	const standing = language.CueRemember | language.CueCorrection | language.CuePreference | language.CueRule
	c := candidate{section: section, notes: kept, day: m.newestDay(kept), reason: "detail that can be looked up"}
	var rules, dated, machine float64
	for _, note := range kept {
		c.size += m.sizeOf(note)
		share := 1 / float64(len(kept))
		if said, _ := language.CuesIn(language.Fold(note.Text)); said&standing != 0 {
			rules += share
		}
		if isoDay().MatchString(note.Section + note.Text) {
			dated += share
		}
		if note.Machine {
			machine += share
		}
	}
	if language.HeadingCues(language.Fold(section))&standing != 0 || isCore(section) {
		rules++
	} else if slices.ContainsFunc(kept, func(n notes.Note) bool { return isCore(n.Section) }) {
		rules += 0.5
	}
	// A small section frees little more than its pointer takes, and the file's opening tends to say who is who.
	smallness := 1 / (1 + 20*float64(c.size)/float64(m.Budget.Limit))
	earliness := 1 - float64(kept[0].Line)/float64(m.Doc.Notes[len(m.Doc.Notes)-1].EndLine)
	c.need = 2*rules + 2*smallness + earliness/2 - dated/2 - 4*machine
	switch {
	case machine > 0.5:
		c.reason = "promoted by a machine"
	case rules > 0.5:
		c.reason = "may be needed in every session, but the rest is not enough"
	case dated > 0.5:
		c.reason = "a dated record"
	}
	return c
}

// isCore reports whether a heading says that its notes are urgent, or are about who is who.
func isCore(heading string) bool {
	const core = "critical|important|never|always|rule|key |about|who |me |user |owner|identity|people|family|" +
		"lesson|wichtig|regel|critic|regla|regra|nunca|sobre|важн|правил|重要|规则|規則|守則|原则|原則|关于|關於|ルール|규칙|⚠|🚨"
	folded := language.Fold(heading)
	return slices.ContainsFunc(strings.Split(core, "|"), func(word string) bool {
		return indexOf(word, folded) >= 0
	})
}

// FileFor returns the topic file that suits a section's notes. It may exist.
func FileFor(layout notes.Layout, section string) string {
	// With a date in its name, it would be a log.
	subject := strings.Join(strings.FieldsFunc(section, func(r rune) bool { return '0' <= r && r <= '9' }), " ")
	name := "archive.md"
	if language.Words(subject) != "" && redact.SafeLine(section) == section {
		name = notes.TopicName(subject, 1)
	}
	if file, err := layout.Target(path.Join(layout.TopicFolder(), name)); err == nil && layout.IsTopic(file) {
		return file
	}
	return path.Join(layout.TopicFolder(), "archive.md")
}
