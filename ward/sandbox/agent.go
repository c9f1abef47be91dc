package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"familiar/model"
	"familiar/ward/harness"
)

// workDir is made in a workspace whose agent would otherwise have nowhere to work.
const workDir = "work"

// Options says which agent to confine, and what it may touch. Paths are absolute unless said otherwise.
type Options struct {
	Paths model.Paths
	Argv  []string
	// Harness is the one that Argv starts, if any. Only its folders and credentials are shown.
	Harness *harness.Harness
	// Dir is where the agent starts. Outside the workspace it is writable, unless it holds the person's home.
	Dir string
	// Write and Read are further paths that the person shares.
	Write, Read []string
	// Env names further variables that the agent keeps. A name may hold a *.
	Env []string
	// Class and Below are the ward's view of a path relative to the workspace.
	Class, Below func(rel string) model.Class
	// Guarded are the protected and editable files that exist, and their folders, relative to the workspace.
	// Those that a harness loads from outside it are absolute.
	Guarded []string
	// Imports are the files outside the workspace that instructions import.
	Imports []string
	// Reserved are the folders of a harness's state from which it loads what is guarded. They need not exist.
	Reserved []string
	// Programs are our own, which the agent runs but must not change.
	Programs []string
}

// Agent is an agent's sandbox, ready to run once.
type Agent struct {
	// Writable are the work folders; Warnings say what the agent will be unable to do.
	Writable, Warnings []string

	options Options
	layout  *layout
	bwrap   string
	args    []string
	// environment is the agent's, and withheld names the variables that it lacks or that were cut.
	environment, withheld []string
	repositories          []repository
	// held are the projects' configuration folders, each under a shared lock.
	held []heldFolder
}

type heldFolder struct {
	*os.File
	made bool
}

