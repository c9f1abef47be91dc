package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"

	"github.com/spf13/cobra"

	"familiar/model"
	"familiar/ward/wire"
)

// draftsDir, in the state folder, holds edits until they are saved. It outlives a reboot, and agents are kept out of it.
const draftsDir = "drafts"

func (a *app) editCommand() *cobra.Command {
	var from, note string
	cmd := &cobra.Command{
		Use:     "edit FILE",
		GroupID: groupHistory,
		Short:   "Edit a protected or editable file, on the record",
		Long: `Open a copy of a protected or editable file in $VISUAL or $EDITOR, and save it
through the enforcer as your own audited write. An edit that is refused, such as
a ward that would not load, is handed back: it is never lost.`,
		Example: `  familiar edit SOUL.md
  familiar edit ward.toml --note "Let skills apply by themselves"
  familiar edit USER.md --from new-user.md   no editor`,
		Args: needs("FILE", "such as SOUL.md, ward.toml or .agent/enforcer.yaml"),
		RunE: func(cmd *cobra.Command, args []string) error {
			paths, err := a.paths()
			if err != nil {
				return err
			}
			doc, err := wire.Read.Call(cmd.Context(), a.personAt(paths), wire.Ref{ID: inWorkspace(paths.Workspace, args[0])})
			if err != nil {
				return err
			}
			save := func(content []byte) error {
				change := model.Change{Path: doc.Path, Before: doc.Disk, After: content}
				return carryOut(a, cmd, wire.Write, wire.WriteParams{Changes: []model.Change{change}, Note: note})
			}
			if from != "" {
				content, err := readInput(from, model.MaxDocumentBytes)
				if err != nil {
					return err
				}
				return save(content)
			}
			if err := a.warnOfDrift(doc); err != nil {
				return err
			}
			return a.editDraft(paths, doc, save)
		},
	}
	cmd.Flags().StringVar(&from, "from", "", "take the new content from `FILE`, or - for standard input")
	cmd.Flags().StringVarP(&note, "note", "m", "", "record `TEXT` with the edit")
	return cmd
}

// inWorkspace returns a name relative to the workspace. A name is already that,
// unless it is absolute or means a file that exists in the working folder.
func inWorkspace(workspace, name string) string {
	absolute, err := filepath.Abs(name)
	if _, missing := os.Lstat(absolute); err != nil || missing != nil && !filepath.IsAbs(name) {
		return name
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(absolute))
	if err != nil {
		folder = filepath.Dir(absolute)
	}
	if rel, err := filepath.Rel(workspace, filepath.Join(folder, filepath.Base(absolute))); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return name
}

// warnOfDrift keeps an edit from accepting, unseen, what someone else did to the file.
func (a *app) warnOfDrift(doc wire.Document) error {
	if bytes.Equal(doc.Disk, doc.Committed) {
		return nil
	}
	a.printChanges([]model.Change{{Path: doc.Path, Before: doc.Committed, After: doc.Disk}})
	a.note("%s differs from its committed version, as shown. Saving your edit keeps that change too.", doc.Path)
	if isTerminal(os.Stdin) && !a.agrees("Edit it as it is on disk?") {
		return errors.New("nothing was changed\n`familiar inbox` has the change, to keep or restore")
	}
	return nil
}

// editDraft removes the draft only once it is saved, or holds no edit.
func (a *app) editDraft(paths model.Paths, doc wire.Document, save func([]byte) error) error {
	draft, err := writeDraft(paths, doc)
	if err != nil {
		return fmt.Errorf("no place for a draft: %w", err)
	}
	for {
		err := runEditor(draft)
		content, unread := model.ReadFile(draft, model.MaxDocumentBytes)
		switch {
		case unread != nil:
			err = unread
		case bytes.Equal(content, doc.Disk):
			_ = os.RemoveAll(filepath.Dir(draft))
			if err != nil {
				return err
			}
			return a.printReceipt(wire.Receipt{Message: doc.Path + " is unchanged."})
		case err == nil:
			err = save(content)
		}
		if err == nil {
			return os.RemoveAll(filepath.Dir(draft))
		}
		if !wire.Refused(err, wire.CodeInvalid) || !a.agrees(err.Error()+"\nEdit it again?") {
			return fmt.Errorf("%w\nyour edit is kept in %s\nonce it is right: %s edit %s --from %s",
				err, draft, a.again(), shellWord(doc.Path), shellWord(draft))
		}
	}
}

// writeDraft keeps the file's name, which tells an editor the syntax.
func writeDraft(paths model.Paths, doc wire.Document) (string, error) {
	drafts := filepath.Join(paths.State, draftsDir)
	if err := os.MkdirAll(drafts, 0o700); err != nil {
		return "", err
	}
	folder, err := os.MkdirTemp(drafts, "")
	if err != nil {
		return "", err
	}
	draft := filepath.Join(folder, filepath.Base(doc.Path))
	return draft, os.WriteFile(draft, doc.Disk, 0o600)
}

// runEditor reads the setting as git does: a shell command, to which the file is added.
func runEditor(file string) error {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	if editor == "" && !isTerminal(os.Stdin) {
		return errors.New("there is no terminal for an editor\nset $EDITOR, or give the new content with --from FILE")
	}
	editor = cmp.Or(editor, "vi")
	interrupts := make(chan os.Signal, 1) // ctrl+c is the editor's to handle
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	cmd := exec.Command("/bin/sh", "-c", editor+` "$1"`, "sh", file)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the editor (%s) failed: %w\ncheck $EDITOR", editor, err)
	}
	return nil
}
