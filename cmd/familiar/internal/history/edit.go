package history

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/model"
	"familiar/model/drafts"
	"familiar/model/words"
	"familiar/ward/wire"
)

// Edit is `familiar edit`.
func Edit(env *cli.Env) *cobra.Command {
	var from, note string
	cmd := &cobra.Command{
		Use:   "edit FILE",
		Short: "Edit a protected or editable file, on the record",
		Long: `Open a copy of a protected or editable file in $VISUAL or $EDITOR, and save it
through the enforcer as your own audited write. An edit that is refused, such as
a ward that would not load, is handed back: it is never lost. If the editor
returns at once and opens a window, save there and press enter here.`,
		Example: `  familiar edit SOUL.md
  familiar edit ward.toml --note "Let skills apply by themselves"
  familiar edit USER.md --from new-user.md   no editor`,
		Args: cli.OneArg("FILE", "such as SOUL.md, ward.toml or .agent/enforcer.yaml"),
		RunE: func(cmd *cobra.Command, args []string) error {
			paths, err := env.Paths()
			if err != nil {
				return err
			}
			file := wire.Ref{ID: inWorkspace(paths.Workspace, args[0])}
			doc, err := wire.Read.Call(cmd.Context(), env.PersonAt(paths), file)
			if err != nil {
				return err
			}
			save := func(before, after []byte) error {
				change := model.Change{Path: doc.Path, Before: before, After: after}
				return cli.Change(env, cmd, wire.Write, wire.WriteParams{Changes: []model.Change{change}, Note: note})
			}
			if from != "" {
				content, err := cli.ReadInput(from, model.MaxDocumentBytes)
				if err != nil {
					return err
				}
				return save(doc.Disk, content)
			}
			if err := warnOfDrift(env, doc); err != nil {
				return err
			}
			return editDraft(env, paths, doc, save)
		},
	}
	cmd.Flags().StringVar(&from, "from", "", "take the new content from `FILE`, or - for standard input")
	cmd.Flags().StringVarP(&note, "note", "m", "", "record `TEXT` with the edit")
	return cmd
}

// inWorkspace returns a name relative to the workspace. It converts an absolute name, and that of
// a file in the working folder; any other is taken to be relative to the workspace already.
func inWorkspace(workspace, name string) string {
	absolute, err := filepath.Abs(name)
	if _, missing := os.Lstat(absolute); err != nil || missing != nil && !filepath.IsAbs(name) {
		return name
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(absolute))
	if err != nil {
		folder = filepath.Dir(absolute)
	}
	rel, err := filepath.Rel(workspace, filepath.Join(folder, filepath.Base(absolute)))
	if err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return name
}

// warnOfDrift keeps an edit from accepting, unseen, what someone else did to the file.
func warnOfDrift(env *cli.Env, doc wire.Document) error {
	if bytes.Equal(doc.Disk, doc.Committed) {
		return nil
	}
	env.Out.Changes([]model.Change{{Path: doc.Path, Before: doc.Committed, After: doc.Disk}})
	env.Out.Note("%s differs from its committed version, as shown. Saving your edit keeps that change too.", doc.Path)
	if output.IsTerminal(os.Stdin) && !env.Out.Agrees("Edit it as it is on disk?") {
		return model.Errorf("nothing was changed").
			WithHint("`familiar inbox` has the change, to keep or restore")
	}
	return nil
}

// editDraft has the person edit a copy of doc, and saves it. The copy is removed only once it is
// saved, or if it is unchanged and no editor has it open.
func editDraft(env *cli.Env, paths model.Paths, doc wire.Document, save func(before, after []byte) error) error {
	draft, err := drafts.Open(paths, doc.Path, doc.Disk)
	if err != nil {
		return err
	}
	if draft.Edited() {
		env.Out.Note("Taking up what you saved after the last edit of %s had ended.", doc.Path)
	}
	for {
		var open bool
		draft, open, err = awaitEdit(env, draft)
		switch {
		case err == nil && !draft.Edited() && open:
			env.Out.Note("If the editor is still open, save there; `%s edit %s` then takes that up from %s",
				env.ProgramLine(), words.Shell(doc.Path), draft.Path)
			return env.PrintReceipt(wire.Receipt{Message: doc.Path + " is unchanged."})
		case !draft.Edited() && !errors.As(err, new(*model.TooLargeError)):
			if err = cmp.Or(err, draft.Discard()); err != nil {
				return err
			}
			return env.PrintReceipt(wire.Receipt{Message: doc.Path + " is unchanged."})
		case err == nil && bytes.Equal(draft.Base, doc.Disk):
			err = save(doc.Disk, draft.Content) // nil, unlike an empty base, says that there was no file
		case err == nil:
			err = save(draft.Base, draft.Content)
		}
		if err == nil {
			return draft.Discard()
		}
		if !model.HasCode(err, model.CodeInvalid) || !env.Out.Agrees(err.Error()+"\nEdit it again?") {
			return model.Errorf("%w", err).
				WithHint("your edit is kept in %s\nonce it is right: %s edit %s --from %s",
					draft.Path, env.ProgramLine(), words.Shell(doc.Path), words.Shell(draft.Path))
		}
	}
}

// awaitEdit returns the draft once the person is done with it, and whether an editor may still have it open.
func awaitEdit(env *cli.Env, before drafts.Draft) (draft drafts.Draft, open bool, err error) {
	// Whatever the editor starts inherits one end of this pipe, so the other ends with the last of them.
	ended, inherited, err := os.Pipe()
	if err != nil {
		return before, false, err
	}
	defer ended.Close()
	started := time.Now()
	editorErr := runEditor(before.Path, inherited)
	_ = inherited.Close()
	draft, err = before.Reread()
	if err = cmp.Or(err, editorErr); err != nil || !draft.StillOpen(before, time.Since(started)) {
		return draft, false, err
	}
	if err := draft.Leave(); err != nil {
		return draft, true, err
	}
	if output.IsTerminal(os.Stdin) {
		env.Out.Ask("The editor returned at once. If it has opened a window, save there, then press enter here.")
	} else {
		_, _ = io.Copy(io.Discard, ended)
	}
	if draft, err = draft.Reread(); err == nil && draft.Edited() {
		_ = draft.Claim() // if it is refused, the message says where it is
	}
	return draft, true, err
}

// runEditor reads the setting as git does: a shell command, to which the file is added.
func runEditor(file string, inherited *os.File) error {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	if editor == "" && !output.IsTerminal(os.Stdin) {
		return model.Errorf("there is no terminal for an editor").
			WithHint("set $EDITOR, or give the new content with --from FILE")
	}
	editor = cmp.Or(editor, "vi")
	interrupts := make(chan os.Signal, 1) // ctrl+c is the editor's to handle
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	cmd := exec.Command("/bin/sh", "-c", editor+` "$1"`, "sh", file)
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	cmd.ExtraFiles = []*os.File{inherited}
	if err := cmd.Run(); err != nil {
		return model.Errorf("the editor (%s) failed: %w", editor, err).WithHint("check $EDITOR")
	}
	return nil
}
