package settings

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/pelletier/go-toml/v2"

	"familiar/model/tomlerr"
)

// Set gives a top-level key a value, which is written as TOML, and returns the file's path.
func Set(dir, key, value string) (string, error) {
	path, text, err := File(dir)
	if err != nil {
		return "", err
	}
	setting := key + " = " + value + "\n"
	if strings.Contains(text, "\r\n") {
		setting = strings.Replace(setting, "\n", "\r\n", 1)
	}
	// Past the first table, the same key would be another setting.
	lines := strings.SplitAfter(text, "\n")
	at := slices.IndexFunc(lines, func(line string) bool {
		return tomlerr.KeyOf(line) == key || strings.HasPrefix(tomlerr.KeyOf(line), "[")
	})
	if at >= 0 && tomlerr.KeyOf(lines[at]) == key {
		lines = slices.Replace(lines, at, at+linesOfSetting(lines[at:]), setting)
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

// linesOfSetting returns how many lines the first setting takes, since a list may take several.
func linesOfSetting(lines []string) int {
	const most = 200
	for count := 1; count <= min(len(lines), most); count++ {
		if toml.Unmarshal([]byte(strings.Join(lines[:count], "")), &struct{}{}) == nil {
			return count
		}
	}
	return 1
}
