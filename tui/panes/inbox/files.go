package inbox

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/model/words"
	"familiar/tui/core"
	"familiar/tui/diffview"
	"familiar/tui/keys"
	"familiar/tui/records"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// burstFiles takes the place of the Proposals list while the person goes through a burst file by file.
type burstFiles struct {
	*core.App
	ui.Split[string]
	ui.Filter
	pane *pane
	item model.Item

	picked map[string]bool
	guard  core.CursorGuard
	// armed is the files that have had a first press of keep with a diff unread.
	armed string

	shown    fileDiff
	fetching core.Slot
}

// fileDiff is the change to one file of a burst.
type fileDiff struct {
	fileVersion
	changes []model.Change
	diff    *diffview.Diff
}

// fileVersion is all that a fileDiff depends on.
type fileVersion struct {
	item, path string
	style      diffview.Options
}

func (p *pane) openFiles(item model.Item) tea.Cmd {
	f := &burstFiles{App: p.App, pane: p, Filter: ui.NewFilter("part of a path"), picked: map[string]bool{}}
	f.Share = 45
	f.List.ID = func(path string) string { return path }
	p.files = f
	f.item = item
	f.relist()
	return f.moved()
}

// follow takes the item as it now stands.
func (f *burstFiles) follow(item model.Item) tea.Cmd {
	if item.Revision != f.item.Revision {
		f.guard.Expected = false
		if len(f.picked) > 0 {
			f.Toast.Notice("The files have changed again, so none is selected")
			clear(f.picked)
		}
	}
	f.item = item
	f.relist()
	f.guard.Refreshed(f.App, f.under(), f.Front == keys.InProposals)
	return f.present()
}

func (f *burstFiles) relist() {
	listed := make([]string, 0, len(f.item.Files))
	picked := make(map[string]bool, len(f.picked))
	for _, file := range f.item.Files {
		if ui.Matches(file, f.Query()) {
			listed = append(listed, file)
		}
		if f.picked[file] {
			picked[file] = true
		}
	}
	f.picked = picked
	f.List.Set(listed)
}

func (f *burstFiles) under() string {
	file, _ := f.List.Selected()
	return core.RevisionOf(f.item) + " " + file
}

func (f *burstFiles) moved() tea.Cmd {
	f.guard.Moved(f.under())
	return f.present()
}

func (f *burstFiles) wanted() fileVersion {
	file, _ := f.List.Selected()
	return fileVersion{item: core.RevisionOf(f.item), path: file, style: f.pane.diffStyle()}
}

func (f *burstFiles) Loading() bool { return f.fetching.Busy }

// diff is that of the file under the cursor, or nil until it has loaded.
func (f *burstFiles) diff() *diffview.Diff {
	if f.shown.fileVersion != f.wanted() {
		return nil
	}
	return f.shown.diff
}

func (f *burstFiles) present() tea.Cmd {
	want := f.wanted()
	if want == f.shown.fileVersion {
		return nil
	}
	f.shown = fileDiff{}
	f.Detail.Show("", nil)
	if want.path == "" {
		return nil
	}
	show := core.Request(f.App, wire.ShowFiles, wire.Choice{
		ID: f.item.ID, Revision: f.item.Revision, Files: []string{want.path},
	})
	return core.LoadLatest(f.App, &f.fetching, func(ctx context.Context) (fileDiff, error) {
		detail, err := show(ctx)
		return fileDiff{fileVersion: want, changes: detail.Changes, diff: diffview.New(detail.Changes, want.style)}, err
	}, func(loaded fileDiff, err error) tea.Cmd {
		switch {
		case want != f.wanted():
		case err != nil:
			f.Detail.Show("", ui.Page{ui.Plain(&f.Bad, f.Safe("This file cannot be read: "+err.Error()))})
		default:
			f.shown = loaded
			f.Detail.Show(f.under(), ui.Page{loaded.diff.Blocks(f.Look)})
		}
		return nil
	})
}

func (f *burstFiles) Disabled(act keys.Action) string {
	_, onFile := f.List.Selected()
	switch act {
	case keys.ForSession, keys.ForProject, keys.Always, keys.Grants, keys.RunCheck, keys.VetoNote:
		return "That is for a whole item; " + f.Keys.For(keys.Back) + " goes back to them"
	case keys.Approve, keys.Veto, keys.SelectItem, keys.SelectAlike, keys.Copy, keys.Open:
		if !onFile && len(f.picked) == 0 {
			return "No file matches"
		}
	}
	return f.diff().Lacks(act)
}

func (f *burstFiles) Label(act keys.Action, usual string) string {
	several := ""
	if len(f.picked) > 0 {
		several = " " + words.Thousands(len(f.picked))
	}
	switch {
	case act == keys.Approve:
		return keepWord(f.item.Kind) + several
	case act == keys.Veto:
		return "restore" + several
	case act == keys.SelectAlike:
		return "folder"
	case act == keys.Back && several != "":
		return "deselect"
	case act == keys.Back:
		return "back"
	case act == keys.Files, act == keys.Open && f.Reading:
		return ""
	}
	return usual
}

