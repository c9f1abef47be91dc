package settings

import (
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"familiar/model"
	"familiar/model/tomlerr"
)

// AsksForNotes reports whether the end of a turn may ask the agent for a note, as it may unless turned off.
func AsksForNotes(dir string) (bool, error) {
	path := filepath.Join(dir, model.SettingsFile)
	content, err := model.ReadFile(path, model.MaxConfigBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	written := struct {
		Asks bool `toml:"ask_for_notes"`
	}{Asks: true}
	text := model.Text(content)
	if err := toml.Unmarshal([]byte(text), &written); err != nil {
		return false, tomlerr.Problem(path, text, err, "write ask_for_notes = true or false")
	}
	return written.Asks, nil
}
