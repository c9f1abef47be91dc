package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"familiar/model"
	"familiar/model/settings"
	"familiar/model/tomlerr"
	"familiar/tui/keys"
)

const configFile = model.SettingsFile

// Config is the person's settings, with defaults filled in.
type Config struct {
	ThemePair
	Dir                 string
	Keys                keys.Map
	Mouse, Notify, Bell bool
	// BellForAgents rings only for an agent that cannot go on. It is what an unset bell means.
	BellForAgents bool
}

// configText is the file as written.
type configText struct {
	Theme  string                  `toml:"theme"`
	Mouse  bool                    `toml:"mouse"`
	Notify bool                    `toml:"notify"`
	Bell   *bool                   `toml:"bell"`
	Keys   map[keys.Action]keyList `toml:"keys"`
	// The rest are only allowed here. Package settings reads them.
	Drafter       []string `toml:"drafter"`
	NotifyCommand []string `toml:"notify_command"`
	AskForNotes   bool     `toml:"ask_for_notes"`
}

// keyList is a list of keys, which may be written as one string.
type keyList []string

func (k *keyList) UnmarshalText(text []byte) error {
	*k = keyList{string(text)}
	return nil
}

// Load reads the optional file. A theme that is named here overrides the file's.
func Load(dir, theme string) (Config, error) {
	path, text, err := settings.File(dir)
	if err != nil {
		return Config{}, err
	}
	fault := func(key, message, fix string) error {
		return model.Problem{File: path, Line: tomlerr.KeyLine(text, key, "keys."+key), Message: message, Fix: fix}
	}
	written := configText{Mouse: true, Notify: true}
	if err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&written); err != nil {
		fix := `write settings as theme = "nord" or mouse = false, and keys under [keys] as veto = ["x", "d"]`
		if tomlerr.IsUnknownKey(err) {
			fix = "use theme, mouse, notify, notify_command, bell, drafter, ask_for_notes or [keys]"
		}
		return Config{}, tomlerr.Problem(path, text, err, fix)
	}
	c := Config{Dir: dir, Mouse: written.Mouse, Notify: written.Notify}
	if written.Bell != nil {
		c.Bell = *written.Bell
	} else {
		c.BellForAgents = written.Notify
	}
	if c.Keys, err = rebind(keys.Default(), written.Keys, fault); err != nil {
		return Config{}, err
	}
	c.ThemePair, err = LoadTheme(dir, cmp.Or(theme, written.Theme))
	if _, placed := errors.AsType[model.Problem](err); err != nil && !placed && theme == "" {
		err = fault("theme", err.Error(), "")
	}
	return c, err
}

func rebind(table keys.Map, wanted map[keys.Action]keyList,
	fault func(key, message, fix string) error) (keys.Map, error) {
	names := slices.Sorted(maps.Keys(wanted))
	for _, name := range names {
		if !slices.ContainsFunc(table, func(b keys.Binding) bool { return b.Action == name }) {
			return nil, fault(string(name), fmt.Sprintf("%q is not an action", name), "docs/keys.md lists their names")
		}
		for _, key := range wanted[name] {
			if !keys.CanBind(key) {
				return nil, fault(string(name), fmt.Sprintf("%q cannot be bound", key),
					`write one character such as "a" or "A", or a name such as "ctrl+a", "space" or "f2"`)
			}
		}
		for i := range table {
			if table[i].Action == name {
				table[i].Keys = wanted[name]
			}
		}
	}
	for i, b := range table {
		if _, rebound := wanted[b.Action]; b.Is(keys.Yields) && !rebound {
			table[i].Keys = slices.DeleteFunc(b.Keys, func(key string) bool {
				return slices.ContainsFunc(table, func(other keys.Binding) bool {
					return other.Scope&b.Scope != 0 && slices.Contains(wanted[other.Action], key)
				})
			})
		}
	}
	for _, b := range table {
		for _, key := range wanted[b.Action] {
			for _, other := range table {
				if other.Action != b.Action && other.Scope&b.Scope != 0 && slices.Contains(other.Keys, key) {
					return nil, fault(string(b.Action), fmt.Sprintf("%q is already the key for %s", key, other.Action),
						fmt.Sprintf("choose another, or rebind %s too", other.Action))
				}
			}
		}
	}
	return table, nil
}

// SaveTheme sets the theme in the config file, keeping every other line, and returns the file's path.
func SaveTheme(dir, name string) (string, error) {
	return settings.Set(dir, "theme", fmt.Sprintf("%q", name))
}
