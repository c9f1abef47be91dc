package themes

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"familiar/model"
	"familiar/model/tomlerr"
)

const (
	folder    = "themes"
	extension = ".toml"
	baseKey   = "base"
)

// List returns the built-in themes, then the person's own from configDir.
func List(configDir string) []string {
	names := Names()
	files, _ := os.ReadDir(filepath.Join(configDir, folder))
	for _, file := range files {
		if name, ok := strings.CutSuffix(file.Name(), extension); ok && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Load returns the person's theme of this name, else the built-in one. With an
// error it returns the default theme, so that there is always one to draw with.
func Load(configDir, name string, dark bool) (*Theme, error) {
	name = cmp.Or(name, Default)
	theme, err := load(configDir, name, dark)
	if err != nil {
		theme, _ = Named(Default, dark)
	}
	return theme, err
}

func load(configDir, name string, dark bool) (*Theme, error) {
	path := filepath.Join(configDir, folder, name+extension)
	content, err := model.ReadFile(path, model.MaxConfigBytes)
	if err == nil {
		return parse(path, name, model.Text(content), dark)
	}
	if theme, ok := Named(strings.ToLower(name), dark); ok {
		return theme, nil
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("no theme is named %q; choose from %s, or write %s", name,
			strings.Join(List(configDir), ", "), path)
	}
	return nil, err
}

func parse(path, name, text string, dark bool) (*Theme, error) {
	var values map[string]string
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		return nil, tomlerr.Problem(path, text, err, `write each line as role = "#rrggbb"`)
	}
	fault := func(key, message, fix string) error {
		return model.Problem{File: path, Line: tomlerr.KeyLine(text, key), Field: key, Message: message, Fix: fix}
	}
	base, ok := Named(strings.ToLower(cmp.Or(values[baseKey], Default)), dark)
	if !ok {
		return nil, fault(baseKey, fmt.Sprintf("no built-in theme is named %q", values[baseKey]),
			"choose from "+strings.Join(Names(), ", "))
	}
	delete(values, baseKey)

	palette := base.Palette
	roles := palette.roles()
	for _, key := range slices.Sorted(maps.Keys(values)) {
		role, known := roles[key]
		if !known {
			return nil, fault(key, fmt.Sprintf("%q is not a role", key),
				"use base, "+strings.Join(slices.Sorted(maps.Keys(roles)), ", "))
		}
		if !isColour(values[key]) {
			return nil, fault(key, fmt.Sprintf("%q is not a colour", values[key]),
				`write "#rrggbb", "#rgb", or "0" to "255"`)
		}
		*role = values[key]
	}
	_, paints := values["background"]
	return derive(name, palette, paints || base.Background != nil), nil
}

func (p *Palette) roles() map[string]*string {
	return map[string]*string{
		"background": &p.Background, "text": &p.Text, "muted": &p.Muted, "faint": &p.Faint, "border": &p.Border,
		"accent": &p.Accent, "second": &p.Second, "good": &p.Good, "warn": &p.Warn, "bad": &p.Bad, "info": &p.Info,
		"selection": &p.Selection, "surface": &p.Surface,
	}
}

func isColour(value string) bool {
	if digits, ok := strings.CutPrefix(value, "#"); ok {
		_, err := strconv.ParseUint(digits, 16, 24)
		return err == nil && (len(digits) == 3 || len(digits) == 6)
	}
	_, err := strconv.ParseUint(value, 10, 8)
	return err == nil || value == ""
}
