package tui

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/editor"

	"familiar/model"
	"familiar/model/drafts"
	"familiar/model/textdiff"
	"familiar/ward/wire"
)

// editText opens text in $EDITOR, at a line if it is positive, and gives then what was saved.
// The name's extension tells the editor what kind of text it is.
func (a *app) editText(name string, text []byte, line int, then func(edited []byte) tea.Cmd) tea.Cmd {
	open := func(context.Context) (drafts.Draft, error) { return drafts.NewDraft(a.paths, name, text) }
	return a.withDraft(open, func(d drafts.Draft) tea.Cmd {
		return a.runEditor(d, line, func(d drafts.Draft) tea.Cmd { return tea.Batch(discard(d), then(d.Content)) })
	})
}

func discard(d drafts.Draft) tea.Cmd {
	return func() tea.Msg {
		_ = d.Discard()
		return nil
	}
}

func (a *app) withDraft(get func(context.Context) (drafts.Draft, error), then func(drafts.Draft) tea.Cmd) tea.Cmd {
	return load(a, get, func(d drafts.Draft, err error) tea.Cmd {
		if err != nil {
			a.toast.fail(err)
			return nil
		}
		return then(d)
	})
}

func (a *app) readDraft(d drafts.Draft, then func(drafts.Draft) tea.Cmd) tea.Cmd {
	return a.withDraft(func(context.Context) (drafts.Draft, error) { return d.Reread() }, then)
}

// runEditor gives then the draft once the person is done with it.
func (a *app) runEditor(before drafts.Draft, line int, then func(drafts.Draft) tea.Cmd) tea.Cmd {
	started := a.now()
	returned := func(d drafts.Draft, editorErr error) tea.Cmd {
		switch {
		case editorErr == nil && d.StillOpen(before, a.now().Sub(started)):
			return a.withDraft(func(context.Context) (drafts.Draft, error) { return d, d.Leave() }, func(d drafts.Draft) tea.Cmd {
				a.dialogs.open(&openEditor{app: a, draft: d, done: then})
				return nil
			})
		case editorErr == nil:
			return then(d)
		case !d.Edited():
			a.toast.fail(model.Errorf("the editor failed: %w", editorErr).WithHint("Set $EDITOR to the one you use"))
			return discard(d)
		}
		a.toast.fail(model.Errorf("the editor failed: %w", editorErr).WithHint("What you saved is in %s", d.Path))
		return nil
	}
	return a.handOver(editorCommand(before.Path, line), func(editorErr error) tea.Msg {
		return resume(func() tea.Cmd {
			return a.readDraft(before, func(d drafts.Draft) tea.Cmd { return returned(d, editorErr) })
		})
	})
}

// editorCommand reads the setting as git does: a shell command, to which the file is added.
func editorCommand(path string, line int) *exec.Cmd {
	command := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	args := []string{"-c", command + ` "$@"`, "sh"}
	if line > 0 {
		program, _, _ := strings.Cut(command, " ")
		atLine, hasPath := editor.LineNumber(line)(filepath.Base(program), path)
		if args = append(args, atLine...); hasPath {
			return exec.Command("/bin/sh", args...)
		}
	}
	return exec.Command("/bin/sh", append(args, path)...)
}

// editFile is the person's audited edit of a workspace file. A missing file starts as template.
func (a *app) editFile(path string, line int, template string) tea.Cmd {
	return load(a, asking(a, wire.Read, wire.Ref{ID: path}), func(doc wire.Document, err error) tea.Cmd {
		if err != nil {
			a.toast.fail(err)
			return nil
		}
		start := doc.Disk
		if start == nil {
			start = []byte(template)
		}
		open := func(context.Context) (drafts.Draft, error) { return drafts.OpenDraft(a.paths, doc.Path, start) }
		return a.withDraft(open, func(d drafts.Draft) tea.Cmd {
			if !bytes.Equal(d.Base, start) { // saved late, and the file has changed since
				doc.Disk = d.Base
			}
			return a.runEditor(d, line, func(d drafts.Draft) tea.Cmd {
				if !d.Edited() {
					a.toast.notice(path + " is unchanged")
					return discard(d)
				}
				return a.saveDraft(doc, d)
			})
		})
	})
}

func (a *app) saveDraft(doc wire.Document, d drafts.Draft) tea.Cmd {
	change := model.Change{Path: doc.Path, Before: doc.Disk, After: d.Content}
	return callWrite(a, wire.Write, wire.WriteParams{Changes: []model.Change{change}}, func(receipt wire.Receipt, err error) tea.Cmd {
		if err != nil {
			a.dialogs.open(&refusedEdit{app: a, doc: doc, draft: d, reason: err})
			return nil
		}
		return tea.Batch(a.writes.did(receipt, nil), discard(d))
	})
}

// refusedEdit hands an edit back. Its draft stays on disk until it is saved or discarded.
type refusedEdit struct {
	app    *app
	doc    wire.Document
	draft  drafts.Draft
	reason error
}

func (r *refusedEdit) input(msg tea.Msg) tea.Cmd {
	a := r.app
	switch keyOf(msg) {
	case "e", "enter":
		a.dialogs.close(r)
		return a.runEditor(r.draft, 0, func(d drafts.Draft) tea.Cmd { return a.saveDraft(r.doc, d) })
	case "m":
		if model.HasCode(r.reason, model.CodeChanged) {
			a.dialogs.close(r)
			return r.merge()
		}
	case "d":
		a.dialogs.close(r)
		a.toast.notice("Edit discarded")
		return discard(r.draft)
	}
	return nil
}

// merge makes the person's edit again, in the file as it now is.
func (r *refusedEdit) merge() tea.Cmd {
	a := r.app
	read := asking(r.app, wire.Read, wire.Ref{ID: r.doc.Path})
	base := r.doc.Disk
	mine := r.draft
	var now wire.Document
	return load(a, func(ctx context.Context) (merged []byte, err error) {
		if now, err = read(ctx); err != nil {
			return nil, err
		}
		if merged, err = textdiff.Rebase(base, mine.Content, now.Disk); err != nil {
			return nil, err
		}
		return merged, os.WriteFile(mine.Path, merged, 0o600)
	}, func(merged []byte, err error) tea.Cmd {
		if err != nil {
			r.reason = err
			a.dialogs.open(r)
			return nil
		}
		return a.saveDraft(now, drafts.Draft{Path: mine.Path, Base: now.Disk, Content: merged})
	})
}

func (r *refusedEdit) view(width, height int) []string {
	a := r.app
	width = dialogWidth(width)
	rows := hang(a.bad.on("✗ "), a.text, sentence(a.safe(r.reason.Error())), width-boxInset)
	rows = append(append(rows, ""), hang("", a.muted, "Your text is kept in "+a.safeLine(r.draft.Path), width-boxInset)...)
	return a.dialogs.dialogBox(a.safeLine(r.doc.Path)+" was not saved", rows, width, height)
}

func (r *refusedEdit) hints() []hint {
	if model.HasCode(r.reason, model.CodeChanged) {
		return []hint{{"m", "merge both changes"}, {"e", "edit again"}, {"d", "discard"}}
	}
	return []hint{{"e", "edit again"}, {"d", "discard"}}
}

func (r *refusedEdit) unsaved() bool { return false }
func (r *refusedEdit) cancel()       { r.app.toast.notice("Not saved. Your text is kept in " + r.draft.Path) }
