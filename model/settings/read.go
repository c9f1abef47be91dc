package settings

import (
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"familiar/model"
	"familiar/model/tomlerr"
)

// read decodes the settings that T names, over their defaults. No folder, like no file, changes none.
func read[T any](dir string, defaults T, fix string) (T, error) {
	if dir == "" {
		return defaults, nil
	}
	path := filepath.Join(dir, model.SettingsFile)
	content, err := model.ReadFile(path, model.MaxConfigBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return defaults, err
	}
	written := defaults
	text := model.Text(content)
	if err := toml.Unmarshal([]byte(text), &written); err != nil {
		return defaults, tomlerr.Problem(path, text, err, fix)
	}
	return written, nil
}
