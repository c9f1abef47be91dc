package sandbox

import (
	"cmp"
	_ "embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"familiar/model"
	"familiar/model/words"
)

//go:embed git.sh
var gitWrapper string

// untrackedBranches keeps checkout and worktree from saving settings, which the wrapper cannot help them to do.
const untrackedBranches = "\n[branch]\n\tautoSetupMerge = false\n"

// repository is a project's git folder, whose settings are a copy inside.
type repository struct {
	folder string
	// before is the copy as it was at the start, and current the one that the agent changes.
	before, current string
}

// openRepository lets the agent use a project's repository, but not say what git runs outside.
func (a *Agent) openRepository(project string) error {
	l := a.layout
	folder := filepath.Join(project, ".git")
	if realPath(folder) != folder {
		return nil
	}
	if info, err := os.Stat(folder); err == nil && info.Mode().IsRegular() {
		l.view[folder] = mount{}
		folder = mainRepository(folder)
		if folder == "" || a.canOpen(folder) != nil || within(folder, l.paths.Workspace) {
			return nil
		}
		l.view[folder] = mount{access: writable}
	}
	if !isDir(folder) || l.view.accessTo(folder) != writable {
		return nil
	}
	if err := a.holdFolder(filepath.Join(folder, "hooks")); err != nil {
		return err
	}
	l.guardLinkedSettings(folder)
	config := filepath.Join(folder, "config")
	if _, decided := l.view[config]; decided || realPath(config) != config || readSettings(config) == "" {
		return nil
	}
	text := l.withoutCredentials(config, readSettings(config)) + untrackedBranches
	before, errBefore := l.keep(text)
	current, err := l.keep(text)
	l.view[config] = mount{private, current}
	a.repositories = append(a.repositories, repository{folder, before, current})
	return cmp.Or(errBefore, err)
}

// mainRepository returns the repository of a linked worktree, given its .git file. The repository
// must name the worktree too, or an earlier agent could have written the file to open any other.
func mainRepository(gitFile string) string {
	own := namedIn(gitFile)
	if namedIn(filepath.Join(own, "gitdir")) != gitFile || filepath.Base(filepath.Dir(own)) != "worktrees" {
		return ""
	}
	main := filepath.Dir(filepath.Dir(own))
	if _, err := os.Stat(filepath.Join(main, "HEAD")); err != nil || within(own, filepath.Dir(gitFile)) {
		return ""
	}
	return main
}

// namedIn returns the real path that one of git's one-line files names.
func namedIn(file string) string { return realPath(model.GitPointer(file)) }

// guardLinkedSettings keeps the agent from the other files from which git learns what to run.
func (l *layout) guardLinkedSettings(folder string) {
	inside := os.DirFS(folder)
	const patterns = "config.worktree modules/*/config modules/*/hooks modules/*/*/config modules/*/*/hooks " +
		"worktrees/*/commondir worktrees/*/config.worktree"
	for pattern := range strings.FieldsSeq(patterns) {
		found, _ := fs.Glob(inside, pattern) // the patterns are sound
		for _, rel := range found {
			path := filepath.Join(folder, rel)
			// A worktree that is all the agent's own may be removed.
			worktree := namedIn(filepath.Join(filepath.Dir(path), "gitdir"))
			isOwn := strings.HasPrefix(rel, "worktrees/") && l.view.accessTo(worktree) == writable
			if realPath(path) == path && !isOwn {
				l.view[path] = mount{}
			}
		}
	}
	if redirection := filepath.Join(folder, "commondir"); readSettings(redirection) == "" {
		l.forbidden = append(l.forbidden, redirection)
	}
}

// wrapGit returns the PATH for the agent, which leads to git.sh first if a repository's settings are a copy.
func (a *Agent) wrapGit() (string, error) {
	path := os.Getenv("PATH")
	git, err := exec.LookPath("git")
	if err != nil || len(a.repositories) == 0 {
		return path, nil //nolint:nilerr // without git there is nothing to wrap
	}
	var folders []string
	for _, r := range a.repositories {
		folders = append(folders, r.folder)
	}
	script, err := a.layout.keep(fmt.Sprintf("#!/bin/sh\ngit=%s\nrepositories=%s\n%s",
		words.Shell(git), words.Shell(strings.Join(folders, "\n")), gitWrapper))
	if err != nil {
		return "", err
	}
	a.layout.view[marker+"/git"] = mount{source: script}
	return marker + ":" + path, os.Chmod(script, 0o700)
}
