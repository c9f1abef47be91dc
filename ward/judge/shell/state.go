package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

const (
	// maxDirs is how many folders the shell is believed to be in at once.
	maxDirs = 8
	// MaxTurns is how many turns of a loop are all judged; later ones only if their item matters.
	MaxTurns = 24
)

// State is the shell's variables, folder and streams at the step that is being followed.
type State struct {
	env    *Env
	budget *Budget

	scope
	vars map[string][]string
	// shadowed lets a subshell's assignments be undone.
	shadowed []binding
	// LookupVariable is the last variable that the call set and that changes which programs run,
	// such as PATH.
	LookupVariable string
	// DotGlob is set once wildcards also match names that start with a dot.
	DotGlob bool
	// MayBeEmpty is set once a word has a part that may be empty. AssumesEmpty takes each such part
	// to be so.
	MayBeEmpty, AssumesEmpty bool
}

// scope is the part of the state that a subshell gets a copy of.
type scope struct {
	// Dirs are the folders that the shell may be in: more than one after a cd that may not happen.
	Dirs []string
	// before is where the shell still is if the last cd failed.
	before []string
	// skipped is where it still is if a test kept the last cd from running.
	skipped []string
	// pushed is the stack of pushd.
	pushed [][]string
	// Params are $0, $1 and so on; nil if not known.
	Params []string
	// Stdin is what the next command reads; nil for the terminal.
	Stdin  *Pipe
	stdout *Pipe
	// assigned is the latest assignment.
	assigned *assignment
	// uncertain is set in a branch that may not be taken, and forked in a pipe or the background.
	uncertain, forked bool
	// StopsAtUnset is `set -u`, and StopsAtFailure is `set -e`.
	StopsAtUnset, StopsAtFailure bool
}

type binding struct {
	name   string
	values []string
	wasSet bool
}

// Subshell runs body and then forgets what it did to the shell.
func (s *State) Subshell(body func()) {
	outer := s.scope
	mark := len(s.shadowed)
	body()
	s.unbind(s.shadowed[mark:])
	s.scope = outer
	s.shadowed = s.shadowed[:mark]
}

// maybe runs a branch that may not be taken.
func (s *State) maybe(body func()) {
	dirs := s.Dirs
	uncertain := s.uncertain
	s.uncertain = true
	body()
	s.uncertain = uncertain
	s.mayBeIn(dirs)
}

// Abs is the clean absolute path of a name, from the folder that the shell is likeliest to be in.
func (s *State) Abs(name string) string {
	s.budget.Spend(len(s.Dirs[0]))
	return path.Clean(Absolute(s.Dirs[0], name))
}

func (s *State) mayBeIn(dirs []string) {
	for _, dir := range dirs {
		if !slices.Contains(s.Dirs, dir) && (len(s.Dirs) < maxDirs || dir == s.env.Workspace) {
			s.Dirs = append(slices.Clip(s.Dirs), dir)
		}
	}
}

// PushDir notes the present folder for PopDir.
func (s *State) PushDir() {
	if s.budget.Spend(len(s.pushed)) {
		s.pushed = append(slices.Clip(s.pushed), s.Dirs)
	}
}

// PopDir goes back to the folder of the last PushDir, and reports whether there was one.
func (s *State) PopDir() bool {
	last := len(s.pushed) - 1
	if last < 0 {
		return false
	}
	s.Set("OLDPWD", s.Dirs[0])
	s.before = nil
	s.Dirs = s.pushed[last]
	s.pushed = s.pushed[:last]
	return true
}

// Variable returns a variable's values. One that the call has not set is Unknown, but for a few
// such as HOME.
func (s *State) Variable(name string) []string {
	if values, set := s.vars[name]; set {
		return values
	}
	value := Unknown
	switch name {
	case "@", "*":
		if s.Params != nil {
			return s.Params[1:]
		}
	case "HOME":
		value = s.env.Home
	case "PWD":
		value = s.Dirs[0]
	case "USER", "LOGNAME":
		value = path.Base(s.env.Home)
	case "IFS":
		value = " "
	case "SHELL", "BASH":
		value = "bash"
	case "EDITOR", "VISUAL":
		value = "vi"
	case "TMPDIR":
		value = "/tmp"
	case "XDG_CONFIG_HOME":
		value = s.env.Home + "/.config"
	case "ZDOTDIR":
		value = s.env.Home
	// The usual folder stands for a moved one, since the same files are guarded in both.
	case "CLAUDE_CONFIG_DIR", "CODEX_HOME", "OPENCLAW_STATE_DIR":
		harness, _, _ := strings.Cut(name, "_")
		value = s.env.Home + "/." + strings.ToLower(harness)
	case "OPENCLAW_CONFIG_PATH":
		value = s.env.Home + "/.openclaw/openclaw.json"
	case "XDG_STATE_HOME":
		value = path.Dir(s.env.StateRoot)
	case "FAMILIAR_STATE":
		value = s.env.StateRoot
	default:
		if slices.Contains(s.env.WorkspaceVariables, name) {
			value = s.env.Workspace
		} else if n, err := strconv.Atoi(name); err == nil && n >= 0 && n < len(s.Params) {
			value = s.Params[n]
		}
	}
	return []string{value}
}

// Set assigns a variable; an array has several values.
func (s *State) Set(name string, values ...string) {
	old, wasSet := s.vars[name]
	if s.uncertain && len(old) == 1 && s.env.Matters(s.Abs(old[0])) && old[0] != "" && name != "OLDPWD" {
		// Either value may hold afterwards, so keep the one that could do harm.
		return
	}
	s.bind(name, old, wasSet, values)
}

func (s *State) bind(name string, old []string, wasSet bool, values []string) {
	if s.vars == nil {
		s.vars = map[string][]string{}
	}
	s.shadowed = append(s.shadowed, binding{name, old, wasSet})
	s.vars[name] = values
	s.assigned = &assignment{name, values, s.assigned}
}

func (s *State) unbind(shadowed []binding) {
	for _, b := range slices.Backward(shadowed) {
		delete(s.vars, b.name)
		if b.wasSet {
			s.vars[b.name] = b.values
		}
	}
}

func (s *State) tildePrefix(prefix string) string {
	switch prefix {
	case "~":
		return strings.Join(s.Variable("HOME"), " ")
	case "~+":
		return s.Dirs[0]
	case "~-":
		return strings.Join(s.Variable("OLDPWD"), " ")
	}
	return s.env.ExpandHome(prefix)
}

// WorthFollowing thins a long list of items to the first few and those that matter.
func (s *State) WorthFollowing(items []string) []string {
	if len(items) == 0 {
		return []string{Unknown}
	}
	kept := slices.Clone(items[:min(len(items), MaxTurns)])
	for _, item := range items[len(kept):] {
		if s.budget.Spend(StepCost) && s.env.Matters(s.Abs(item)) {
			kept = append(kept, item)
		}
	}
	return kept
}
