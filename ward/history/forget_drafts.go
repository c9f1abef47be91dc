package history

import (
	"errors"
	"fmt"
	"io/fs"

	"familiar/model"
	"familiar/model/drafts"
)

// scrubbedDraft is an unsaved edit, less the lines that a forget takes from it.
type scrubbedDraft struct {
	copy drafts.Copy
	left []byte
}

// sweepDrafts finds the unsaved edits that hold the text. They lose the same lines as a stored version would.
func (f *forgetting) sweepDrafts() (scrubbed []scrubbedDraft, err error) {
	for _, found := range drafts.Copies(f.Paths) {
		content, err := model.ReadFile(string(found), model.MaxDocumentBytes)
		if errors.Is(err, fs.ErrNotExist) || errors.As(err, new(*model.TooLargeError)) {
			continue
		} else if err != nil {
			return nil, err
		}
		if _, err := model.NewTextBuffer(string(found), int64(len(content))).Write(content); err != nil {
			continue // a binary file has no lines to lose
		}
		path := f.fileOf(found)
		if _, err := f.presentLines(path); err != nil {
			return nil, err
		}
		left := withoutLines(content, func(key string) bool { return f.goes(path, key) })
		if len(left) != len(content) {
			scrubbed = append(scrubbed, scrubbedDraft{found, left})
		}
	}
	return scrubbed, nil
}

// fileOf returns the file that a draft is of. It is empty for a new file, or the text of a note.
func (f *forgetting) fileOf(draft drafts.Copy) string {
	for path := range f.text.lines {
		if draft.IsOf(path) {
			return path
		}
	}
	for path := range f.Policy.Committed {
		if draft.IsOf(path) {
			return path
		}
	}
	return ""
}

func saveDrafts(scrubbed []scrubbedDraft) error {
	var errs []error
	for _, draft := range scrubbed {
		if err := draft.copy.Replace(draft.left); err != nil {
			errs = append(errs, fmt.Errorf("the text is still in the draft %s, so delete that: %w", draft.copy, err))
		}
	}
	return errors.Join(errs...)
}
