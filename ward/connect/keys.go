package connect

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"familiar/model"
	"familiar/ward/harness"
)

// HookKeys returns the part of a harness's file that decides which hooks run.
// Two versions with equal keys have not drifted: harnesses keep other settings
// in the same files, and rewrite them. rel is relative to the workspace, and nil content is no file.
func HookKeys(rel string, content []byte) (keys string, isHookFile bool) {
	rel = strings.ToLower(rel)
	all := harness.All()
	for _, h := range all {
		if slices.ContainsFunc(h.HookFiles, func(file string) bool { return strings.ToLower(file) == rel }) {
			return hookKeys(rel, content, h.AllowsComments, all), true
		}
	}
	return "", false
}

// hookKeys looks for the keys of all harnesses, since they read one another's files.
// Of a file that cannot be decoded, every byte counts.
func hookKeys(rel string, content []byte, comments bool, all []harness.Harness) string {
	if strings.TrimSpace(model.Text(content)) == "" {
		return ""
	}
	settings, err := decodeSettings(rel, content, comments)
	if err != nil {
		return "unread:" + string(content)
	}
	if path.Base(rel) != "hooks.json" {
		settings = onlyHookKeys(settings, all)
	}
	if len(settings) == 0 {
		return ""
	}
	canonical, err := json.Marshal(settings)
	if err != nil {
		return "unread:" + string(content)
	}
	return string(canonical)
}

func onlyHookKeys(settings harness.Object, all []harness.Harness) harness.Object {
	kept := harness.Object{}
	for _, h := range all {
		for _, key := range h.HookKeys {
			if value := settings.At(strings.Split(key, ".")...); value != nil {
				kept[key] = value
			}
		}
	}
	return kept
}

// decodeSettings reads a file as its harness would.
func decodeSettings(name string, content []byte, comments bool) (settings map[string]any, err error) {
	if path.Ext(name) == ".toml" {
		return decodeTOML(content)
	}
	if comments && strings.HasPrefix(path.Ext(name), ".json") {
		if content, err = hujson.Standardize([]byte(model.Text(content))); err != nil {
			return nil, err
		}
	}
	err = json.Unmarshal(content, &settings)
	return settings, err
}

func decodeTOML(content []byte) (settings map[string]any, err error) {
	err = toml.Unmarshal([]byte(model.Text(content)), &settings)
	return settings, err
}
