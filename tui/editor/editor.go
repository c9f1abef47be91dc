package editor

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/editor"

	"familiar/model"
	"familiar/model/drafts"
	"familiar/tui/core"
	"familiar/tui/dialog"
	"familiar/ward/wire"
)

// Text opens text in $EDITOR, at a line if it is positive, and gives then what was saved.
// The name's extension tells the editor what kind of text it is.
func Text(a *core.App, name string, text []byte, line int, then func(edited []byte) tea.Cmd) tea.Cmd {
	open := func(context.Context) (drafts.Draft, error) { return drafts.New(a.Paths, name, text) }
	return withDraft(a, open, func(d drafts.Draft) tea.Cmd {
		return runEditor(a, d, line, func(d drafts.Draft) tea.Cmd { return tea.Batch(discard(d), then(d.Content)) })
	})
}

func discard(d drafts.Draft) tea.Cmd {
	return func() tea.Msg {
		_ = d.Discard()
		return nil
	}
}

func withDraft(a *core.App, get func(context.Context) (drafts.Draft, error), then func(drafts.Draft) tea.Cmd) tea.Cmd {
	return core.Load(a, get, func(d drafts.Draft, err error) tea.Cmd {
		if err != nil {
			a.Toast.Fail(err)
			return nil
		}
		return then(d)
	})
}

func readDraft(a *core.App, d drafts.Draft, then func(drafts.Draft) tea.Cmd) tea.Cmd {
	return withDraft(a, func(context.Context) (drafts.Draft, error) { return d.Reread() }, then)
}

// runEditor gives then the draft once the person is done with it.
func runEditor(a *core.App, before drafts.Draft, line int, then func(drafts.Draft) tea.Cmd) tea.Cmd {
	started := a.Now()
	returned := func(d drafts.Draft, editorErr error) tea.Cmd {
		switch {
		case editorErr == nil && d.StillOpen(before, a.Now().Sub(started)):
			return withDraft(a, func(context.Context) (drafts.Draft, error) { return d, d.Leave() },
				func(d drafts.Draft) tea.Cmd {
					a.Dialogs.Open(&openEditor{app: a, draft: d, done: then})
					return nil
				})
		case editorErr == nil:
			return then(d)
		case !d.Edited():
			a.Toast.Fail(model.Errorf("the editor failed: %w", editorErr).WithHint("Set $EDITOR to the one you use"))
			return discard(d)
		}
		a.Toast.Fail(model.Errorf("the editor failed: %w", editorErr).WithHint("What you saved is in %s", d.Path))
		return nil
	}
	return a.HandOver(editorCommand(before.Path, line), func(editorErr error) tea.Msg {
		return core.Resume(func() tea.Cmd {
			return readDraft(a, before, func(d drafts.Draft) tea.Cmd { return returned(d, editorErr) })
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
		args = append(args, atLine...)
		if hasPath {
			return exec.Command("/bin/sh", args...)
		}
	}
	return exec.Command("/bin/sh", append(args, path)...)
}

// File is the person's audited edit of a workspace file. A missing file starts as template.
func File(a *core.App, path string, line int, template string) tea.Cmd {
	return core.Load(a, core.Request(a, wire.Read, wire.Ref{ID: path}), func(doc wire.Document, err error) tea.Cmd {
		if err != nil {
			a.Toast.Fail(err)
			return nil
		}
		start := doc.Disk
		if start == nil {
			start = []byte(template)
		}
		open := func(context.Context) (drafts.Draft, error) { return drafts.Open(a.Paths, doc.Path, start) }
		return withDraft(a, open, func(d drafts.Draft) tea.Cmd {
			if !bytes.Equal(d.Base, start) { // saved late, and the file has changed since
				doc.Disk = d.Base
			}
			return runEditor(a, d, line, func(d drafts.Draft) tea.Cmd {
				if !d.Edited() {
					a.Toast.Notice(path + " is unchanged")
					return discard(d)
				}
				return saveDraft(a, doc, d)
			})
		})
	})
}

func saveDraft(a *core.App, doc wire.Document, d drafts.Draft) tea.Cmd {
	change := model.Change{Path: doc.Path, Before: doc.Disk, After: d.Content}
	params := wire.WriteParams{Changes: []model.Change{change}}
	return core.Write(a, wire.Write, params, func(receipt wire.Receipt, err error) tea.Cmd {
		if err != nil {
			a.Dialogs.Open(&refusedEdit{app: a, doc: doc, draft: d, reason: err})
			return nil
		}
		return tea.Batch(a.Writes.Report(receipt, nil), discard(d))
	})
}

// ChooseFile asks which file to edit, and opens it at its first fault.
func ChooseFile(a *core.App, places []model.Problem) {
	m := &dialog.Menu{Title: "Edit which file?"}
	for _, at := range places {
		label := a.SafeLine(at.File)
		if !slices.ContainsFunc(m.Options, func(o dialog.Option) bool { return o.Label == label }) {
			m.Options = append(m.Options, dialog.Option{
				Label: label, Run: func() tea.Cmd { return File(a, at.File, at.Line, "") },
			})
		}
	}
	a.Dialogs.Choose(m)
}
