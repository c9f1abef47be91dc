package connect

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/openclaw"
	"familiar/model/wired"
	"familiar/ward/harness"
)

// recordRevival keeps, for the hook, the way to start the enforcer as this process would start it.
func recordRevival(paths model.Paths, programs Programs) error {
	return writeState(paths, wired.RevivalFile, wired.Revival{
		Command: []string{programs.Familiar, "enforcer", "revive", "-C", paths.Workspace},
		Environment: pinnedVariables(paths, os.Environ(),
			"HOME", "USER", "LOGNAME", "SHELL", "LANG", "TZ", "TMPDIR", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"),
	})
}

// pinnedVariables is what an enforcer needs of environ when no shell starts it. The state folder
// is fixed, so that it and a shell agree on the sockets.
func pinnedVariables(paths model.Paths, environ []string, more ...string) []string {
	needed := slices.Concat(openclaw.Load().Variables, more, []string{"PATH", "XDG_CONFIG_HOME"})
	for _, h := range harness.All() {
		for _, home := range h.Confinement().Homes {
			needed = append(needed, home.Variable)
		}
	}
	pinned := []string{"FAMILIAR_STATE=" + paths.StateRoot}
	for _, variable := range slices.Sorted(slices.Values(environ)) {
		name, _, _ := strings.Cut(variable, "=")
		if slices.Contains(needed, name) || strings.HasPrefix(name, "ACK_") {
			pinned = append(pinned, variable)
		}
	}
	return pinned
}

// recordProjects tells every familiar's hook which projects are this one's.
// With the last connection, the hook's records go.
func recordProjects(paths model.Paths, connections []Connection) error {
	if len(connections) == 0 {
		return errors.Join(
			os.RemoveAll(filepath.Join(paths.State, wired.RevivalFile)),
			os.RemoveAll(filepath.Join(paths.State, wired.ProjectsFile)))
	}
	var projects []wired.Project
	for _, c := range connections {
		if c.Project != "" && len(c.Origins) > 0 {
			projects = append(projects, wired.Project{Harness: c.Harness, Folder: c.Project, Signs: c.signs()})
		}
	}
	return writeState(paths, wired.ProjectsFile, projects)
}

// signs show that the harness runs this connection's hook.
func (c Connection) signs() []wired.Sign {
	// The socket's path ends in a hash and plain words, which every kind of file spells alike.
	socketEnd := strings.TrimPrefix(c.Socket, filepath.Dir(filepath.Dir(filepath.Dir(c.Socket))))
	hooks := wired.Sign{File: c.Origins[0].Path, Text: socketEnd}
	// Each of our entries names the socket, and any one that is taken out may be the one that judges.
	if parts := c.parts(); len(parts) > 0 {
		ours, _ := parts[0].add("")
		hooks.Times = strings.Count(ours, socketEnd)
	}
	signs := []wired.Sign{hooks}
	if trust := c.wiring().TrustSign; trust != nil {
		signs = append(signs, wired.Sign{File: trust.File, Text: trust.Text})
	}
	return signs
}
