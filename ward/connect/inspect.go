package connect

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/words"
	"familiar/ward/harness"
)

// Fault is something that keeps a harness from calling the hook.
type Fault struct {
	Message string
	// Fix is empty if connecting again mends it.
	Fix string
}

// OutdatedMessage says what a connection that IsOutdated lacks.
const OutdatedMessage = "its wiring is from an earlier release, " +
	"so a question cannot wait for you and the enforcer does not come back after a restart"

// IsOutdated reports whether an earlier release made the connection.
func (c Connection) IsOutdated() bool { return c.Edition < edition }

// Arguments name the connection to `familiar disconnect`.
func (c Connection) Arguments() string {
	switch c.Project {
	case c.Workspace:
		return c.Harness
	case "":
		return c.Harness + " --global"
	}
	return c.Harness + " --project " + words.Shell(c.Project)
}

// Again is the command, after `familiar`, that makes the connection anew.
func (c Connection) Again() string {
	if c.Shared {
		return "connect " + c.Arguments() + " --socket " + words.Shell(c.Socket)
	}
	return "connect " + c.Arguments()
}

// Outdated tells the person which connections to make again.
func Outdated(paths model.Paths) []model.Problem {
	var problems []model.Problem
	known, _ := Connections(paths) // doctor reports a damaged record
	for _, c := range known {
		if c.IsOutdated() && c.isInForce() {
			problems = append(problems, model.Problem{
				File: c.Harness, Field: WiringField, Message: OutdatedMessage, Fix: "run `familiar " + c.Again() + "`",
			})
		}
	}
	return problems
}

// WiringField marks a model.Problem that Outdated found.
const WiringField = "wiring"

// Faults checks that the connection's programs and files are as it left them.
func (c Connection) Faults(paths model.Paths) []Fault {
	var faults []Fault
	for _, program := range []string{c.Programs.Hook, c.Programs.Familiar} {
		if _, err := exec.LookPath(program); err != nil {
			faults = append(faults, Fault{Message: program + " is gone or cannot be run"})
		}
	}
	if !c.Shared && c.Socket != paths.AgentSocket {
		faults = append(faults, Fault{Message: "it calls " + c.Socket + ", which is not this workspace's socket"})
	}
	if c.IsOutdated() { // today's wiring says nothing about its files
		if !c.isInForce() {
			faults = append(faults, Fault{Message: "its hook is missing or altered"})
		}
		return faults
	}
	for _, p := range c.formerParts() {
		if content, _ := readSettings(p.path); mentionsHook(content) {
			faults = append(faults, Fault{Message: p.path + " has a familiar hook too, as from another machine"})
		}
	}
	for _, p := range c.recordedParts() {
		content, err := readSettings(p.path)
		wired := ""
		if err == nil {
			wired, err = p.add(string(content))
		}
		switch {
		case err != nil:
			faults = append(faults, Fault{
				Message: fmt.Sprintf("%s: %v", p.path, err),
				Fix:     "mend the file, then connect again",
			})
		case content == nil:
			faults = append(faults, Fault{Message: p.path + " is missing"})
		case wired != string(content):
			faults = append(faults, Fault{Message: "our part of " + p.path + " is missing or altered"})
		}
	}
	return faults
}

// Obstacles finds the person's own settings that would make the harness skip the hook. They are theirs to change.
func (c Connection) Obstacles() []Fault {
	var faults []Fault
	wiring := c.wiring()
	folders := slices.Compact(wiring.Folders)
	for _, off := range wiring.OffSwitches {
		for _, folder := range folders {
			path := filepath.Join(folder, off.File)
			if isSet(settingsAt(path), off) {
				faults = append(faults, Fault{
					Message: fmt.Sprintf("%s switches the hook off: %s has %v", path, off.Key, off.Value),
					Fix:     "take that setting out",
				})
			}
		}
	}
	return faults
}

func isSet(settings harness.Object, setting harness.Setting) bool {
	value := settings.At(strings.Split(setting.Key, ".")...)
	if list, isList := value.([]any); isList {
		return slices.Contains(list, setting.Value)
	}
	return value == setting.Value
}

// settingsAt is nil for a file that cannot be read; Faults reports those that matter.
func settingsAt(path string) harness.Object {
	content, _ := readSettings(path)
	var settings map[string]any
	if filepath.Ext(path) == ".toml" {
		settings, _ = decodeTOML(content)
	} else if doc, err := parseDocument(string(content), true); err == nil {
		_ = json.Unmarshal([]byte(compact(&doc.root)), &settings)
	}
	return settings
}

// Untrusted reports whether the harness's own files show that the trust step is still to do.
func (c Connection) Untrusted(workspace string) bool {
	trusted := c.wiring().Trusted
	return trusted != nil && len(c.Origins) > 0 && !trusted(harness.TrustQuery{
		HookFile: c.Origins[0].Path,
		Folder:   cmp.Or(c.Project, workspace),
		Read:     settingsAt,
	})
}

// TrustStep is what only the person can do before the harness runs the hook.
func (c Connection) TrustStep() string { return c.wiring().TrustStep }

// Caveats are the ways in which this connection does less, or more, than the person would expect.
func (c Connection) Caveats() []string { return c.wiring().Caveats }
