package tui

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/editor"

	"familiar/memory"
	"familiar/model"
	"familiar/ward/wire"
)

// editText opens text in $EDITOR, at a line if it is positive, and gives then what was saved.
// The name's extension tells the editor what kind of text it is.
func (a *app) editText(name string, text []byte, line int, then func(edited []byte) tea.Cmd) tea.Cmd {
	return a.editDraft(name, text, line, func(d draft) tea.Cmd { return tea.Batch(d.discard(), then(d.content)) })
}

// draft is a private copy that the person has edited.
type draft struct {
	path    string
	content []byte
}

func (d draft) discard() tea.Cmd {
	return func() tea.Msg {
		_ = os.RemoveAll(filepath.Dir(d.path))
		return nil
	}
}

func (a *app) editDraft(name string, text []byte, line int, then func(draft) tea.Cmd) tea.Cmd {
	return load(a, func(context.Context) (string, error) {
		dir, err := os.MkdirTemp("", "familiar-edit-")
		if err != nil {
			return "", err
		}
		path := filepath.Join(dir, filepath.Base(name))
		return path, os.WriteFile(path, text, 0o600)
	}, func(path string, err error) tea.Cmd {
		if err != nil {
			a.fail(err)
			return nil
		}
		return a.runEditor(draft{path, text}, line, then)
	})
}

func (a *app) runEditor(d draft, line int, then func(draft) tea.Cmd) tea.Cmd {
	return a.handOver(editorCommand(d.path, line), func(editorErr error) tea.Msg {
		return resume(func() tea.Cmd { return a.readDraft(d, editorErr, then) })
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

func (a *app) readDraft(d draft, editorErr error, then func(draft) tea.Cmd) tea.Cmd {
	read := func(context.Context) ([]byte, error) { return model.ReadFile(d.path, model.MaxDocumentBytes) }
	return load(a, read, func(content []byte, err error) tea.Cmd {
		switch {
		case err != nil:
			a.fail(err)
		case editorErr == nil:
			return then(draft{d.path, content})
		case bytes.Equal(content, d.content):
			a.fail(fmt.Errorf("the editor failed: %w\nSet $EDITOR to the one you use", editorErr))
			return d.discard()
		default:
			a.fail(fmt.Errorf("the editor failed: %w\nWhat you saved is in %s", editorErr, d.path))
		}
		return nil
	})
}

// editFile is the person's audited edit of a workspace file. A missing file starts as template.
func (a *app) editFile(path string, line int, template string) tea.Cmd {
	return call(a, wire.Read, wire.Ref{ID: path}, func(doc wire.Document, err error) tea.Cmd {
		if err != nil {
			a.fail(err)
			return nil
		}
		start := doc.Disk
		if start == nil {
			start = []byte(template)
		}
		return a.editDraft(path, start, line, func(d draft) tea.Cmd {
			if bytes.Equal(d.content, start) {
				a.notice(path + " is unchanged")
				return d.discard()
			}
			return a.saveDraft(doc, d)
		})
	})
}

func (a *app) saveDraft(doc wire.Document, d draft) tea.Cmd {
	change := model.Change{Path: doc.Path, Before: doc.Disk, After: d.content}
	return call(a, wire.Write, wire.WriteParams{Changes: []model.Change{change}}, func(receipt wire.Receipt, err error) tea.Cmd {
		if err != nil {
			a.open(&refusedEdit{app: a, doc: doc, draft: d, reason: err})
			return nil
		}
		return tea.Batch(a.did(receipt, nil), d.discard())
	})
}

// refusedEdit hands an edit back. Its draft stays on disk until it is saved or discarded.
type refusedEdit struct {
	app    *app
	doc    wire.Document
	draft  draft
	reason error
}

func (r *refusedEdit) input(msg tea.Msg) tea.Cmd {
	a := r.app
	switch keyOf(msg) {
	case "e", "enter":
		a.close(r)
		return a.runEditor(r.draft, 0, func(d draft) tea.Cmd { return a.saveDraft(r.doc, d) })
	case "m":
		if wire.Refused(r.reason, wire.CodeChanged) {
			a.close(r)
			return r.merge()
		}
	case "d":
		a.close(r)
		a.notice("Edit discarded")
		return r.draft.discard()
	}
	return nil
}

// merge makes the person's edit again, in the file as it now is.
func (r *refusedEdit) merge() tea.Cmd {
	a, read, base, mine := r.app, asking(r.app, wire.Read, wire.Ref{ID: r.doc.Path}), r.doc.Disk, r.draft
	var now wire.Document
	return load(a, func(ctx context.Context) (merged []byte, err error) {
		if now, err = read(ctx); err != nil {
			return nil, err
		}
		if merged, err = memory.Rebase(base, mine.content, now.Disk); err != nil {
			return nil, err
		}
		return merged, os.WriteFile(mine.path, merged, 0o600)
	}, func(merged []byte, err error) tea.Cmd {
		if err != nil {
			r.reason = err
			a.open(r)
			return nil
		}
		return a.saveDraft(now, draft{mine.path, merged})
	})
}

func (r *refusedEdit) view(width, height int) []string {
	a := r.app
	width = dialogWidth(width)
	rows := hang(a.bad.on("✗ "), a.text, sentence(a.safe(r.reason.Error())), width-boxInset)
	rows = append(append(rows, ""), hang("", a.muted, "Your text is kept in "+a.safeLine(r.draft.path), width-boxInset)...)
	return a.dialogBox(a.safeLine(r.doc.Path)+" was not saved", rows, width, height)
}

func (r *refusedEdit) hints() []hint {
	if wire.Refused(r.reason, wire.CodeChanged) {
		return []hint{{"m", "merge both changes"}, {"e", "edit again"}, {"d", "discard"}}
	}
	return []hint{{"e", "edit again"}, {"d", "discard"}}
}

func (r *refusedEdit) unsaved() bool { return false }
func (r *refusedEdit) cancel()       { r.app.notice("Not saved. Your text is kept in " + r.draft.path) }
