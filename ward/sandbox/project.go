package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"familiar/model"
	"familiar/ward/harness"
)

// projectConfig returns the folders, and the top-level files, that configure a harness in a project.
func projectConfig() (folders, files []string) {
	for _, h := range harness.All() {
		files = append(files, h.Confinement().ProjectFiles...)
		for _, rel := range h.HookFiles {
			if folder, _, nested := strings.Cut(rel, "/"); nested {
				folders = append(folders, folder)
			} else {
				files = append(files, rel)
			}
		}
	}
	return slices.Compact(folders), files
}

func isProjectFolder(name string) bool {
	folders, _ := projectConfig()
	return slices.Contains(folders, name)
}

// guardProject makes the hook configuration in a writable folder read-only.
// The folder itself has to take new files, so its top-level ones are pinned singly.
func (a *Agent) guardProject(project string) error {
	l := a.layout
	folders, files := projectConfig()
	for _, name := range folders {
		if err := a.holdFolder(filepath.Join(project, name)); err != nil {
			return err
		}
	}
	for _, h := range harness.All() {
		for _, rel := range h.HookFiles {
			if strings.Contains(rel, "/") {
				l.view.guard(filepath.Join(project, rel))
			}
		}
	}
	for _, name := range files {
		path := filepath.Join(project, name)
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			l.view[path] = mount{}
			l.pins[path] = info
		} else if err == nil {
			l.view.guard(path)
		}
	}
	for _, h := range harness.All() {
		if rel := h.Confinement().Worktrees; rel != "" {
			if err := a.openWorktrees(filepath.Join(project, rel)); err != nil {
				return err
			}
		}
	}
	return a.openRepository(project)
}

// openWorktrees makes the place for worktrees writable, in a harness's read-only folder.
func (a *Agent) openWorktrees(folder string) error {
	if realPath(folder) != folder || a.canOpen(folder) != nil {
		return nil
	}
	err := a.holdFolder(folder)
	if isDir(folder) {
		a.layout.view[folder] = mount{access: writable}
	}
	return err
}

// accommodate makes what the harness that is to run insists on creating where it is not allowed to.
func (a *Agent) accommodate() error {
	if a.options.Harness == nil {
		return nil
	}
	needs := a.options.Harness.Confinement()
	dir := a.options.Dir
	if needs.RootWarning != "" && os.Getuid() == 0 {
		a.Warnings = append(a.Warnings, needs.RootWarning)
	}
	for rel, content := range needs.Creates {
		// Where its folder is missing, or has the file, there is nothing to do.
		if f, err := os.OpenFile(filepath.Join(dir, rel), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644); err == nil {
			_, _ = f.WriteString(content)
			f.Close()
		}
	}
	for _, name := range needs.MountPoints {
		if _, err := os.Lstat(filepath.Join(dir, name)); err != nil && a.layout.view.accessTo(dir) == readOnly {
			if err := a.holdFolder(filepath.Join(dir, name)); err != nil {
				return err
			}
		}
	}
	return nil
}

// holdFolder mounts a configuration folder read-only, making it first so that the agent cannot.
func (a *Agent) holdFolder(path string) error {
	made := os.Mkdir(path, 0o755) == nil
	a.layout.view.guard(path)
	if !isDir(path) {
		return nil
	}
	folder, err := os.Open(path)
	if err == nil {
		a.held = append(a.held, heldFolder{folder, made})
		err = syscall.Flock(int(folder.Fd()), syscall.LOCK_SH|syscall.LOCK_NB)
	}
	if err != nil {
		return model.Errorf("cannot hold %s read-only: %w", path, err).WithHint("try again")
	}
	return nil
}

// Close removes the run's copies, and the empty folders that Prepare made in projects unless
// another sandbox's mount rests on them.
func (a *Agent) Close() {
	_ = os.RemoveAll(a.layout.copies) // it lies in the private state folder
	for _, folder := range slices.Backward(a.held) {
		if folder.made && syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil {
			_ = syscall.Rmdir(folder.Name())
		}
		folder.Close()
	}
	a.held = nil
}
