package shell

import (
	"path"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// Env is what the shell knows of the place where it runs. It is safe for concurrent use.
type Env struct {
	Home      string
	Workspace string
	// WorkspaceVariables are the environment variables that name the workspace.
	WorkspaceVariables []string
	// StateRoot is the folder that holds the ledgers.
	StateRoot string
	// Guarded are the absolute paths of the protected and editable files.
	Guarded []string
	// Matters reports whether a path is or holds something that is guarded. Where a loop or a
	// wildcard has too many items to follow, those that matter are still followed.
	Matters func(abs string) bool

	parsers sync.Pool
}

// parse reads text as bash.
func (env *Env) parse(text string) (*syntax.File, error) {
	parser, reused := env.parsers.Get().(*syntax.Parser)
	if !reused {
		parser = syntax.NewParser()
	}
	defer env.parsers.Put(parser)
	return parser.Parse(strings.NewReader(text), "")
}

// ExpandHome writes out the home folder at the start of a name, and drops a "file://".
func (env *Env) ExpandHome(name string) string {
	name = strings.TrimPrefix(name, "file://")
	if !strings.HasPrefix(name, "~") {
		return name
	}
	user, _, _ := strings.Cut(name[1:], "/")
	switch user {
	case "", path.Base(env.Home):
		return env.Home + name[1+len(user):]
	case "root":
		return "/" + name[1:]
	}
	return path.Dir(env.Home) + "/" + name[1:]
}
