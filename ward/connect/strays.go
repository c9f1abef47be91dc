package connect

import (
	"bytes"
	"path/filepath"
	"slices"

	"familiar/model"
	"familiar/ward/harness"
)

// HookField marks a model.Problem that is about a harness's hook.
const HookField = "hook"

// HookFile is a harness's file that runs our hook.
type HookFile struct {
	Harness string
	// File is relative to the project, unless it lies outside it.
	File string
	// Mend is the command, after `familiar`, that connects it anew.
	Mend    string
	content []byte
}

func hookFilesIn(project string) []HookFile {
	var found []HookFile
	for _, h := range harness.All() {
		for _, file := range h.HookFiles {
			if content, _ := readSettings(filepath.Join(project, file)); mentionsHook(content) {
				found = append(found, HookFile{Harness: h.Name, File: file, Mend: "connect " + h.Name, content: content})
				break
			}
		}
	}
	return found
}

// Strays finds hooks in the workspace that are not on the record, as after a move or a clone.
func Strays(paths model.Paths, known []Connection) []Connection {
	var strays []Connection
	for _, hook := range hookFilesIn(paths.Workspace) {
		c := Connection{Harness: hook.Harness, Project: paths.Workspace}
		if !slices.ContainsFunc(known, c.SameSpot) {
			strays = append(strays, c)
		}
	}
	return strays
}

// HasStrayHook reports whether a folder has our hook, though the person did not connect it to this workspace.
func HasStrayHook(paths model.Paths, dir string) bool {
	if hookFilesIn(dir) == nil {
		return false
	}
	known, _ := Connections(paths) // with a damaged record, none counts as connected
	return !slices.ContainsFunc(known, func(c Connection) bool { return c.Project == dir })
}

// Calls reports whether a hook in the project calls the socket.
func Calls(project, socket string) bool {
	return slices.ContainsFunc(hookFilesIn(project), func(hook HookFile) bool { return hook.calls(socket) })
}

func (h HookFile) calls(socket string) bool { return Connection{Socket: socket}.wiredIn(h.content) }

// Misdirected finds the workspace's hooks that call another socket than its own, as they do in a copy
// and after a move. sharedSocket may be empty.
func Misdirected(paths model.Paths, sharedSocket string) []HookFile {
	ours := []string{paths.AgentSocket}
	if sharedSocket != "" {
		ours = append(ours, sharedSocket)
	}
	var wrong []HookFile
	known, _ := Connections(paths) // doctor reports a damaged record
	for _, c := range known {
		switch {
		case c.Shared:
			ours = append(ours, c.Socket)
		case c.Socket != paths.AgentSocket && c.Project != paths.Workspace && len(c.Origins) > 0:
			wrong = append(wrong, HookFile{Harness: c.Harness, File: c.Origins[0].Path, Mend: c.Again()})
		}
	}
	for _, hook := range hookFilesIn(paths.Workspace) {
		// A hook with no --socket finds the workspace by itself.
		if bytes.Contains(hook.content, []byte("--socket")) && !slices.ContainsFunc(ours, hook.calls) {
			wrong = append(wrong, hook)
		}
	}
	return wrong
}
