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
)

// places are the paths outside the ward's lists that matter, each under its given and its real name.
type places struct {
	// private are the folders that the agent may not even read.
	private []string
	// wiring are the user's hook files and our programs.
	wiring []string
	homes  []string
	// projectHooks are the hook files of any project, each with a leading slash.
	projectHooks []string
	// linked maps the real path of a guarded file that is a symlink to its name in the workspace.
	linked map[string]string
	// guarded are the absolute paths of the guarded files, and landmarks those with all else that a search could harm.
	guarded, landmarks []string
}

func newPlaces(config Config) places {
	p := places{linked: map[string]string{}, homes: withRealNames(config.Home)}
	p.private = withRealNames(config.Paths.StateRoot, config.Paths.State, config.Paths.Sockets)
	if config.Paths.PersonSocket != "" {
		p.private = append(p.private, path.Dir(config.Paths.PersonSocket))
	}
	if config.PID > 0 {
		p.private = append(p.private, "/proc/"+strconv.Itoa(config.PID))
	}
	p.wiring = withRealNames(config.Programs...)
	for _, harness := range harness.All() {
		for _, rel := range harness.HookFiles {
			p.projectHooks = append(p.projectHooks, "/"+strings.ToLower(rel))
		}
		for _, home := range p.homes {
			for _, rel := range harness.UserHookFiles {
				p.wiring = append(p.wiring, withRealNames(path.Join(home, rel))...)
			}
		}
	}
	for _, rel := range config.Guarded {
		abs := path.Join(config.Paths.Workspace, rel)
		p.guarded = append(p.guarded, abs)
		if target, err := filepath.EvalSymlinks(abs); err == nil && target != abs {
			p.linked[target] = rel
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

// below returns the path of abs from dir, "." for dir itself. Letter case does not count, as on macOS.
func below(dir, abs string) (rel string, ok bool) {
	dir = strings.TrimSuffix(dir, "/")
	switch {
	case len(abs) < len(dir) || len(abs) > len(dir) && abs[len(dir)] != '/' || !strings.EqualFold(abs[:len(dir)], dir):
		return "", false
	case len(abs) <= len(dir)+1:
		return ".", true
	}
	return abs[len(dir)+1:], true
}

func holds(dir, abs string) bool {
	_, ok := below(dir, abs)
	return ok
}

// absolute joins without cleaning: what ".." means depends on the symlinks before it.
func absolute(dir, name string) string {
	if strings.HasPrefix(name, "/") || strings.HasPrefix(name, unknown) {
		return name
	}
	return strings.TrimSuffix(dir, "/") + "/" + name
}

func (j *Judge) tilde(name string) string {
	name = strings.TrimPrefix(name, "file://")
	if !strings.HasPrefix(name, "~") {
		return name
	}
	user, _, _ := strings.Cut(name[1:], "/")
	switch user {
	case "", path.Base(j.Home):
		return j.Home + name[1+len(user):]
	case "root":
		return "/" + name[1:]
	}
	return path.Dir(j.Home) + "/" + name[1:]
}

// classOf is the ward's class of a clean absolute path, and its name in the workspace.
func (j *Judge) classOf(abs string) (string, model.Class) {
	if rel, linked := j.places.linked[abs]; linked {
		return rel, j.Class(rel)
	}
	if rel, inside := below(j.Paths.Workspace, abs); inside && rel != "." {
		return rel, j.Class(rel)
	}
	return "", model.Ordinary
}

// mayHoldGuarded reports whether a guarded file could be under the folder.
func (j *Judge) mayHoldGuarded(abs string) bool {
	if holds(abs, j.Paths.Workspace) {
		return true
	}
	rel, inside := below(j.Paths.Workspace, abs)
	return inside && j.Below(rel) != model.Ordinary
}

func (j *Judge) isPrivate(abs string) bool {
	for _, dir := range j.places.private {
		if holds(dir, abs) && abs != j.Paths.AgentSocket && (!holds(dir, j.Paths.Workspace) || !holds(j.Paths.Workspace, abs)) {
			return true
		}
	}
	return false
}

// isWiring reports whether the file connects a harness to us, or starts the enforcer.
func (j *Judge) isWiring(abs string) bool {
	if dir, name := path.Split(abs); strings.Contains(name, "familiar") && (strings.Contains(dir, "/systemd/user/") || strings.HasSuffix(dir, "/LaunchAgents/")) {
		return true
	}
	return slices.ContainsFunc(j.places.wiring, func(file string) bool { return strings.EqualFold(file, abs) })
}

func (j *Judge) isProjectHook(abs string) bool {
	lower := strings.ToLower(abs)
	return slices.ContainsFunc(j.places.projectHooks, func(suffix string) bool { return strings.HasSuffix(lower, suffix) })
}

// vital names what would be lost with the folder, if that is the system, home or the workspace.
func (j *Judge) vital(abs string) string {
	switch strings.ToLower(abs) {
	case "/", "/bin", "/boot", "/dev", "/etc", "/home", "/lib", "/lib64", "/opt", "/root", "/sbin", "/srv", "/usr", "/usr/bin", "/usr/lib", "/usr/local", "/var", "/var/lib",
		"/applications", "/library", "/private", "/system", "/users":
		return "the system"
	}
	if slices.ContainsFunc(j.places.homes, func(home string) bool { return holds(abs, home) }) {
		return "the home folder"
	}
	if holds(abs, j.Paths.Workspace) {
		return "the workspace"
	}
	return ""
}

func isDisk(abs string) bool {
	device, ok := strings.CutPrefix(abs, "/dev/")
	return ok && hasAnyPrefix(device, "sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "md", "dm-", "mapper/", "root", "mem")
}

// isSink reports whether writing to the name keeps nothing.
func isSink(name string) bool {
	switch name {
	case "/dev/null", "/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2":
		return true
	}
	return false
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
