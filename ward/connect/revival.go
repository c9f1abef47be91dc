package connect

import (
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
	record, _ := wired.Read(paths.State) // a missing or damaged one is replaced
	record.Revive = []string{programs.Familiar, "enforcer", "revive", "-C", paths.Workspace}
	record.Environment = pinnedVariables(paths, os.Environ(),
		"HOME", "USER", "LOGNAME", "SHELL", "LANG", "TZ", "TMPDIR", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS")
	return writeState(paths, wired.FileName, record)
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

// updateRevival keeps the hook's record in step with the connections. It goes with the last of them.
func updateRevival(paths model.Paths, connections []Connection) error {
	if len(connections) == 0 {
		return os.RemoveAll(filepath.Join(paths.State, wired.FileName))
	}
	record, err := wired.Read(paths.State)
	if err != nil {
		return nil //nolint:nilerr // there is none to keep in step; doctor says to connect again
	}
	record.Projects = nil
	for _, c := range connections {
		if c.Project != "" && len(c.Origins) > 0 {
			record.Projects = append(record.Projects, wired.Project{Harness: c.Harness, Folder: c.Project, Signs: c.signs()})
		}
	}
	return writeState(paths, wired.FileName, record)
}

// signs show that the harness runs this connection's hook.
func (c Connection) signs() []wired.Sign {
	// The folder's name is a hash, which no kind of file spells in another way.
	socketEnd := filepath.Join(filepath.Base(filepath.Dir(filepath.Dir(c.Socket))), "agent", "sock")
	return []wired.Sign{{File: c.Origins[0].Path, Text: socketEnd}}
}
