package store

import (
	"errors"
	"fmt"
	"io"

	"familiar/model"
	"familiar/ward/ledger"
)

// Stored is what the ledger has of a version of a file.
type Stored struct {
	ledger.Remains
	// Text is nil for no file, and empty for a binary file or one that was erased whole.
	Text   []byte
	Binary bool
}

// StoredVersion reads what is left of a version, but no more of a binary file than shows it to be one.
func (v View) StoredVersion(path, hash string) (Stored, error) {
	remains, err := v.Ledger.Remains(hash)
	if err != nil || hash == "" {
		return Stored{}, err
	}
	if remains.Whole {
		return Stored{Remains: remains, Text: []byte{}}, nil
	}
	text := model.NewTextBuffer(path, remains.Size)
	err = v.store.ledger.Copy(text, remains.Hash)
	if errors.Is(err, model.ErrBinary) {
		// Earlier releases cut lines out of binary files too, and what that left is of no use.
		remains.Whole = remains.By != ""
		return Stored{Remains: remains, Text: []byte{}, Binary: true}, nil
	}
	return Stored{Remains: remains, Text: text.Bytes()}, err
}

// StoredStep is StoredVersion for both sides of a step.
func (v View) StoredStep(path string, s model.Step) (before, after Stored, err error) {
	if before, err = v.StoredVersion(path, s.Before); err == nil {
		after, err = v.StoredVersion(path, s.After)
	}
	if before.Binary || after.Binary {
		// So little may be left of one side that only the other shows what it was.
		before.Whole = before.By != ""
		after.Whole = after.By != ""
	}
	return before, after, err
}

// ShownChanges returns versions for the person to read: binary files by their sizes
// alone, and what forget has altered marked as such. They must never be applied.
func (v View) ShownChanges(versions []model.Version) ([]model.Change, error) {
	changes := make([]model.Change, len(versions))
	for i, version := range versions {
		before, after, err := v.StoredStep(version.Path, ShownStep(version))
		if err != nil {
			return nil, err
		}
		c := model.Change{Path: version.Path, Before: before.Text, After: after.Text}
		if before.By != "" || after.By != "" {
			c.Altered = &model.Altered{Before: before.Erasure, After: after.Erasure}
		}
		if before.Binary || after.Binary {
			c.Binary = &model.Sizes{Before: before.Size, After: after.Size}
			c.Before = c.Before[:0]
			c.After = c.After[:0]
		}
		changes[i] = c
	}
	return changes, nil
}

// MustLoadVersion is MustLoad for a kept version, which it reads only if the file is policy.
func (v View) MustLoadVersion(path, hash string) error {
	if !isPolicy(path) {
		return nil
	}
	content, err := v.Content(hash)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return MustLoad(path, content)
}

// MustLoad refuses content that would not load as the ward or the habits file at path.
func MustLoad(path string, content []byte) error {
	if problems := problemsOf(path, content); len(problems) > 0 {
		return model.Errorf("%v", problems[0]).WithCode(model.CodeInvalid)
	}
	return nil
}

// ShownStep is the one of a version's steps that History shows.
func ShownStep(v model.Version) model.Step {
	for _, s := range []model.Step{v.Disk, v.Committed} {
		if s.Changed() {
			return s
		}
	}
	return v.Offered
}

// CurrentText returns a kept or stored version of a text file. For a binary one it returns model.ErrBinary.
func (v View) CurrentText(path, hash string) ([]byte, error) {
	held := v.spool.Version(hash)
	if held == nil {
		version, err := v.StoredVersion(path, hash)
		if version.Binary {
			return nil, model.ErrBinary
		}
		return version.Text, err
	}
	text := model.NewTextBuffer(path, held.Size())
	_, err := io.Copy(text, held)
	return text.Bytes(), err
}
