package notes

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"familiar/model"
)

// Read returns the content of a notes file, or nil if there is none.
// One that cannot be read is an error, so that it is never taken for empty.
func Read(workspace, file string) ([]byte, error) {
	content, err := model.ReadFile(filepath.Join(workspace, file), model.MaxDocumentBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s: %w", file, err)
	}
	return content, nil
}
