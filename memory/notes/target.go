package notes

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/redact"
)

// Writable refuses memory that only its runtime may change.
func (l Layout) Writable() error {
	if l.Runtime != model.Codex {
		return nil
	}
	return model.Errorf("Codex's memory is read-only here, because Codex writes it anew from its sessions").
		WithHint("ask Codex to remember or forget it, or put a lasting rule in AGENTS.md")
}

// Target returns the kept file that a name stands for, whether or not it exists. The name may leave
// out the topic folder and ".md", as "people" does for memory/people.md. No name means Main.
func (l Layout) Target(name string) (string, error) {
	if name == "" {
		return l.Main, nil
	}
	file := filepath.Clean(name)
	if filepath.IsAbs(file) {
		file, _ = filepath.Rel(l.Workspace, file)
	}
	if !filepath.IsLocal(file) || file == "." || strings.HasSuffix(name, "/") {
		return "", l.notKept(name)
	}
	if path.Ext(file) == "" {
		file += ".md"
	}
	for _, loaded := range l.Loaded() {
		if strings.EqualFold(file, loaded) || strings.EqualFold(file, path.Base(loaded)) {
			return loaded, nil
		}
	}
	// A name such as SOUL.md means that file, and no namesake among the topics.
	inFolder := path.Join(l.TopicFolder(), file)
	if !l.IsTopic(file) && !filepath.IsAbs(name) && (l.exists(inFolder) || !l.exists(file) && !isAgentsOwn(file)) {
		file = inFolder
	}
	if !l.IsTopic(file) {
		return "", l.notKept(name)
	}
	if !l.exists(file) {
		files := l.Files()
		if at := slices.IndexFunc(files, func(f string) bool { return strings.EqualFold(f, file) }); at >= 0 {
			file = files[at]
		} else if redact.SafeLine(file) != file {
			return "", model.Errorf("a new file's name cannot hold a secret or a hidden character").
				WithHint("choose a plain name, such as people")
		}
	}
	return file, l.CheckPath(file)
}

// CheckPath refuses a topic file that is reached through a symlink. The agent is free to make one,
// and could so choose where the person's write lands.
func (l Layout) CheckPath(file string) error {
	for place := file; l.IsTopic(file) && place != "."; place = path.Dir(place) {
		info, err := os.Lstat(filepath.Join(l.Workspace, place))
		if err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return model.Errorf("%s is a symlink, and a topic file is never changed through one", place).
				WithHint("put a real file or folder in its place, or use any editor")
		}
	}
	return nil
}

func (l Layout) notKept(name string) error {
	return model.Errorf("%q is neither %s nor a topic file", name, l.Main).
		WithHint("name a Markdown file without a date, such as %s", path.Join(l.TopicFolder(), "people.md"))
}

func (l Layout) exists(file string) bool {
	_, err := os.Lstat(filepath.Join(l.Workspace, file))
	return err == nil
}
