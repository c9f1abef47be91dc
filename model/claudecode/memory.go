package claudecode

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"familiar/model"
	"familiar/model/mdscan"
)

// MovedFolders returns where settings put the memory of sessions in dir, the one that counts first.
// config is Claude Code's own folder. With no dir, only the user's settings are read.
func MovedFolders(config, dir string) []string {
	home, _ := os.UserHomeDir()
	var folders []string
	if dir != "" {
		checkout, project := ProjectOf(dir)
		for _, root := range slices.Compact([]string{dir, checkout, project}) {
			for _, name := range []string{"settings.local.json", "settings.json"} {
				folders = append(folders, configuredFolder(filepath.Join(root, ".claude", name), home))
			}
		}
	}
	folders = append(folders, configuredFolder(filepath.Join(config, "settings.json"), home))
	return slices.DeleteFunc(folders, func(folder string) bool { return !filepath.IsAbs(folder) })
}

// configuredFolder returns a settings file's autoMemoryDirectory, if it has one.
func configuredFolder(settingsFile, home string) string {
	var settings struct{ AutoMemoryDirectory string }
	content, _ := model.ReadFile(settingsFile, model.MaxConfigBytes)
	if json.Unmarshal([]byte(model.Text(content)), &settings) != nil {
		return ""
	}
	return model.ExpandHome(settings.AutoMemoryDirectory, home)
}

// DefaultFolders names a project's memory after its path, with a dash for all but ASCII letters and
// digits. Claude Code cuts a long name short and adds a hash, so that one is looked for by its start.
// It takes the path in Unicode's composed form.
func DefaultFolders(config, project string) []string {
	const longest = 200
	var slug []byte
	for _, unit := range utf16.Encode([]rune(project)) {
		if unit >= 0x80 || !mdscan.IsWordRune(rune(unit)) {
			unit = '-'
		}
		slug = append(slug, byte(unit))
	}
	projects, _ := filepath.Abs(filepath.Join(config, "projects"))
	if len(slug) <= longest {
		return []string{filepath.Join(projects, string(slug), model.LogsDir)}
	}
	var folders []string
	entries, _ := os.ReadDir(projects)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), string(slug[:longest])+"-") {
			folders = append(folders, filepath.Join(projects, entry.Name(), model.LogsDir))
		}
	}
	return folders
}

// ProjectOf returns the root of the git checkout that dir is in, and that of the main checkout,
// whose memory all worktrees share. Outside a repository both are dir.
func ProjectOf(dir string) (checkout, project string) {
	if checkout = model.CheckoutOf(dir); checkout == "" {
		return dir, dir
	}
	common := folderNamedBy(folderNamedBy(checkout, ".git"), "commondir")
	switch {
	case common == "":
		return checkout, checkout
	case filepath.Base(common) == ".git":
		return checkout, filepath.Dir(common)
	}
	return checkout, common // a bare repository
}

// folderNamedBy follows a file of git's in dir. It is empty if dir is, or if that leads nowhere.
func folderNamedBy(dir, file string) string {
	named := model.GitPointer(filepath.Join(dir, file))
	if dir == "" || named == "" {
		return ""
	}
	named, _ = filepath.EvalSymlinks(named)
	return named
}
