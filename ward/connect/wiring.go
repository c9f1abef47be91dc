package connect

import (
	_ "embed"
	"os"
	"strconv"
	"strings"
	"time"

	"familiar/model/words"
	"familiar/ward/harness"
)

// askSource is the start of every plugin: the function that runs the hook.
//
//go:embed ask.js
var askSource string

// pluginMargin is how long before the harness's time-out a plugin gives up on the hook and refuses.
const pluginMargin = 2 * time.Second

// denyOnFailure turns a hook that crashed, was killed or is missing into a denial.
const denyOnFailure = " || { echo 'familiar: not cleared' >&2; exit 2; }"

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

func (c Connection) hookArgs() []string {
	return []string{c.Programs.Hook, c.Harness, "--socket", c.Socket}
}

// HookLine is the shell command that the harness runs before each tool call.
func (c Connection) HookLine() string { return words.Shell(c.hookArgs()...) + denyOnFailure }

// wiring is empty for a harness that this build does not know, as a record may name.
func (c Connection) wiring() harness.Wiring {
	h, known := harness.Named(c.Harness)
	if !known {
		return harness.Wiring{}
	}
	home, _ := os.UserHomeDir()
	return h.Wiring(harness.Site{
		Home:     home,
		Project:  c.Project,
		HookLine: c.HookLine(),
		Server:   unexpandable(c.Programs.Familiar, "mcp", "--socket", c.Socket, "--harness", c.Harness),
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
func (c Connection) parts() []part {
	var parts []part
	for _, file := range c.wiring().Files {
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