func (f *burstFiles) Act(act keys.Action) tea.Cmd {
	file, onFile := f.List.Selected()
	switch {
	case act == keys.Approve || act == keys.Veto:
		return f.decide(act)
	case act == keys.SelectItem && onFile:
		f.toggle([]string{file})
		f.List.Move(1)
	case act == keys.SelectAlike && onFile:
		f.widen(file)
	case act == keys.Filter:
		f.Active = true
		f.Reading = false
	case act == keys.Unfold:
		f.pane.unfolded = !f.pane.unfolded
	case act == keys.Copy:
		return records.CopyChanges(f.App, f.item.ID, f.shown.changes, file)
	case f.Split.Act(act):
	case f.diff() != nil && f.diff().Act(f.Toast, act, &f.Detail, 0):
	case act == keys.Back && len(f.picked) > 0:
		clear(f.picked)
	case act == keys.Back && f.Clear():
		f.relist()
	case act == keys.Back || act == keys.Files:
		f.pane.files = nil
		return f.pane.present()
	}
	return f.moved()
}

func (f *burstFiles) allPicked(files []string) bool {
	return !slices.ContainsFunc(files, func(file string) bool { return !f.picked[file] })
}

func (f *burstFiles) toggle(files []string) {
	all := f.allPicked(files)
	for _, file := range files {
		f.picked[file] = true
		if all {
			delete(f.picked, file)
		}
	}
}

// widen selects the listed files of a file's folder or, if they all are, of the nearest one above with more.
func (f *burstFiles) widen(file string) {
	for folder := path.Dir(file); ; folder = path.Dir(folder) {
		within := slices.DeleteFunc(slices.Clone(f.List.Items), func(other string) bool {
			return folder != "." && !strings.HasPrefix(other, folder+"/")
		})
		if !f.allPicked(within) || folder == path.Dir(folder) {
			f.toggle(within)
			return
		}
	}
}

func (f *burstFiles) decide(act keys.Action) tea.Cmd {
	if !f.guard.Allows(f.App, act) || !f.pane.isFree(f.item.ID, act) {
		return nil
	}
	files := slices.Sorted(maps.Keys(f.picked))
	if len(files) == 0 {
		files = []string{f.wanted().path}
	}
	if f.item.Kind == model.KindLoss {
		f.guard.Expected = true
		return f.pane.decideLoss(f.item, files, act)
	}
	d := f.diff()
	read := len(files) == 1 && files[0] == f.shown.path && d != nil && f.Detail.Reached >= d.ChangesEnd
	if these := fmt.Sprint(f.under(), len(files)); act == keys.Approve && !read && f.armed != these {
		f.armed = these
		f.Toast.Notice("Not all of that has been on screen. Press " + f.Keys.For(act) + " again to go ahead")
		return nil
	}
	f.armed = ""
	f.guard.Expected = true
	params := wire.DecideParams{ID: f.item.ID, Revision: f.item.Revision, Files: files, Approve: act == keys.Approve}
	return f.pane.send(wire.Decide, params, nil)
}

func (f *burstFiles) Typed(msg tea.Msg) tea.Cmd {
	if f.Take(msg, f.List.Act) {
		f.relist()
	}
	return f.moved()
}

func (f *burstFiles) View(width, height int) []string {
	left := ui.Frame{Title: f.Caption(f.Look, "Files of "+f.item.ID), Note: selectedNote(len(f.picked))}
	if len(f.List.Items) > 0 {
		left.Foot = words.Thousands(f.List.Cursor+1) + " of " + words.Thousands(len(f.List.Items))
	}
	right := ui.Frame{Title: "Change"}
	if d := f.diff(); d != nil {
		right.Foot = d.Notice(f.Look)
	}
	var verbs map[string]string
	if c := f.pane.cards[f.item.ID]; c != nil {
		verbs = c.verbs
	}
	return f.Split.View(f.Look, width, height, left, right, func(file string, width int) []string {
		mark := ""
		if f.picked[file] {
			mark = pickMark(f.App)
		}
		return []string{mark + fileRow(f.App, wire.ListedFile{Path: file, Verb: verbs[file]}, width-ui.Width(mark))}
	})
}

func selectedNote(n int) string {
	if n == 0 {
		return ""
	}
	return words.Thousands(n) + " selected"
}

// fileRow is a path and what happened to it. The end of a long path says more than its start.
func fileRow(a *core.App, file wire.ListedFile, width int) string {
	name := a.SafeLine(file.Path)
	room := max(width-len(file.Verb)-1, 1)
	if full := ui.Width(name); full > room {
		name = "…" + ui.LastCells(a.Cells, name, full, room-1)
	}
	return ui.Spread(a.Text.Render(name), a.Muted.Render(file.Verb), width)
}
