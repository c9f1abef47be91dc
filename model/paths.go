package model

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strings"
)

// maxSocketPath stays under macOS's 104 bytes, the smaller of the two limits.
const maxSocketPath = 100

// Paths says where a workspace's private state and sockets are. All are absolute.
type Paths struct {
	Workspace string
	// StateRoot holds the State folder of every workspace.
	StateRoot string
	State     string
	// Sockets is State, unless that is too deep for a socket path.
	Sockets string
	// Each socket is alone in its folder, so that a sandbox can show one and hide the other.
	AgentSocket  string
	PersonSocket string
}

// Locate returns the paths for a workspace under $FAMILIAR_STATE, else
// $XDG_STATE_HOME/familiar. It creates nothing.
func Locate(workspace string) (Paths, error) {
	root := os.Getenv("FAMILIAR_STATE")
	if root == "" {
		base := os.Getenv("XDG_STATE_HOME")
		if !filepath.IsAbs(base) {
			home, err := os.UserHomeDir()
			if err != nil {
				return Paths{}, Errorf("no place for the ledger: %w", err).
					WithHint("set FAMILIAR_STATE to a private folder")
			}
			base = filepath.Join(home, ".local", "state")
		}
		root = filepath.Join(base, "familiar")
	}
	root, err := filepath.Abs(root)
	return LocateIn(root, workspace), err
}

// LocateIn is Locate with the state root given.
func LocateIn(stateRoot, workspace string) Paths {
	p := Paths{Workspace: workspace, StateRoot: stateRoot, State: filepath.Join(stateRoot, shortHash(workspace))}
	p.Sockets = p.State
	if len(p.State)+len("/person/sock") > maxSocketPath {
		// Not $TMPDIR: a service and a shell must agree on the path.
		p.Sockets = filepath.Join(fmt.Sprintf("/tmp/familiar-%d", os.Getuid()), shortHash(p.State))
	}
	p.AgentSocket = filepath.Join(p.Sockets, "agent", "sock")
	p.PersonSocket = filepath.Join(p.Sockets, "person", "sock")
	return p
}

// SettingsFile is the name of the person's settings in [ConfigDir].
const SettingsFile = "config.toml"

// ConfigDir returns the folder of the person's optional settings and themes.
func ConfigDir() string {
	if base := os.Getenv("XDG_CONFIG_HOME"); filepath.IsAbs(base) {
		return filepath.Join(base, "familiar")
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(home, ".config", "familiar")
}

func shortHash(s string) string {
	h := fnv.New64a()
	_, _ = h.Write([]byte(s))
	return fmt.Sprintf("%016x", h.Sum64())
}

// ExpandHome puts the home folder in place of a leading ~. It leaves any other path as it is.
func ExpandHome(path, home string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[1:])
	}
	return path
}

// FromHome writes the home folder at the start of a path as "~".
func FromHome(path string) string {
	home, _ := os.UserHomeDir()
	if rest, inside := strings.CutPrefix(path+"/", home+"/"); inside && home != "" {
		return strings.TrimSuffix("~/"+rest, "/")
	}
	return path
}
