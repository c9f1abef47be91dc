package settings

import (
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"familiar/model"
	"familiar/model/tomlerr"
)

// NotifyCommand returns the program, with its arguments, that tells the person when something waits.
func NotifyCommand(dir string) ([]string, error) {
	path := filepath.Join(dir, model.SettingsFile)
	content, err := model.ReadFile(path, model.MaxConfigBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var written struct {
		Command []string `toml:"notify_command"`
	}
	text := model.Text(content)
	if err := toml.Unmarshal([]byte(text), &written); err != nil {
		return nil, tomlerr.Problem(path, text, err, `write it as notify_command = ["ntfy", "publish", "topic"]`)
	}
	return written.Command, nil
}
