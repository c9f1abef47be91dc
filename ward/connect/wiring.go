package connect

import (
	_ "embed"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"familiar/model/words"
	"familiar/ward/harness"
	"familiar/ward/wire"
)

// askSource is the start of every plugin: the function that runs the hook.
//
//go:embed ask.js
var askSource string

// pluginMargin is how long before the harness's time-out a plugin gives up on the hook and refuses.
const pluginMargin = 2 * time.Second

// edition goes up when a connection that an earlier release made should be made again.
const edition = 1

// denyOnFailure turns a hook that crashed, was killed or is missing into a denial.
// With status 2, the hook has given its own reason.
const denyOnFailure = " || { [ $? = 2 ] || echo 'familiar: not cleared' >&2; exit 2; }"

// Programs are the absolute paths of familiar and familiar-hook.
type Programs struct {
	Familiar string `json:"familiar"`
	Hook     string `json:"hook"`
}

// part is one file that a connection changes.
type part struct {
	path string
	editor
}

func (c Connection) contextArgs() []string {
	args := []string{c.Programs.Hook, c.Harness, "--socket", c.Socket}
	if c.State != "" {
		args = append(args, "--state", c.State)
	}
	return args
}

func (c Connection) hookArgs() []string {
	h, _ := harness.Named(c.Harness)
	if h.Wait() == 0 {
		return c.contextArgs()
	}
	return append(c.contextArgs(), "--wait", strconv.Itoa(int(h.Wait().Seconds())))
}

// HookLine is the shell command that the harness runs before each tool call.
func (c Connection) HookLine() string { return grouped(words.Shell(c.hookArgs()...) + denyOnFailure) }

func (c Connection) contextLine(more ...string) string {
	return grouped(words.Shell(append(c.contextArgs(), more...)...) + " || true")
}

// grouped gives the whole of a line any here-document that is added to it, as Cursor adds the payload.
func grouped(line string) string { return "{ " + line + "; }" }

// wiring is empty for a harness that this build does not know, as a record may name.
func (c Connection) wiring() harness.Wiring {
	h, known := harness.Named(c.Harness)
	if !known {
		return harness.Wiring{}
	}
	home, _ := os.UserHomeDir()
	return h.Wiring(harness.Site{
		Home:        home,
		Project:     c.Project,
		Workspace:   c.Workspace,
		OtherUser:   c.Shared,
		HookLine:    c.HookLine(),
		ContextLine: c.contextLine(),
		MemoryLine:  c.contextLine("--part", string(wire.MemoryPart)),
		RestLine:    c.contextLine("--part", string(wire.RestPart)),
		Server:      unexpandable(c.Programs.Familiar, "mcp", "--socket", c.Socket, "--harness", c.Harness),
	})
}

// unexpandable returns a command that starts argv even where the harness expands variables in it.
func unexpandable(argv ...string) []string {
	if strings.ContainsAny(strings.Join(argv, " "), "${") {
		return []string{"/bin/sh", "-c", "exec " + words.Shell(argv...)}
	}
	return argv
}

// parts lists the files in an order that is safe to write in: a plugin comes before the file that loads it.
func (c Connection) parts() []part { return c.partsOf(c.wiring().Files) }

// formerParts are in the project's shared files, where an earlier release put them.
// In the home folder those are the files for all sessions, which are not this connection's.
func (c Connection) formerParts() []part {
	global := c
	global.Project = ""
	return slices.DeleteFunc(c.partsOf(c.wiring().Former), func(former part) bool {
		return slices.ContainsFunc(global.parts(), func(p part) bool { return p.path == former.path })
	})
}

func (c Connection) partsOf(files []harness.File) []part {
	var parts []part
	for _, file := range files {
		p := part{path: file.Path}
		switch ours := file.Part.(type) {
		case harness.JSONPart:
			p.editor = jsonPart(ours)
		case harness.TOMLTable:
			p.editor = tomlTable(ours)
		case harness.WholeFile:
			p.editor = wholeFile(ours)
		case harness.Plugin:
			p.editor = wholeFile(c.askFunction() + string(ours))
		}
		parts = append(parts, p)
	}
	return parts
}

func (c Connection) askFunction() string {
	h, _ := harness.Named(c.Harness)
	return strings.NewReplacer(
		"HOOK_COMMAND", harness.Quote(c.hookArgs()),
		"HOOK_TIMEOUT", strconv.FormatInt((h.Timeout-pluginMargin).Milliseconds(), 10),
	).Replace(askSource)
}
