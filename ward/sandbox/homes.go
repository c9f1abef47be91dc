package sandbox

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"familiar/model"
	"familiar/ward/harness"
)

// HarnessOf returns the harness that a program starts, or nil.
func HarnessOf(program string) *harness.Harness {
	for _, h := range harness.All() {
		if h.Program == filepath.Base(program) {
			return &h
		}
	}
	return nil
}

// addEveryHome adds each harness's folders that exist, and makes those of the harness that program starts.
func (l *layout) addEveryHome(program string) error {
	return l.addHomes(HarnessOf(program), func(string) bool { return true })
}

// addHomes adds the folders of the running harness, if any, and the chosen ones of the others. It hides the rest.
func (l *layout) addHomes(running *harness.Harness, chosen func(real string) bool) error {
	for _, h := range harness.All() {
		isRunning := running != nil && running.Name == h.Name
		for _, home := range h.Confinement().Homes {
			folder := l.locate(home)
			if isRunning {
				_ = os.MkdirAll(folder, 0o700) // where it cannot be made, the harness could not make it either
			} else if !chosen(realPath(folder)) {
				l.conceal(folder)
				continue
			}
			if err := l.addHome(home, folder); err != nil {
				return err
			}
		}
	}
	// What is in a cache gets run, so the person's own stays out of reach unless they shared it.
	for _, name := range []string{".cache", ".npm"} {
		if folder := l.inHome(name); l.view[realPath(folder)].access != writable {
			if err := l.addPrivate(name, folder); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *layout) locate(home harness.Home) string {
	named := os.Getenv(home.Variable)
	switch {
	case !filepath.IsAbs(named):
		return l.inHome(home.Folder)
	case home.VariableIsHome:
		return filepath.Join(named, home.Folder)
	}
	return named
}

func (l *layout) addHome(home harness.Home, folder string) error {
	l.view.show(folder)
	real := realPath(folder)
	if !isDir(real) || real == l.paths.Workspace || real == l.home {
		return nil
	}
	if home.OnlyState {
		l.view[real] = mount{access: writable}
		return nil
	}
	if err := l.addStandIn(home, real); err != nil {
		return fmt.Errorf("cannot prepare %s for the sandbox: %w", folder, err)
	}
	return nil
}

// addStandIn puts a private folder in place of a harness's own, with what harness.Home lists of the real one.
func (l *layout) addStandIn(home harness.Home, folder string) error {
	ours := filepath.Join(l.paths.State, "confined", strings.ReplaceAll(home.Folder, "/", "-"))
	standIn := filepath.Join(ours, "private")
	mirrors := filepath.Join(ours, "config")
	if err := errors.Join(os.MkdirAll(standIn, 0o700), os.MkdirAll(mirrors, 0o700)); err != nil {
		return err
	}
	l.view[folder] = mount{private, standIn}
	if home.SetsVariable {
		l.settings = append(l.settings, "--setenv", home.Variable, folder)
	}
	for _, name := range home.Config {
		path := filepath.Join(folder, name)
		switch {
		case isDir(path):
			l.view[path] = mount{source: realPath(path)}
		case strings.HasSuffix(name, "/"):
			l.view[path] = mount{access: empty}
		default:
			l.mirrors[path] = filepath.Join(mirrors, name)
			l.view[path] = mount{source: l.mirrors[path]}
			if err := refresh(path, l.mirrors[path]); err != nil {
				return err
			}
		}
	}
	for _, name := range home.State {
		path := filepath.Join(folder, name)
		if strings.HasSuffix(name, "/") {
			_ = os.Mkdir(path, 0o700) // where it cannot be made, it stays private
		}
		if _, err := os.Stat(path); err == nil {
			l.view[path] = mount{writable, realPath(path)}
		}
	}
	for _, name := range home.Copied {
		if err := copyIfNewer(filepath.Join(folder, name), standIn); err != nil {
			return err
		}
	}
	return nil
}

// refresh makes a mirror equal to its file, in place, since the mount holds on to its inode.
func refresh(file, mirror string) error {
	content, err := model.ReadFile(file, model.MaxDocumentBytes)
	if errors.Is(err, fs.ErrNotExist) {
		content = nil
		if strings.HasPrefix(filepath.Ext(file), ".json") {
			content = []byte("{}\n")
		}
	} else if err != nil {
		return err
	}
	if old, err := os.ReadFile(mirror); err == nil && bytes.Equal(old, content) {
		return nil
	}
	f, err := os.OpenFile(mirror, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	// Truncating first would show a harness that reloads a file with no hooks.
	_, err = f.Write(content)
	return errors.Join(err, f.Truncate(int64(len(content))), f.Close())
}

// copyIfNewer copies a file into a private folder, where an earlier agent may have left a symlink.
func copyIfNewer(file, folder string) error {
	original, err := os.Stat(file)
	if err != nil {
		return nil //nolint:nilerr // there is nothing to copy
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	name := filepath.Base(file)
	copied, err := root.Lstat(name)
	if err == nil && copied.Mode().IsRegular() && !original.ModTime().After(copied.ModTime()) {
		return nil
	}
	content, err := model.ReadFile(file, model.MaxDocumentBytes)
	if err != nil {
		return err
	}
	return cmp.Or(root.RemoveAll(name), root.WriteFile(name, content, 0o600))
}

// makeMountPoints clears the way for each mount in a private folder, where an
// earlier agent may have left a symlink that would send the mount elsewhere.
func (l *layout) makeMountPoints() error {
	for path, m := range l.view {
		parent := l.view[filepath.Dir(path)]
		if parent.access != private {
			continue
		}
		point := filepath.Join(parent.source, filepath.Base(path))
		wantsFile := slices.Contains([]access{readOnly, writable}, m.access) && !isDir(cmp.Or(m.source, path))
		info, err := os.Lstat(point)
		if err != nil {
			continue
		}
		fits := wantsFile && info.Mode().IsRegular() || !wantsFile && info.IsDir()
		if fits && m.access != link {
			continue
		}
		if err := os.RemoveAll(point); err != nil {
			return err
		}
	}
	return nil
}
