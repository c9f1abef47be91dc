package tui

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/renameio/v2"
	"github.com/pelletier/go-toml/v2"

	"familiar/model"
	"familiar/model/redact"
	"familiar/model/tomlerr"
)

const configFile = "config.toml"

// config is the person's settings, with defaults filled in.
type config struct {
	skin
	dir                 string
	keys                keymap
	mouse, notify, bell bool
}

// configText is the file as written.
type configText struct {
	Theme  string             `toml:"theme"`
	Mouse  bool               `toml:"mouse"`
	Notify bool               `toml:"notify"`
	Bell   bool               `toml:"bell"`
	Keys   map[action]keyList `toml:"keys"`
}

// keyList is a list of keys, which may be written as one string.
type keyList []string

func (k *keyList) UnmarshalText(text []byte) error {
	*k = keyList{string(text)}
	return nil
}

// loadConfig reads the optional file. A theme that is named here overrides the file's.
func loadConfig(dir, theme string) (config, error) {
	path := filepath.Join(dir, configFile)
	content, err := model.ReadFile(path, model.MaxConfigBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return config{}, err
	}
	text := model.Text(content)
	fault := func(key, message, fix string) error {
		return model.Problem{File: path, Line: tomlerr.KeyLine(text, key, "keys."+key), Message: message, Fix: fix}
	}
	written := configText{Mouse: true, Notify: true}
	if err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&written); err != nil {
		fix := `write settings as theme = "nord" or mouse = false, and keys under [keys] as veto = ["x", "d"]`
		if tomlerr.IsUnknownKey(err) {
			fix = "use theme, mouse, notify, bell or [keys]"
		}
		return config{}, tomlerr.Problem(path, text, err, fix)
	}
	c := config{dir: dir, mouse: written.Mouse, notify: written.Notify, bell: written.Bell}
	if c.keys, err = rebind(defaultKeys(), written.Keys, fault); err != nil {
		return config{}, err
	}
	c.skin, err = loadSkin(dir, cmp.Or(theme, written.Theme))
	if _, placed := errors.AsType[model.Problem](err); err != nil && !placed && theme == "" {
		err = fault("theme", err.Error(), "")
	}
	return c, err
}

func rebind(table keymap, wanted map[action]keyList, fault func(key, message, fix string) error) (keymap, error) {
	names := slices.Sorted(maps.Keys(wanted))
	for _, name := range names {
		if !slices.ContainsFunc(table, func(b binding) bool { return b.action == name }) {
			return nil, fault(string(name), fmt.Sprintf("%q is not an action", name), "docs/keys.md lists their names")
		}
		for _, key := range wanted[name] {
			if !isKey(key) {
				return nil, fault(string(name), fmt.Sprintf("%q cannot be bound", key), `write one character such as "a" or "A", or a name such as "ctrl+a", "space" or "f2"`)
			}
		}
		for i := range table {
			if table[i].action == name {
				table[i].keys = wanted[name]
			}
		}
	}
	for i, b := range table {
		if _, rebound := wanted[b.action]; b.is(yields) && !rebound {
			table[i].keys = slices.DeleteFunc(b.keys, func(key string) bool {
				return slices.ContainsFunc(table, func(other binding) bool {
					return other.scope&b.scope != 0 && slices.Contains(wanted[other.action], key)
				})
			})
		}
	}
	for _, b := range table {
		for _, key := range wanted[b.action] {
			for _, other := range table {
				if other.action != b.action && other.scope&b.scope != 0 && slices.Contains(other.keys, key) {
					return nil, fault(string(b.action), fmt.Sprintf("%q is already the key for %s", key, other.action),
						fmt.Sprintf("choose another, or rebind %s too", other.action))
				}
			}
		}
	}
	return table, nil
}

// isKey reports whether a terminal can send a key of this name. ctrl+c always quits.
func isKey(key string) bool {
	base := key
	for _, modifier := range []string{"ctrl+", "alt+", "shift+"} {
		base = strings.TrimPrefix(base, modifier)
	}
	if utf8.RuneCountInString(base) == 1 {
		return key != "ctrl+c" && key != "shift+"+base && base != " " && redact.SafeLine(base) == base
	}
	const named = "up down left right home end pgup pgdown enter tab esc space backspace delete insert f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12"
	return slices.Contains(strings.Fields(named), base)
}

// saveTheme sets the theme in the config file, keeping every other line, and returns the file's path.
func saveTheme(dir, name string) (string, error) {
	path := filepath.Join(dir, configFile)
	content, err := model.ReadFile(path, model.MaxConfigBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	text := model.Text(content)
	setting := fmt.Sprintf("theme = %q\n", name)
	if strings.Contains(text, "\r\n") {
		setting = strings.Replace(setting, "\n", "\r\n", 1)
	}
	// Past the first table, `theme` would be the key that opens the picker.
	lines := strings.SplitAfter(text, "\n")
	at := slices.IndexFunc(lines, func(line string) bool {
		return tomlerr.KeyOf(line) == "theme" || strings.HasPrefix(tomlerr.KeyOf(line), "[")
	})
	if at >= 0 && tomlerr.KeyOf(lines[at]) == "theme" {
		lines[at] = setting
	} else {
		lines = slices.Insert(lines, 0, setting)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	target := path
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		target = linked
	}
	return path, renameio.WriteFile(target, []byte(strings.Join(lines, "")), 0o600)
}
