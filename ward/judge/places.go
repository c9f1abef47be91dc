package judge

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"familiar/model"
	"familiar/ward/harness"
	"familiar/ward/judge/shell"
)

// places are the paths outside the ward's lists that matter, each under its given and its real name.
type places struct {
	config *Config
	// private are the folders that the agent may not even read.
	private []string
	// process is the enforcer's folder in /proc.
	process string
	// wiring are the user's hook files, our programs and our settings.
	wiring []string
	homes  []string
	// projectHooks are the hook files of any project, each with a leading slash.
	projectHooks []string
	// linked maps the real path of a guarded file that is a symlink to its name in the workspace.
	linked map[string]string
	// guarded are the absolute paths of the guarded files, and landmarks those with all else that a
	// search could harm.
	guarded, landmarks []string
}

func newPlaces(config *Config) *places {
	p := &places{config: config, linked: map[string]string{}, homes: withRealNames(config.Home)}
	p.private = withRealNames(config.Paths.StateRoot, config.Paths.State, config.Paths.Sockets)
	if config.Paths.PersonSocket != "" {
		p.private = append(p.private, path.Dir(config.Paths.PersonSocket))
	}
	if config.PID > 0 {
		p.process = "/proc/" + strconv.Itoa(config.PID)
	}
	p.wiring = withRealNames(slices.Concat(config.Programs, config.Wiring)...)
	for _, dir := range withRealNames(config.ConfigDir, path.Join(config.Home, ".config", "familiar")) {
		p.wiring = append(p.wiring, withRealNames(dir, path.Join(dir, model.SettingsFile))...)
	}
	for _, harness := range harness.All() {
		for _, rel := range harness.HookFiles {
			p.projectHooks = append(p.projectHooks, "/"+strings.ToLower(rel))
		}
		for _, home := range p.homes {
			for _, rel := range slices.Concat(harness.UserHookFiles, harness.Loads().Servers) {
				p.wiring = append(p.wiring, withRealNames(path.Join(home, rel))...)
			}
		}
	}
	for _, rel := range config.Guarded {
		abs := path.Clean(shell.Absolute(config.Paths.Workspace, rel))
		p.guarded = append(p.guarded, abs)
		if target, err := filepath.EvalSymlinks(abs); err == nil && target != abs {
			if _, class := p.classOf(target); class <= config.Class(rel) {
				p.linked[target] = rel
			}
		}
	}
	p.landmarks = slices.Clone(p.guarded)
	for _, file := range p.wiring {
		if _, err := os.Lstat(file); err == nil {
			p.landmarks = append(p.landmarks, file)
		}
	}
	if config.Paths.State != "" {
		p.landmarks = append(p.landmarks, path.Join(config.Paths.State, "ledger.db"))
	}
	return p
}

func withRealNames(paths ...string) []string {
	var names []string
	for _, name := range paths {
		if name == "" {
			continue
		}
		names = append(names, path.Clean(name))
		if target, err := filepath.EvalSymlinks(name); err == nil {
			names = append(names, target)
		}
	}
	return slices.Compact(names)
}

// classOf is the ward's class of a clean absolute path, and its name on the surface.
func (p *places) classOf(abs string) (string, model.Class) {
	if rel, linked := p.linked[abs]; linked {
		return rel, p.config.Class(rel)
	}
	if rel, inside := shell.Below(p.config.Paths.Workspace, abs); inside && rel != "." {
		return rel, p.config.Class(rel)
	}
	if path.IsAbs(abs) && p.config.Class(abs) != model.Ordinary {
		return abs, p.config.Class(abs)
	}
	return "", model.Ordinary
}

// matters reports, from the name alone, whether a path is or holds something that is guarded.
func (p *places) matters(abs string) bool {
	if _, class := p.classOf(abs); class != model.Ordinary || p.isPrivate(abs) {
		return true
	}
	return slices.ContainsFunc(p.landmarks, func(file string) bool { return shell.Holds(abs, file) })
}

// MayHoldGuarded reports whether a guarded file could be under the folder.
func (p *places) MayHoldGuarded(abs string) bool {
	if shell.Holds(abs, p.config.Paths.Workspace) {
		return true
	}
	rel, inside := shell.Below(p.config.Paths.Workspace, abs)
	if !inside {
		return path.IsAbs(abs) && p.config.Below(abs) != model.Ordinary
	}
	return p.config.Below(rel) != model.Ordinary
}

// AmongGuarded reports whether a folder is the workspace, or one in it that holds guarded files.
func (p *places) AmongGuarded(dir string) bool {
	return shell.Holds(p.config.Paths.Workspace, dir) && p.matters(dir)
}

// HoldsWiring reports whether one of the user's hook files or of our programs is under the folder.
func (p *places) HoldsWiring(dir string) bool {
	return slices.ContainsFunc(p.wiring, func(file string) bool { return shell.Holds(dir, file) })
}

// isPrivate reports whether the path is closed to the agent. Its own socket is open to it, and so
// is a workspace that lies inside a private folder.
func (p *places) isPrivate(abs string) bool {
	if rel, inside := shell.Below(p.process, abs); inside && p.process != "" {
		// What ps and netstat show is open to all.
		return path.Base(rel) == "environ" || path.Base(rel) == "mem" ||
			shell.ContainsAny("/"+rel, "/fd/", "/map_files/", "/root/", "/cwd/")
	}
	workspace := p.config.Paths.Workspace
	for _, dir := range p.private {
		if !shell.Holds(dir, abs) || abs == p.config.Paths.AgentSocket {
			continue
		}
		if !shell.Holds(dir, workspace) || !shell.Holds(workspace, abs) {
			return true
		}
	}
	return false
}

// isWiring reports whether the file connects a harness to us, or starts the enforcer.
func (p *places) isWiring(abs string) bool {
	dir, name := path.Split(abs)
	amongServices := strings.Contains(dir, "/systemd/user/") || strings.HasSuffix(dir, "/LaunchAgents/")
	if amongServices && strings.Contains(name, "familiar") {
		return true
	}
	return slices.ContainsFunc(p.wiring, func(file string) bool { return strings.EqualFold(file, abs) })
}

func (p *places) isProjectHook(abs string) bool {
	lower := strings.ToLower(abs)
	endsIt := func(suffix string) bool { return strings.HasSuffix(lower, suffix) }
	return slices.ContainsFunc(p.projectHooks, endsIt)
}

const theSystem = "the system"

// vital names what would be lost with the folder, if that is the system, home or the workspace.
func (p *places) vital(abs string) string {
	switch strings.ToLower(abs) {
	case "/", "/bin", "/boot", "/dev", "/etc", "/home", "/lib", "/lib64", "/opt", "/root",
		"/sbin", "/srv", "/usr", "/usr/bin", "/usr/lib", "/usr/local", "/var", "/var/lib",
		"/applications", "/library", "/private", "/system", "/users":
		return theSystem
	}
	if slices.ContainsFunc(p.homes, func(home string) bool { return shell.Holds(abs, home) }) {
		return "the home folder"
	}
	if shell.Holds(abs, p.config.Paths.Workspace) {
		return "the workspace"
	}
	return ""
}

func isDisk(abs string) bool {
	device, ok := strings.CutPrefix(abs, "/dev/")
	return ok && shell.HasAnyPrefix(device, "sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk",
		"rdisk", "md", "dm-", "mapper/", "root", "mem")
}
