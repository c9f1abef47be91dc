package connect

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"familiar/model"
	"familiar/model/wired"
	"familiar/ward/harness"
)

const recordFile = "connections.json"

// Connection is one harness, wired in one place.
type Connection struct {
	Harness string `json:"harness"`
	// Workspace is where the workspace was when this was recorded.
	Workspace string `json:"workspace"`
	// Project is the folder whose sessions are wired. Empty means every session of this user.
	Project  string   `json:"project,omitempty"`
	Programs Programs `json:"programs"`
	Socket   string   `json:"socket"`
	// State is the workspace's state folder, if the socket is not in it.
	State string `json:"state,omitempty"`
	// Edition is that of the wiring which was written.
	Edition int `json:"edition,omitempty"`
	// Shared means that Socket is the one for another Unix user, which the person named.
	Shared bool `json:"shared,omitempty"`
	// Folder is the harness's own folder, as the person's environment had it. The enforcer's may differ.
	Folder string `json:"harness_folder,omitempty"`
	// Origins, one for each file, and Folders are what it takes to put things back as they were.
	Origins []Origin `json:"origins,omitempty"`
	Folders []string `json:"created_folders,omitempty"`
}

// Origin is how a file was before it was wired.
type Origin struct {
	Path    string `json:"path"`
	Created bool   `json:"created,omitempty"`
	// Content is kept only if taking our entries out would not give it back.
	// It holds for as long as the file has the SHA-256 in Wired.
	Content  *string  `json:"content,omitempty"`
	Wired    string   `json:"wired,omitempty"`
	Switches []Switch `json:"switches,omitempty"`
}

// Wired returns the names of the harnesses that are connected to the workspace.
func Wired(paths model.Paths) []string {
	connections, _ := Connections(paths) // doctor reports a damaged record
	var names []string
	for _, c := range connections {
		names = append(names, c.Harness)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// CarriesMemoryApart reports whether every session of a harness gets memory through a hook of its own.
func CarriesMemoryApart(paths model.Paths, h harness.Harness) bool {
	connections, _ := Connections(paths) // doctor reports a damaged record
	connections = slices.DeleteFunc(connections, func(c Connection) bool { return c.Harness != h.Name })
	return h.CapsEachHook && len(connections) > 0 && !slices.ContainsFunc(connections, Connection.IsOutdated)
}

// Connections reads the workspace's record of connections.
func Connections(paths model.Paths) ([]Connection, error) {
	connections, err := readRecord(paths.State)
	for i := range connections {
		connections[i].follow(paths.Workspace)
	}
	return connections, err
}

func readRecord(state string) ([]Connection, error) {
	path := filepath.Join(state, recordFile)
	content, err := model.ReadFile(path, model.MaxDocumentBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var connections []Connection
	if err == nil {
		err = json.Unmarshal(content, &connections)
	}
	if err != nil {
		return nil, model.Errorf("%s cannot be read: %w", path, err).
			WithHint("delete it, then run `familiar connect` again for each harness")
	}
	return connections, nil
}

// follow moves the paths that were in the workspace to where it is now.
func (c *Connection) follow(workspace string) {
	move := func(path *string) {
		if rel, err := filepath.Rel(c.Workspace, *path); err == nil && filepath.IsLocal(rel) && c.Project != "" {
			*path = filepath.Join(workspace, rel)
		}
	}
	move(&c.Project)
	for i := range c.Origins {
		move(&c.Origins[i].Path)
	}
	for i := range c.Folders {
		move(&c.Folders[i])
	}
	c.Workspace = workspace
}

// Record adds the connection to the record, in place of any in the same spot.
func Record(paths model.Paths, c Connection) error {
	if err := recordRevival(paths, c.Programs); err != nil {
		return err
	}
	if h, known := harness.Named(c.Harness); known {
		home, _ := os.UserHomeDir()
		c.Folder = h.Loads().Folder(home)
	}
	return rewriteRecord(paths, c, c)
}

// Forget takes the connection off the record.
func Forget(paths model.Paths, c Connection) error { return rewriteRecord(paths, c) }

// SameSpot reports whether both wire the same sessions of the same harness.
func (c Connection) SameSpot(other Connection) bool {
	return c.Harness == other.Harness && c.Project == other.Project
}

func rewriteRecord(paths model.Paths, drop Connection, add ...Connection) error {
	connections, err := Connections(paths)
	if err != nil {
		return err
	}
	connections = append(slices.DeleteFunc(connections, drop.SameSpot), add...)
	if err := writeState(paths, recordFile, connections); err != nil {
		return err
	}
	return recordProjects(paths, connections)
}

func writeState[T []Connection | []wired.Project | wired.Revival](paths model.Paths, name string, value T) error {
	content, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	path := filepath.Join(paths.State, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, content, 0o600, renameio.WithTempDir(paths.State))
}