// Prepare lays out the sandbox. The caller closes it, and asks [Available] first for the better error.
func Prepare(ctx context.Context, o Options) (*Agent, error) {
	bwrap, err := findBubblewrap()
	if err != nil {
		return nil, err
	}
	o.Dir = realPath(o.Dir)
	a := &Agent{options: o, layout: newLayout(o.Paths), bwrap: bwrap}
	if err := a.layOut(ctx); err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

func (a *Agent) layOut(ctx context.Context) error {
	o := a.options
	l := a.layout
	if _, err := exec.LookPath(o.Argv[0]); err != nil {
		return model.Errorf("%s is not a program that can be run", o.Argv[0]).
			WithHint("check its name and your PATH")
	}
	agentFolder := filepath.Dir(o.Paths.AgentSocket)
	if err := cmp.Or(os.MkdirAll(o.Paths.State, 0o700), os.MkdirAll(agentFolder, 0o700)); err != nil {
		return err
	}
	var err error
	if l.copies, err = os.MkdirTemp(o.Paths.State, "run-"); err != nil {
		return err
	}
	a.openWorkspace()
	l.hideHome()
	projects, err := a.openProjects()
	if err != nil {
		return err
	}
	if err := a.showWhatIsNeeded(ctx); err != nil {
		return err
	}
	for _, project := range projects {
		if err := a.guardProject(project); err != nil {
			return err
		}
	}
	if err := cmp.Or(a.guardFiles(), a.accommodate()); err != nil {
		return err
	}
	path, err := a.wrapGit()
	if err := cmp.Or(err, l.setPath(path)); err != nil {
		return err
	}
	l.hideState()
	l.view.show(agentFolder)
	l.shared = append(l.shared, realPath(o.Paths.AgentSocket))
	a.describe(projects)
	l.settings = append(l.settings, "--chdir", o.Dir,
		"--setenv", "FAMILIAR_DIR", o.Paths.Workspace, "--setenv", "FAMILIAR_STATE", o.Paths.StateRoot)
	a.args, err = l.finish()
	return err
}

// showWhatIsNeeded shows, in a hidden home, what the person shared and what the agent's work takes.
func (a *Agent) showWhatIsNeeded(ctx context.Context) error {
	o := a.options
	l := a.layout
	for _, path := range slices.Concat(o.Read, o.Write) {
		l.share(path)
	}
	a.filterEnvironment()
	l.hideSecrets()
	// Another harness's hooks stay guarded in a folder that can be written.
	isWritable := func(real string) bool { return l.view.accessTo(real) == writable }
	if err := cmp.Or(l.addHomes(o.Harness, isWritable), l.addPackageStores(ctx, a.bwrap)); err != nil {
		return err
	}
	// A private cache may have come over what was shared.
	for _, path := range o.Read {
		l.view.show(path)
	}
	l.showPart(o.Dir)
	l.showToolchains(o.Argv[0])
	l.showCommand(o.Argv)
	a.showInstructions()
	return l.showToolSettings()
}

// showInstructions shows what the running harness loads from outside its own folder.
func (a *Agent) showInstructions() {
	o := a.options
	l := a.layout
	if o.Harness == nil {
		return
	}
	for _, entry := range o.Harness.Loads().User {
		if rel, ok := strings.CutPrefix(entry, "~/"); ok {
			l.showPart(filepath.Join(l.home, rel))
		}
	}
	for _, path := range o.Imports {
		l.showPart(path)
	}
	// A skill or a command is often a link to where it is kept.
	for _, path := range o.Guarded {
		if _, err := os.Readlink(path); err == nil && filepath.IsAbs(path) && l.view.shows(path) {
			l.showPart(path)
		}
	}
}

// openWorkspace makes the logs and the ordinary work writable. The workspace's
// own folder stays read-only, so that no guarded file can be replaced or created.
func (a *Agent) openWorkspace() {
	o := a.options
	l := a.layout
	// Where these cannot be made, describe says that logs cannot be written.
	_ = os.Mkdir(filepath.Join(o.Paths.Workspace, model.LogsDir), 0o755)
	if o.Dir == o.Paths.Workspace && o.Below(workDir) == model.Ordinary {
		_ = os.Mkdir(filepath.Join(o.Paths.Workspace, workDir), 0o755)
	}
	var walk func(dir string)
	walk = func(dir string) {
		l.view.mountEntries(filepath.Join(o.Paths.Workspace, dir), writable, func(entry fs.DirEntry) bool {
			rel := path.Join(dir, entry.Name())
			if a.configuresPrograms(rel, entry) {
				return false
			}
			if entry.IsDir() && o.Below(rel) != model.Ordinary {
				walk(rel)
				return false
			}
			return o.Class(rel) == model.Ordinary && !within(l.home, filepath.Join(o.Paths.Workspace, rel))
		})
	}
	walk(".")
	logs := filepath.Join(o.Paths.Workspace, model.LogsDir)
	if real := realPath(logs); isDir(real) && o.Below(model.LogsDir) != model.Protected && a.canOpen(real) == nil {
		l.view.show(logs)
		l.view.replace(real, mount{access: writable})
	}
}

// configuresPrograms reports whether git, a harness or a shell may run what an entry of
// the workspace says, outside the sandbox too. In a home folder, any dot-folder may be such.
func (a *Agent) configuresPrograms(rel string, entry fs.DirEntry) bool {
	if !strings.HasPrefix(rel, ".") {
		return false
	}
	holdsHome := within(a.layout.home, a.options.Paths.Workspace)
	return rel == ".git" || isProjectFolder(rel) || !entry.IsDir() || holdsHome
}

// holdsState reports whether a real path is in the folder of the ledger or of the sockets.
func (a *Agent) holdsState(real string) bool {
	return within(real, realPath(a.options.Paths.State)) || within(real, realPath(a.options.Paths.Sockets))
}

// canOpen says why a real path must not be made writable, if it must not.
func (a *Agent) canOpen(real string) error {
	o := a.options
	rel, _ := filepath.Rel(o.Paths.Workspace, real)
	system := within(real, "/proc") || within(real, "/sys") || real == "/run" || real == "/dev"
	switch {
	case within(a.layout.home, real):
		return fmt.Errorf("%s holds your home folder, where a changed file would run outside the sandbox", real)
	case slices.Contains(scratchFolders(), real) || system:
		return fmt.Errorf("the sandbox has its own %s", real)
	case a.holdsState(real):
		return fmt.Errorf("%s holds the ledger or the person's socket", real)
	case rel == model.LogsDir && o.Below(rel) != model.Protected:
		return nil
	case filepath.IsLocal(rel) && (o.Class(rel) != model.Ordinary || isDir(real) && o.Below(rel) != model.Ordinary):
		return fmt.Errorf("the ward guards %s, or files in it", real)
	}
	return nil
}

// openProjects makes the starting folder and the person's choices writable, and returns the folders among them.
func (a *Agent) openProjects() (projects []string, err error) {
	o := a.options
	v := a.layout.view
	for _, path := range slices.Concat(o.Write, o.Read) {
		if _, err := os.Stat(path); err != nil {
			return nil, model.Errorf("cannot share %s: it does not exist, or cannot be reached", path).
				WithHint("check the path, or create it first")
		}
		real := realPath(path)
		if a.holdsState(real) {
			return nil, fmt.Errorf("cannot share %s: the ledger and the person's socket stay out of reach", path)
		}
		if slices.Contains(scratchFolders(), real) || real == "/run" {
			return nil, model.Errorf("cannot share all of %s: the sandbox has its own", path).
				WithHint("name a file or a folder in it")
		}
	}
	for _, path := range o.Write {
		real := realPath(path)
		if err := a.canOpen(real); err != nil {
			return nil, model.Errorf("cannot make %s writable: %w", path, err).
				WithHint("name a folder of ordinary work")
		}
		v.show(path)
		v[real] = mount{access: writable}
		if isDir(real) && filepath.Base(real) != ".git" {
			projects = append(projects, real)
		}
	}
	if !within(o.Dir, o.Paths.Workspace) {
		if err := a.canOpen(o.Dir); err != nil {
			a.warn("the starting folder is not shared for writing: %v", err)
		} else {
			v[o.Dir] = mount{access: writable}
		}
	}
	if v.accessTo(o.Dir) == writable && !slices.Contains(projects, o.Dir) {
		projects = append(projects, o.Dir)
	}
	return projects, nil
}

// guardFiles guards what could be reached through a symlink, a hard link or a shared folder.
func (a *Agent) guardFiles() error {
	o := a.options
	l := a.layout
	for _, folder := range o.Reserved {
		l.view.reserve(folder)
	}
	guarded := []string{a.bwrap, model.ConfigDir(), filepath.Join(l.home, ".config", "systemd")}
	for _, rel := range o.Guarded {
		// Logs are free even where a broad editable glob reaches their folder.
		if filepath.IsAbs(rel) {
			guarded = append(guarded, rel)
		} else if rel != model.LogsDir || o.Below(rel) == model.Protected {
			guarded = append(guarded, filepath.Join(o.Paths.Workspace, rel))
		}
	}
	for _, h := range harness.All() {
		for _, rel := range h.UserHookFiles {
			guarded = append(guarded, filepath.Join(l.home, rel))
		}
	}
	for file := range l.mirrors {
		guarded = append(guarded, file)
	}
	for _, path := range slices.Concat(o.Programs, guarded) {
		// In a home that is the workspace, a dot-folder stays hidden around its guarded files.
		isHomeFolder := within(l.home, o.Paths.Workspace) && isDir(path)
		if slices.Contains(o.Programs, path) || within(path, o.Paths.Workspace) && !isHomeFolder {
			l.view.show(path)
		}
		l.view.guard(path)
	}
	return l.view.checkHardLinks(slices.Concat(o.Programs, guarded))
}

// checkHardLinks fails if a guarded file has another name that is writable.
func (v view) checkHardLinks(guarded []string) error {
	type identity struct{ device, inode uint64 }
	identify := func(info fs.FileInfo) (identity, bool) {
		stat := info.Sys().(*syscall.Stat_t)
		id := identity{uint64(stat.Dev), stat.Ino} //nolint:unconvert // Dev is narrower on macOS
		return id, info.Mode().IsRegular() && stat.Nlink > 1
	}
	linked := map[identity]string{}
	for _, path := range guarded {
		if info, err := os.Stat(path); err == nil {
			if id, shared := identify(info); shared {
				linked[id] = path
			}
		}
	}
	for top, m := range v {
		if len(linked) == 0 || m.access != writable {
			continue
		}
		err := filepath.Walk(top, func(path string, info fs.FileInfo, unreadable error) error {
			if unreadable == nil && v.accessTo(path) == writable {
				if id, _ := identify(info); linked[id] != "" {
					const problem = "%s is a hard link to %s, so the agent could change that file through it"
					return model.Errorf(problem, path, linked[id]).WithHint("replace it with a copy")
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *Agent) warn(format string, args ...any) {
	a.Warnings = append(a.Warnings, fmt.Sprintf(format, args...))
}

// describe fills in Writable and Warnings from the finished view.
func (a *Agent) describe(projects []string) {
	o := a.options
	v := a.layout.view
	if v.accessTo(realPath(filepath.Join(o.Paths.Workspace, model.LogsDir))) != writable {
		a.warn("the agent can add to existing logs but cannot start one: "+
			"%s/ holds guarded files; move them out of it", model.LogsDir)
	}
	for _, project := range projects {
		if v.accessTo(project) == readOnly {
			a.warn("no file can be added at the top of %s: "+
				"it holds, or links to, a guarded file or one of our programs", project)
		}
	}
	for path, m := range v {
		isWork := filepath.Dir(path) == o.Paths.Workspace || slices.Contains(projects, path)
		if isWork && m.access == writable && isDir(path) {
			a.Writable = append(a.Writable, path)
		}
	}
	slices.Sort(a.Writable)
}
