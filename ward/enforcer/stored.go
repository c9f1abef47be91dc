package enforcer

import (
	"errors"
	"fmt"
	"io"

	"familiar/model"
	"familiar/ward/habits"
	"familiar/ward/ledger"
)

// stored is what the ledger has of a version of a file.
type stored struct {
	ledger.Remains
	// text is nil for no file, and empty for a binary file or one that was erased whole.
	text   []byte
	binary bool
}

// storedVersion reads what is left of a version, but no more of a binary file than shows it to be one.
func (e *enforcer) storedVersion(path, hash string) (stored, error) {
	remains, err := e.ledger.Remains(hash)
	if err != nil || hash == "" {
		return stored{}, err
	}
	if remains.Whole {
		return stored{Remains: remains, text: []byte{}}, nil
	}
	text := model.NewTextBuffer(path, remains.Size)
	err = e.ledger.Copy(text, remains.Hash)
	if errors.Is(err, model.ErrBinary) {
		// Earlier releases cut lines out of binary files too, and what that left is of no use.
		remains.Whole = remains.By != ""
		return stored{Remains: remains, text: []byte{}, binary: true}, nil
	}
	return stored{Remains: remains, text: text.Bytes()}, err
}

func (e *enforcer) storedStep(path string, s model.Step) (before, after stored, err error) {
	if before, err = e.storedVersion(path, s.Before); err == nil {
		after, err = e.storedVersion(path, s.After)
	}
	if before.binary || after.binary {
		// So little may be left of one side that only the other shows what it was.
		before.Whole = before.By != ""
		after.Whole = after.By != ""
	}
	return before, after, err
}

// shownChanges returns versions for the person to read: binary files by their sizes
// alone, and what forget has altered marked as such. They must never be applied.
func (e *enforcer) shownChanges(versions []model.Version) ([]model.Change, error) {
	changes := make([]model.Change, len(versions))
	for i, v := range versions {
		before, after, err := e.storedStep(v.Path, shownStep(v))
		if err != nil {
			return nil, err
		}
		c := model.Change{Path: v.Path, Before: before.text, After: after.text}
		if before.By != "" || after.By != "" {
			c.Altered = &model.Altered{Before: before.Erasure, After: after.Erasure}
		}
		if before.binary || after.binary {
			c.Binary = &model.Sizes{Before: before.Size, After: after.Size}
			c.Before = c.Before[:0]
			c.After = c.After[:0]
		}
		changes[i] = c
	}
	return changes, nil
}

// mustLoadVersion is mustLoad for a kept version, which it reads only if the file is policy.
func (t *txn) mustLoadVersion(path, hash string) error {
	if !isWard(path) && !habits.IsFile(path) {
		return nil
	}
	content, err := t.content(hash)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return mustLoad(path, content)
}

// refuseLargeBinary fails if a file, on disk or as committed, is binary and too large to pass through a socket.
func (t *txn) refuseLargeBinary(path string) error {
	committed, err := t.e.storedVersion(path, t.policy.committed[path])
	if err != nil {
		return err
	}
	err = t.e.stream(path, func(content io.Reader, size int64) (err error) {
		if size > model.MaxProposalBytes {
			_, err = io.Copy(model.NewTextBuffer(path, size), content)
		}
		return err
	})
	if errors.Is(err, model.ErrBinary) || committed.binary && committed.Size > model.MaxProposalBytes {
		return model.Errorf("%s is a binary file of over %d MiB, so it cannot be edited here", path, model.MaxProposalBytes>>20).
			WithHint("change it with its own program, then keep the change in `familiar inbox`")
	}
	return err
}
