package scaffold

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"familiar/model"
)

// Apply writes a plan into a folder that has no ledger, and makes the folder for logs.
// It stops at a file that has appeared or changed since the plan; a new plan carries on from there.
func Apply(dir string, changes []model.Change) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if err := os.Mkdir(filepath.Join(dir, model.LogsDir), 0o755); err != nil && !errors.Is(err, os.ErrExist) {
		return err
	}
	for _, change := range changes {
		write := create
		if change.Before != nil {
			write = replace
		}
		if err := write(filepath.Join(dir, change.Path), change); err != nil {
			return model.Errorf("%w", err).
				WithHint("nothing was overwritten: run `familiar init` again to add the rest")
		}
	}
	return nil
}

func create(name string, change model.Change) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = f.Write(change.After)
	if err = errors.Join(err, f.Close()); err != nil {
		_ = os.Remove(name) // or the next run would take half a file for the person's own
	}
	return err
}

// replace keeps a symlink a symlink, and the file's mode.
func replace(name string, change model.Change) error {
	name, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	current, err := model.ReadFile(name, model.MaxConfigBytes)
	if err != nil {
		return err
	}
	if !bytes.Equal(current, change.Before) {
		return fmt.Errorf("%s changed while its repair was shown", change.Path)
	}
	return renameio.WriteFile(name, change.After, 0o644, renameio.WithExistingPermissions(),
		renameio.WithTempDir(filepath.Dir(name)))
}
