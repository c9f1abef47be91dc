package tui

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
	"familiar/ward/wire"
)

// isBurst reports whether an item is outside changes to several files, which can be decided one by one.
func isBurst(item model.Item) bool { return item.Kind == model.KindDrift && len(item.Files) > 1 }

// burstFiles takes the place of the Proposals list while the person goes through a burst file by file.
type burstFiles struct {
	*app
	split[string]
	filter
	pane *proposalsPane
	item model.Item

	picked  map[string]bool
	settler settler
	// armed is the files that have had a first press of keep with a diff unread.
	armed string

	shown    fileDiff
	fetching slot
}

// fileDiff is the change to one file of a burst.
type fileDiff struct {
	fileVersion
	changes []model.Change
	diff    *diff
}

// fileVersion is all that a fileDiff depends on.
type fileVersion struct {
	item, path string
	style      diffStyle
}

func (p *proposalsPane) openFiles(item model.Item) tea.Cmd {
	f := &burstFiles{app: p.app, pane: p, filter: newFilter("part of a path"), picked: map[string]bool{}}
	f.share = 45
	f.list.id = func(path string) string { return path }
	p.files = f
	f.item = item
	f.relist()
	return f.moved()
}

// follow takes the item as it now stands.
func (f *burstFiles) follow(item model.Item) tea.Cmd {
	if item.Revision != f.item.Revision {
		f.settler.expected = false
		if len(f.picked) > 0 {
			f.toast.notice("The files have changed again, so none is selected")
			clear(f.picked)
		}
	}
	f.item = item
	f.relist()
	f.settler.refreshed(f.app, f.under(), f.front == inProposals)
	return f.present()
}

func (f *burstFiles) relist() {
	listed := make([]string, 0, len(f.item.Files))
	picked := make(map[string]bool, len(f.picked))
	for _, file := range f.item.Files {
		if matches(file, f.query()) {
			listed = append(listed, file)
		}
		if f.picked[file] {
			picked[file] = true
		}
	}
	f.picked = picked
	f.list.set(listed)
}

func (f *burstFiles) under() string {
	file, _ := f.list.selected()
	return revisionOf(f.item) + " " + file
}

func (f *burstFiles) moved() tea.Cmd {
	f.settler.moved(f.under())
	return f.present()
}

func (f *burstFiles) wanted() fileVersion {
	file, _ := f.list.selected()
	return fileVersion{item: revisionOf(f.item), path: file, style: f.pane.diffStyle()}
}

func (f *burstFiles) lagging() bool { return f.fetching.busy }

// diff is that of the file under the cursor, or nil until it has loaded.
func (f *burstFiles) diff() *diff {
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
	f.detail.show("", nil)
	if want.path == "" {
		return nil
	}
	show := asking(f.app, wire.ShowFiles, wire.Choice{ID: f.item.ID, Revision: f.item.Revision, Files: []string{want.path}})
	return reload(f.app, &f.fetching, func(ctx context.Context) (fileDiff, error) {
		detail, err := show(ctx)
		return fileDiff{fileVersion: want, changes: detail.Changes, diff: newDiff(detail.Changes, want.style)}, err
	}, func(loaded fileDiff, err error) tea.Cmd {
		switch {
		case want != f.wanted():
		case err != nil:
			f.detail.show("", page{plain(&f.bad, f.safe("This file cannot be read: "+err.Error()))})
		default:
			f.shown = loaded
			f.detail.show(f.under(), page{loaded.diff.blocks(f.look)})
		}
		return nil
	})
}

func (f *burstFiles) disabled(act action) string {
	_, onFile := f.list.selected()
	switch act {
	case actAlways, actRunCheck, actVetoNote:
		return "That is for a whole item; " + f.keys.key(actBack) + " goes back to them"
	case actApprove, actVeto, actSelectItem, actSelectAlike, actCopy, actOpen:
		if !onFile && len(f.picked) == 0 {
			return "No file matches"
		}
	}
	return f.diff().lacks(act)
}

func (f *burstFiles) label(act action, usual string) string {
	several := ""
	if len(f.picked) > 0 {
		several = " " + words.Thousands(len(f.picked))
	}
	switch {
	case act == actApprove:
		return "keep" + several
	case act == actVeto:
		return "restore" + several
	case act == actSelectAlike:
		return "folder"
	case act == actBack && several != "":
		return "deselect"
	case act == actBack:
		return "back"
	case act == actFiles, act == actOpen && f.reading:
		return ""
	}
	return usual
}

