// Package drafts keeps the private copy of a file that the person's editor works on, so that an
// edit is not lost when it is refused, or when the editor stays open after its command returns.
//
// Start with [Open].
package drafts

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"familiar/model"
)

const (
	// draftsDir, in the state folder, holds edits until they are saved. It outlives a reboot, and agents
	// are kept out of it.
	draftsDir = "drafts"
	// baseName is the file beside a draft that was left with an editor. It holds what the draft started from.
	baseName = ".base"
	// handOffTime is the longest that an editor takes to pass a file to its window and return.
	handOffTime = 5 * time.Second
)

// Draft is the private copy of a file that the person's editor works on.
type Draft struct {
	Path string
	// Base is what the edit started from, and Content what the copy held when it was last read.
	Base, Content []byte
}

// New keeps the file's name, which tells an editor the syntax.
func New(paths model.Paths, file string, content []byte) (Draft, error) {
	drafts := filepath.Join(paths.State, draftsDir)
	if err := os.MkdirAll(drafts, 0o700); err != nil {
		return Draft{}, fmt.Errorf("no place for a draft: %w", err)
	}
	folder, err := os.MkdirTemp(drafts, draftPrefix(file))
	if err != nil {
		return Draft{}, fmt.Errorf("no place for a draft: %w", err)
	}
	d := Draft{Path: filepath.Join(folder, filepath.Base(file)), Base: content, Content: content}
	return d, os.WriteFile(d.Path, content, 0o600)
}

func draftPrefix(file string) string { return fmt.Sprintf("%.6x-", sha256.Sum256([]byte(file))) }

// Open takes up the draft of a file that was left with an editor, with all that was saved to it since.
// If there is none, it makes one.
func Open(paths model.Paths, file string, content []byte) (Draft, error) {
	drafts := filepath.Join(paths.State, draftsDir)
	folders, _ := fs.Glob(os.DirFS(drafts), draftPrefix(file)+"*")
	for _, folder := range folders {
		d := Draft{Path: filepath.Join(drafts, folder, filepath.Base(file))}
		var err error
		if d.Base, err = model.ReadFile(d.basePath(), model.MaxDocumentBytes); err != nil {
			continue
		}
		if d, err = d.Reread(); err != nil || d.Claim() != nil {
			continue
		}
		if d.Edited() && !bytes.Equal(d.Content, content) {
			return d, nil
		}
		// The path stays, since the editor may still have it open.
		return Draft{Path: d.Path, Base: content, Content: content}, os.WriteFile(d.Path, content, 0o600)
	}
	return New(paths, file, content)
}

func (d Draft) basePath() string { return filepath.Join(filepath.Dir(d.Path), baseName) }

// Reread returns the draft with what has been saved to it.
func (d Draft) Reread() (Draft, error) {
	content, err := model.ReadFile(d.Path, model.MaxDocumentBytes)
	if err == nil {
		d.Content = content
	}
	return d, err
}

// Edited reports whether the draft holds anything to save.
func (d Draft) Edited() bool { return !bytes.Equal(d.Content, d.Base) }

// StillOpen reports whether an editor that was given the draft as before, and returned
// after this long, has likely left it open in a window, as `code` does without --wait.
func (d Draft) StillOpen(before Draft, took time.Duration) bool {
	return took < handOffTime && bytes.Equal(d.Content, before.Content)
}

// Leave lets Open find the draft, so that a save is not lost however late it comes.
func (d Draft) Leave() error { return os.WriteFile(d.basePath(), d.Base, 0o600) }

// Claim undoes Leave. It succeeds once, so two edits never take up one draft.
func (d Draft) Claim() error { return os.Remove(d.basePath()) }

// Discard removes the draft.
func (d Draft) Discard() error { return os.RemoveAll(filepath.Dir(d.Path)) }
