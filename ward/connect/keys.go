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
	for _, harness := range harness.All() {
		if slices.Contains(harness.HookFiles, rel) {
			return hookKeys(rel, content), true
		}
	}
	return "", false
}

func hookKeys(rel string, content []byte) string {
	if strings.TrimSpace(model.Text(content)) == "" {
		return ""
	}
	settings, err := decodeSettings(rel, content)
	if err != nil {
		return "unread:" + string(content)
	}
	kept := settings
	if path.Base(rel) != "hooks.json" {
		kept = map[string]any{}
		for _, key := range [...]string{
			"hooks", "disableAllHooks", "allowManagedHooksOnly", "hooksConfig", "tools.enableHooks",
			"features.hooks", "features.codex_hooks", "plugin", "env.CLAUDE_CODE_SHELL_PREFIX", "env.CLAUDE_CODE_SIMPLE",
		} {
			if value := lookUp(settings, strings.Split(key, ".")...); value != nil {
				kept[key] = value
			}
		}
	}
	if len(kept) == 0 {
		return ""
	}
	canonical, err := json.Marshal(kept)
	if err != nil {
		return "unread:" + string(content)
	}
	return string(canonical)
}

// decodeSettings reads a file whose keys belong to a harness, so that we know only a few of them.
func decodeSettings(name string, content []byte) (settings map[string]any, err error) {
	switch {
	case path.Ext(name) == ".toml":
		err = toml.Unmarshal([]byte(model.Text(content)), &settings)
		return settings, err
	case strings.HasPrefix(name, ".gemini/") || strings.HasPrefix(name, "opencode."): // the others ignore a file with comments
		if content, err = hujson.Standardize([]byte(model.Text(content))); err != nil {
			return nil, err
		}
	}
	err = json.Unmarshal(content, &settings)
	return settings, err
}

func lookUp(value any, keys ...string) any {
	for _, key := range keys {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}
