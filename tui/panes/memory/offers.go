package memory

import (
	"cmp"
	"slices"

	"familiar/memory/notes"
	"familiar/tui/keys"
)

func (p *pane) Disabled(act keys.Action) string {
	note := p.note()
	changes := []keys.Action{
		keys.Reword, keys.Move, keys.Retire, keys.Edit, keys.ClearMachine, keys.Budget,
		keys.Archive, keys.ReplaceNote, keys.FitMemory,
	}
	if p.app.Memory.ReadOnly != nil && slices.Contains(changes, act) {
		return p.app.Memory.WhyReadOnly()
	}
	switch act {
	case keys.Retire, keys.Archive, keys.SelectNote, keys.SelectNotes:
		if len(p.row().noteIDs())+len(p.picked) == 0 || p.listed == 0 {
			return "No note is selected"
		}
		if act == keys.SelectNotes && p.showing != byNotes {
			return "This selects a section in the list of notes"
		}
	case keys.ReplaceNote, keys.ConfirmNote:
		return p.whyNoAnswer(act, p.row().finding)
	case keys.FitMemory:
		if p.file == nil || p.file.Path != p.app.Memory.Layout.Main || p.file.Budget.Percent() <= 100 {
			return "This is for a memory file that is over its budget"
		}
	case keys.Open:
		if p.selectedID() == "" {
			return "No note is selected"
		}
	case keys.Reword, keys.Move, keys.Copy, keys.ToSource:
		if note == nil {
			return "No note is selected"
		}
		if _, known := p.sourceOf(note); act == keys.ToSource && !known && !p.namesFile(note) {
			return "This note was not promoted from a log, and names no topic file"
		}
	case keys.Edit, keys.Budget, keys.FindKept:
		if p.file == nil {
			return "The memory file is still being read"
		}
		if act == keys.Budget && p.file.Path != p.app.Memory.Layout.Main {
			return "The budget is set for " + p.app.SafeLine(p.app.Memory.Layout.Main)
		}
	case keys.NextKept, keys.PrevKept:
		if len(p.shelf.files) < 2 {
			return "There are no topic files yet; " + p.app.Keys.For(keys.FindKept) + " starts one"
		}
	case keys.Duplicates, keys.CheckMemory, keys.Sections, keys.WholeFile, keys.Filter:
		if p.file == nil || len(p.file.Content) == 0 {
			return "The file is empty"
		}
	case keys.ClearMachine:
		if p.file == nil || p.file.Machine == 0 {
			return "There are no machine promotions"
		}
	case keys.RestoreMemory:
		if p.drift.ID == "" {
			return "No outside change is waiting; History restores any older version"
		}
	}
	return ""
}

func (p *pane) namesFile(note *notes.Note) bool {
	_, named := p.shelf.namedBy(note)
	return named
}

func (p *pane) Label(act keys.Action, usual string) string {
	aboutOne := []keys.Action{keys.Reword, keys.Move, keys.ToSource, keys.CheckMemory, keys.FitMemory}
	switch {
	case len(p.picked) > 0 && act == keys.Back && !p.split.Reading:
		return "unselect"
	case len(p.picked) > 0 && slices.Contains(aboutOne, act):
		return ""
	case p.listing == byFindings && (act == keys.Move || act == keys.Archive || act == keys.SelectNote),
		act == keys.Edit && (p.listing != byNotes || len(p.picked) > 0):
		return ""
	case act == keys.Back && (p.split.Reading || p.listing != byNotes || p.Query() != "" || p.from != 0 || p.shelf.asked != ""):
		return "back"
	case act == keys.ToSource && p.note() != nil && p.namesFile(p.note()):
		return "open file"
	case act == keys.FindKept && p.split.UnderList != nil:
		return ""
	case act == keys.Open && p.split.Reading, act == keys.Duplicates && p.listing != byNotes,
		act == keys.CheckMemory && p.listing != byNotes, act == keys.Sections && p.listing != byNotes:
		return ""
	}
	return cmp.Or(usual, map[keys.Action]string{
		keys.FitMemory: "make it fit", keys.ReplaceNote: "replace", keys.ConfirmNote: "still true",
		keys.CheckMemory: "check", keys.Archive: "archive", keys.SelectNote: "select", keys.Sections: "sections",
	}[act])
}