func (f *burstFiles) act(act action) tea.Cmd {
	file, onFile := f.list.selected()
	switch {
	case act == actApprove || act == actVeto:
		return f.decide(act)
	case act == actSelectItem && onFile:
		f.toggle([]string{file})
		f.list.move(1)
	case act == actSelectAlike && onFile:
		f.widen(file)
	case act == actFilter:
		f.active = true
		f.reading = false
	case act == actUnfold:
		f.pane.unfolded = !f.pane.unfolded
	case act == actCopy:
		return f.copyChanges(f.item.ID, f.shown.changes, file)
	case f.split.act(act):
	case f.diff() != nil && f.diff().act(f.toast, act, &f.detail, 0):
	case act == actBack && len(f.picked) > 0:
		clear(f.picked)
	case act == actBack && f.clear():
		f.relist()
	case act == actBack || act == actFiles:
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
		if f.picked[file] = true; all {
			delete(f.picked, file)
		}
	}
}

// widen selects the listed files of a file's folder or, if they all are, of the nearest one above with more.
func (f *burstFiles) widen(file string) {
	for folder := path.Dir(file); ; folder = path.Dir(folder) {
		within := slices.DeleteFunc(slices.Clone(f.list.items), func(other string) bool {
			return folder != "." && !strings.HasPrefix(other, folder+"/")
		})
		if !f.allPicked(within) || folder == path.Dir(folder) {
			f.toggle(within)
			return
		}
	}
}

func (f *burstFiles) decide(act action) tea.Cmd {
	if !f.settler.allows(f.app, act) || !f.pane.isFree(f.item.ID, act) {
		return nil
	}
	files := slices.Sorted(maps.Keys(f.picked))
	if len(files) == 0 {
		files = []string{f.wanted().path}
	}
	d := f.diff()
	read := len(files) == 1 && files[0] == f.shown.path && d != nil && f.detail.reached >= d.changesEnd
	if these := fmt.Sprint(f.under(), len(files)); act == actApprove && !read && f.armed != these {
		f.armed = these
		f.toast.notice("Not all of that has been on screen. Press " + f.keys.key(act) + " again to go ahead")
		return nil
	}
	f.armed = ""
	f.settler.expected = true
	params := wire.DecideParams{ID: f.item.ID, Revision: f.item.Revision, Files: files, Approve: act == actApprove}
	return f.pane.send(wire.Decide, params, nil)
}

func (f *burstFiles) typed(msg tea.Msg) tea.Cmd {
	if f.take(msg, f.list.act) {
		f.relist()
	}
	return f.moved()
}

func (f *burstFiles) view(width, height int) []string {
	left := frame{title: f.caption(f.look, "Files of "+f.item.ID), note: selectedNote(len(f.picked))}
	if len(f.list.items) > 0 {
		left.foot = words.Thousands(f.list.cursor+1) + " of " + words.Thousands(len(f.list.items))
	}
	right := frame{title: "Change"}
	if d := f.diff(); d != nil {
		right.foot = d.notice(f.look)
	}
	var verbs map[string]string
	if c := f.pane.cards[f.item.ID]; c != nil {
		verbs = c.verbs
	}
	return f.split.view(f.look, width, height, left, right, func(file string, width int) []string {
		mark := ""
		if f.picked[file] {
			mark = f.pickMark()
		}
		return []string{mark + f.fileRow(wire.ListedFile{Path: file, Verb: verbs[file]}, width-cellsOf(mark))}
	})
}

func selectedNote(n int) string {
	if n == 0 {
		return ""
	}
	return words.Thousands(n) + " selected"
}

// fileRow is a path and what happened to it. The end of a long path says more than its start.
func (a *app) fileRow(file wire.ListedFile, width int) string {
	name := a.safeLine(file.Path)
	room := max(width-len(file.Verb)-1, 1)
	if full := cellsOf(name); full > room {
		name = "…" + lastCells(a.cells, name, full, room-1)
	}
	return spread(a.text.on(name), a.muted.on(file.Verb), width)
}
