package harness

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

// Site is where a harness is to be wired, and to what.
type Site struct {
	Home string
	// Workspace is the familiar's folder.
	Workspace string
	// Project is the folder whose sessions are wired. Empty means every session of this user.
	Project string
	// HookLine is the shell command that judges a tool call, and refuses it if the hook fails.
	HookLine string
	// ContextLine is the one for every other event. It always exits with 0, since a refusal
	// there would discard the person's prompt, or keep a turn from ending.
	ContextLine string
	// MemoryLine and RestLine together do as ContextLine does, in two answers.
	MemoryLine, RestLine string
	// Server is the command that runs `familiar mcp`.
	Server []string
	// OtherUser means that the agent runs as another Unix user, whose harness does not read Home.
	OtherUser bool

	timeout time.Duration
}

// Wiring is what makes a harness call the hook, and what can keep it from doing so.
type Wiring struct {
	// Files are in an order that is safe to write in. The first one runs the hook.
	Files []File
	// Former are files that an earlier release wired, with our part then, which is to be taken out.
	Former []File
	// Local are those of Files that the harness means for one machine, and that git should ignore.
	Local []string
	// OffSwitches are the person's own settings that make the harness skip the hook.
	// Each is looked for in every one of Folders.
	OffSwitches []Setting
	Folders     []string
	// TrustStep is what only the person can do before the harness runs the hook.
	TrustStep string
	// Trusted, if set, reports whether the harness's own files show that step as done.
	Trusted func(TrustQuery) bool
	// TrustSign, if set, is a cheaper test of that for the hook, which parses no settings.
	TrustSign *Sign
	// Caveats are the ways in which it does less, or more, than the person would expect.
	Caveats []string
}

// Wiring returns what it takes to wire the harness at a site. It may look at the environment and the disk.
func (h Harness) Wiring(site Site) Wiring {
	site.timeout = h.Timeout
	return h.definition.wiring(site)
}

// File is a file, by its absolute path, and our part of it.
type File struct {
	Path string
	Part Part
}

// Part is a JSONPart, a TOMLTable, a WholeFile or a Plugin.
type Part interface{ isPart() }

// JSONPart merges into a JSON file: its objects into the file's objects, and the elements
// of each of its lists into the file's list. What lies under the key "familiar" is ours alone.
type JSONPart struct {
	// For returns the part, which may depend on what the file has.
	For   func(JSONFile) string
	JSON5 bool
	// OffUnderWard are settings, with dots between nested keys, with which the harness would go round
	// a ward. Where there is one, connecting sets them to false, and disconnecting puts them back.
	OffUnderWard []string
}

// JSONFile answers what a JSON file has under nested keys.
type JSONFile interface {
	Has(keys ...string) bool
	HasItems(keys ...string) bool
}

// TOMLTable is a table of ours in a TOML file. Keys are its lines.
type TOMLTable struct{ Name, Keys string }

// WholeFile is the text of a file that is ours alone.
type WholeFile string

// Plugin is the JavaScript of a file that is ours alone. It can call ask(payload), which
// runs the hook and resolves to {ok, text}.
type Plugin string

func (JSONPart) isPart()  {}
func (TOMLTable) isPart() {}
func (WholeFile) isPart() {}
func (Plugin) isPart()    {}

// Setting is a value in a JSON or TOML file. It is set if the key has that value, or a list with it.
type Setting struct {
	File string
	// Key has dots between nested keys.
	Key   string
	Value any
}

// Sign is text that a file holds.
type Sign struct{ File, Text string }

// TrustQuery asks whether a harness trusts HookFile, for sessions that start in Folder.
type TrustQuery struct {
	HookFile, Folder string
	// Read returns a JSON or TOML file, or nil if it cannot be read.
	Read func(path string) Object
}

// Quote returns a string or a list of them as JSON, which is also how TOML and JavaScript spell it.
func Quote[T string | []string](value T) string {
	text := strings.TrimSpace(string(jsonLine(value)))
	return strings.ReplaceAll(text, "\x7f", `\u007f`) // JSON allows a bare DEL, but TOML does not
}

// restartStep is the TrustStep of a harness that runs any hook that it finds.
const restartStep = "restart it so that it loads the hook; it asks for no trust"

// folder returns the project's folder of this name, or user if every session is wired.
func (s Site) folder(name, user string) string {
	if s.Project == "" {
		return user
	}
	return filepath.Join(s.Project, name)
}

// hookEntry is the members that most harnesses' entries for a hook before a tool call have.
func (s Site) hookEntry() string { return commandEntry(s.HookLine, s.timeout) }

// contextEntry is the same for any other event.
func (s Site) contextEntry() string { return commandEntry(s.ContextLine, ContextTimeout) }

func commandEntry(line string, timeout time.Duration) string {
	return fmt.Sprintf(`"command":%s,"timeout":%d`, Quote(line), timeout/time.Second)
}

// serverEntry is the members that most harnesses' entries for an MCP server have.
func (s Site) serverEntry() string {
	return fmt.Sprintf(`"command":%s,"args":%s`, Quote(s.Server[0]), Quote(s.Server[1:]))
}

// mcpServers is the usual file of MCP servers, with ours.
func (s Site) mcpServers() JSONPart {
	return fixedJSON(`{"mcpServers":{"familiar":{%s}}}`, s.serverEntry())
}

// fixedJSON is a part that is the same whatever the file has.
func fixedJSON(format string, args ...any) JSONPart {
	text := fmt.Sprintf(format, args...)
	return JSONPart{For: func(JSONFile) string { return text }}
}
