package settings

import (
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"familiar/model"
	"familiar/model/tomlerr"
)

// File returns the path and the text of the config.toml in a folder. A missing file is an empty one.
func File(dir string) (path, text string, err error) {
	path = filepath.Join(dir, model.SettingsFile)
	content, err := model.ReadFile(path, model.MaxConfigBytes)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return path, model.Text(content), err
}

// AsksForNotes reports whether the end of a turn may ask the agent for a note, as it may unless turned off.
func AsksForNotes(dir string) (bool, error) {
	type setting struct {
		Asks bool `toml:"ask_for_notes"`
	}
	written, err := read(dir, setting{Asks: true}, "write ask_for_notes = true or false")
	return written.Asks, err
}

// NotifyCommand returns the program, with its arguments, that tells the person when something waits.
func NotifyCommand(dir string) ([]string, error) {
	type setting struct {
		Command []string `toml:"notify_command"`
	}
	written, err := read(dir, setting{}, `write it as notify_command = ["ntfy", "publish", "topic"]`)
	return written.Command, err
}

// Drafter returns the program, with its arguments, that drafts the digest.
func Drafter(dir string) ([]string, error) {
	type setting struct {
		Command []string `toml:"drafter"`
	}
	written, err := read(dir, setting{}, `write the drafter as a list, such as drafter = ["claude"]`)
	return written.Command, err
}

// read decodes the settings that T names, over their defaults. No folder, like no file, changes none.
func read[T any](dir string, defaults T, fix string) (T, error) {
	if dir == "" {
		return defaults, nil
	}
	path, text, err := File(dir)
	if err != nil {
		return defaults, err
	}
	written := defaults
	if err := toml.Unmarshal([]byte(text), &written); err != nil {
		return defaults, tomlerr.Problem(path, text, err, fix)
	}
	return written, nil
}
