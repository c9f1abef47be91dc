package judge

import (
	"path"
	"slices"
	"strings"

	"familiar/ward/judge/shell"
)

// project is the folder that a call is made in, where the agent may delete as it sees fit.
type project struct {
	// top is empty if the call is made in no project, as in the home folder.
	top string
	// marked is set if a repository or a manifest says so. Otherwise it is only the call's folder.
	marked bool
}

func (p project) holds(abs string) bool { return p.top != "" && shell.Holds(p.top, abs) }

// findProject returns the nearest repository at or above a folder, or else the outermost folder with a
// manifest, or else the folder itself.
func (g *guard) findProject(start string) project {
	start, _ = g.disk.Resolve(start, true)
	if top, tracked := g.disk.Repository(start); tracked && !g.places.isCommonGround(top) {
		return project{top, true}
	}
	var found project
	for dir := start; !g.places.isCommonGround(dir); dir = path.Dir(dir) {
		if slices.ContainsFunc([]string{
			"package.json", "go.mod", "pyproject.toml", "requirements.txt", "Cargo.toml", "Gemfile", "pom.xml",
			"composer.json", "CMakeLists.txt", "Makefile", ".hg", ".jj", ".svn",
		}, func(name string) bool { return g.disk.Exists(path.Join(dir, name)) }) {
			found = project{dir, true}
		}
	}
	if found.top == "" && !g.places.isCommonGround(start) && g.places.personalFolder(start) == "" {
		found.top = start
	}
	return found
}

// isCommonGround reports whether a folder holds too many different things to be one project.
func (p *places) isCommonGround(dir string) bool {
	isHome := func(home string) bool { return shell.Holds(dir, home) }
	return dir == "/" || p.vital(dir) == theSystem || slices.ContainsFunc(p.homes, isHome) ||
		slices.Contains(temporaryFolders(), dir) || p.personalFolder(dir) == dir
}

// personalFolder returns the folder such as ~/Documents that holds a path, if one does.
func (p *places) personalFolder(abs string) string {
	home, rel := p.inHome(abs)
	name, _, _ := strings.Cut(rel, "/")
	switch strings.ToLower(name) {
	case "documents", "desktop", "downloads", "pictures", "photos", "music", "movies", "videos", "library",
		"dropbox", "onedrive", "google drive", "nextcloud", ".ssh", ".config", ".local":
		return path.Join(home, name)
	}
	return ""
}

// inHome splits a path at the home folder. Both parts are empty if it lies elsewhere.
func (p *places) inHome(abs string) (home, rel string) {
	for _, home := range p.homes {
		if rel, inside := shell.Below(home, abs); inside && home != "/" {
			return home, rel
		}
	}
	return "", ""
}

func temporaryFolders() []string {
	return []string{"/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp", "/var/folders", "/private/var/folders",
		"/dev", "/run", "/var/run", "/proc", "/sys"}
}

// IsTemporary reports whether a path is among the system's temporary files. A home folder or a workspace
// that is kept there is not.
func (p *places) IsTemporary(abs string) bool {
	if home, _ := p.inHome(abs); home != "" || shell.Holds(p.config.Paths.Workspace, abs) ||
		shell.Holds("/run/media", abs) {
		return false
	}
	return slices.ContainsFunc(temporaryFolders(), func(dir string) bool { return shell.Holds(dir, abs) })
}
