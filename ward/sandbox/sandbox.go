package sandbox

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"familiar/model"
)

// marker is a folder that exists only inside.
const marker = "/run/familiar-confined"

// Inside reports whether this process is confined.
func Inside() bool {
	return isDir(marker)
}

// Trial returns a command that runs proposed code in dir, the only folder that
// it can change. No socket of the enforcer is in reach. With the network, for a
// probe that calls a model, it also gets the harnesses' logins and state.
func Trial(ctx context.Context, paths model.Paths, dir string, argv []string, network bool) (*exec.Cmd, error) {
	bwrap, err := workingBubblewrap(ctx)
	if err != nil {
		return nil, err
	}
	if len(argv) == 0 {
		return nil, errors.New("the command is empty")
	}
	l := newLayout(paths)
	dir = realPath(dir)
	args := isolation()
	if network {
		err = l.addEveryHome(argv[0])
	} else {
		args = append(args, "--unshare-net")
		if cache := realPath(filepath.Join(l.home, ".cache")); isDir(cache) && !within(paths.Workspace, cache) {
			l.view[cache] = mount{access: scratch}
		}
	}
	if err != nil {
		return nil, err
	}
	l.showCommand(argv)
	l.hideState()
	l.view[dir] = mount{access: writable}
	mounts, err := l.finish()
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, bwrap, slices.Concat(args, mounts, []string{"--chdir", dir, "--"}, argv)...)
	cmd.Dir = dir
	return cmd, nil
}

// layout is a view in the making, and what it takes to keep it true.
type layout struct {
	view  view
	paths model.Paths
	home  string
	// settings are bubblewrap's options other than mounts.
	settings []string
	// mirrors maps a configuration file to the copy that is shown in its place.
	mirrors map[string]string
	// pins are read-only files in a writable folder, as they were at the start.
	pins map[string]fs.FileInfo
	// shared are the agent socket and what the person named, which are not hidden.
	shared []string
	// secrets are the paths to hide once it is known what is shared: the home's dot-files, and what variables name.
	secrets []string
	// forbidden are files that cannot be kept from being made, and that stop the agent if they are.
	forbidden []string
	// copies is the folder of the files that are made for one run.
	copies string
}

func scratchFolders() []string {
	return []string{"/tmp", "/var/tmp"}
}

// newLayout starts from a read-only machine without its temporary and runtime folders, where the person's sockets are.
func newLayout(paths model.Paths) *layout {
	home, _ := os.UserHomeDir()
	l := &layout{
		view:    view{"/": {}, "/run": {access: empty}, marker: {access: empty}},
		paths:   paths,
		home:    realPath(home),
		mirrors: map[string]string{},
		pins:    map[string]fs.FileInfo{},
	}
	for _, dir := range append(scratchFolders(), os.Getenv("TMPDIR"), os.Getenv("XDG_RUNTIME_DIR")) {
		if !filepath.IsAbs(dir) || !isDir(dir) {
			continue
		}
		if slices.Contains(scratchFolders(), dir) || !within(l.home, realPath(dir)) {
			l.view[realPath(dir)] = mount{access: scratch}
		}
	}
	// Name lookup, and on NixOS every program, lead into /run.
	for _, path := range []string{"/etc/resolv.conf", "/run/current-system", "/run/opengl-driver", home} {
		l.view.show(path)
	}
	l.view[paths.Workspace] = mount{}
	return l
}

// inHome returns where something lies whose usual place is given from the home folder.
func (l *layout) inHome(rel string) string {
	for folder, variable := range map[string]string{
		".cache": "XDG_CACHE_HOME", ".config": "XDG_CONFIG_HOME", ".local/share": "XDG_DATA_HOME",
		".local/state": "XDG_STATE_HOME", ".cargo": "CARGO_HOME",
	} {
		if moved := os.Getenv(variable); within(rel, folder) && filepath.IsAbs(moved) {
			return filepath.Join(moved, strings.TrimPrefix(rel, folder))
		}
	}
	return filepath.Join(l.home, rel)
}

// share shows a path that the person asked for, and keeps it from being hidden.
func (l *layout) share(path string) {
	l.shared = append(l.shared, realPath(path))
	l.view.show(path)
}

// showCommand lets the command be read wherever it is, and the files that it names even in a temporary folder.
func (l *layout) showCommand(argv []string) {
	program, _ := exec.LookPath(argv[0])
	for _, path := range append([]string{program}, argv[1:]...) {
		if info, err := os.Stat(path); err != nil || !filepath.IsAbs(path) || !info.Mode().IsRegular() {
			continue
		}
		isTemporary := l.view.accessTo(realPath(path)) == scratch && !slices.Contains(l.secrets, path)
		if path == program || isTemporary {
			l.view.show(path)
		}
	}
}

// hideState hides the ledger and both sockets: this workspace's, and its neighbours'.
func (l *layout) hideState() {
	usual := filepath.Join(l.home, ".local", "state", "familiar")
	for _, dir := range []string{l.paths.StateRoot, usual, l.paths.State, l.paths.Sockets} {
		real := realPath(dir)
		if !within(l.paths.Workspace, real) && !within(l.home, real) {
			l.view.guard(dir)
			l.view.hide(real)
		}
	}
}

// finish hides the remaining ways out and returns bubblewrap's options.
func (l *layout) finish() ([]string, error) {
	// With a key or a display cookie, the agent could log in as the person, outside.
	ways := []string{filepath.Join(l.home, ".ssh"), filepath.Join(l.home, ".Xauthority"), os.Getenv("XAUTHORITY")}
	for _, path := range append(ways, boundSockets()...) {
		if filepath.IsAbs(path) && !slices.Contains(l.shared, realPath(path)) {
			l.view.hide(path)
		}
	}
	l.view.pinAncestors()
	if err := l.makeMountPoints(); err != nil {
		return nil, err
	}
	return append(l.view.arguments(), l.settings...), nil
}

// boundSockets lists the Unix sockets that have a path. A read-only mount does not stop a connection to one.
func boundSockets() []string {
	table, _ := os.ReadFile("/proc/net/unix")
	var sockets []string
	for line := range strings.Lines(string(table)) {
		if _, name, ok := strings.Cut(strings.TrimSuffix(line, "\n"), " /"); ok {
			if info, err := os.Stat("/" + name); err == nil && info.Mode().Type() == fs.ModeSocket {
				sockets = append(sockets, "/"+name)
			}
		}
	}
	return sockets
}
