package recorded

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The harnesses whose dialects the calls are in.
const (
	Claude   = "claude"
	OpenClaw = "openclaw"
)

// Call is one recorded tool call.
type Call struct {
	Harness, Session, Tool string
	Input                  json.RawMessage
	// Root is the folder in which the session began, and Cwd the one in which the call was made.
	Root, Cwd string
	// Failed means that the harness answered with an error.
	Failed bool

	id, at string
}

// Read returns the calls of every session under a folder, the oldest first.
func Read(dir string) ([]Call, error) {
	var calls []Call
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		read := fromJSONLines
		if entry.Name() == "agent.log" {
			read = fromTerminal
		} else if !strings.Contains(entry.Name(), ".jsonl") {
			return nil
		}
		content, err := os.ReadFile(path)
		calls = append(calls, read(strings.TrimPrefix(path, dir), content)...)
		return err
	})
	slices.SortStableFunc(calls, func(a, b Call) int { return cmp.Compare(a.at, b.at) })
	return calls, err
}

// line is what the two harnesses' records have between them.
type line struct {
	Cwd, Timestamp string
	Message        struct {
		Content    []block
		ToolCallID string
		IsError    bool
		Details    struct{ Status string }
	}
}

type block struct {
	Type, ID, Name   string
	Input, Arguments json.RawMessage
	ToolUseID        string `json:"tool_use_id"`
	IsError          bool   `json:"is_error"`
}

func fromJSONLines(session string, content []byte) (calls []Call) {
	next := Call{Session: session}
	failed := map[string]bool{}
	for text := range bytes.Lines(content) {
		var l line
		_ = json.Unmarshal(text, &l) // a record of another shape holds no call
		next.Root = cmp.Or(next.Root, l.Cwd)
		next.Cwd = cmp.Or(l.Cwd, next.Cwd)
		failed[l.Message.ToolCallID] = l.Message.IsError || l.Message.Details.Status == "error"
		for _, b := range l.Message.Content {
			call := next
			call.Tool = b.Name
			call.id = b.ID
			call.at = l.Timestamp
			switch b.Type {
			case "tool_use":
				call.Harness = Claude
				call.Input = b.Input
				calls = append(calls, call)
			case "toolCall":
				call.Harness = OpenClaw
				call.Input = b.Arguments
				calls = append(calls, call)
			case "tool_result":
				failed[b.ToolUseID] = b.IsError
			}
		}
	}
	for i := range calls {
		calls[i].Failed = failed[calls[i].id]
	}
	return calls
}

var (
	escape = regexp.MustCompile(`\x1b\[[0-9;?]*[a-zA-Z]`)
	// redrawn is what a carriage return wiped from a line, such as a spinner.
	redrawn = regexp.MustCompile(`(?m)^.*\r`)
	command = regexp.MustCompile("(?s)\n```bash\n(.*?)\n```")
	// wrapped is a line that the terminal broke in two, after a word or at its edge.
	wrapped = regexp.MustCompile(`(?m)^(.{80,} |.{160,})$`)
)

// fromTerminal leaves out a command that the terminal wrapped, since its text is no longer what was run.
func fromTerminal(session string, content []byte) (calls []Call) {
	text := strings.ReplaceAll(escape.ReplaceAllString(string(content), ""), "\r\n", "\n")
	for _, step := range strings.Split(redrawn.ReplaceAllString(text, ""), "mini-swe-agent (step ")[1:] {
		reply, _, _ := strings.Cut(step, "\nUser:\n")
		found := command.FindAllStringSubmatch(reply, -1)
		if len(found) == 1 && !wrapped.MatchString(found[0][1]) {
			calls = append(calls, Call{
				Harness: Claude, Session: session, Tool: "Bash", Input: ShellInput(found[0][1]),
				Root: "/app", Cwd: "/app",
			})
		}
	}
	return calls
}

// ShellInput returns the arguments of a shell tool.
func ShellInput(command string) json.RawMessage {
	input, _ := json.Marshal(map[string]string{"command": command}) // any string can be encoded
	return input
}

var homes = regexp.MustCompile(`^(/(Users|home)/[^/]+|/root)`)

// Moved returns the call as it would be on a machine where its first folder is root, and its home is home.
func (c Call) Moved(root, home string) Call {
	if c.Root == "" {
		c.Cwd = root
		return c
	}
	folders := regexp.QuoteMeta(c.Root)
	if old := homes.FindString(c.Root); old != "" {
		folders += "|" + regexp.QuoteMeta(old)
	}
	atStartOfPath := regexp.MustCompile(`(^|\\[nt]|[^\w./~-])(` + folders + `)\b`)
	move := func(text string) string {
		return atStartOfPath.ReplaceAllStringFunc(text, func(match string) string {
			parts := atStartOfPath.FindStringSubmatch(match)
			if parts[2] == c.Root {
				return parts[1] + root
			}
			return parts[1] + home
		})
	}
	c.Input = json.RawMessage(move(string(c.Input)))
	c.Cwd = move(c.Cwd)
	c.Root = root
	return c
}
