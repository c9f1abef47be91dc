package judge

import (
	"cmp"

	"familiar/model"
	"familiar/ward/harness"
	"familiar/ward/judge/programs"
	"familiar/ward/judge/shell"
)

// Config is what a Judge knows of one workspace.
type Config struct {
	Paths model.Paths
	Home  string
	// Class says how the ward treats a file, and Below the most guarded class under a folder.
	// A file that is loaded from outside the workspace goes by its absolute path.
	Class, Below func(rel string) model.Class
	MemoryFile   string
	// MemoryFree lets the agent write the memory file, as it may with no ward.
	MemoryFree bool
	// HarnessMemory, if set, knows a harness's own files of memory, which are then as free.
	HarnessMemory func(name string) bool
	// ReadOnce, if set, knows the editable files that the agent is meant to delete.
	ReadOnce func(rel string) bool
	// Guarded lists the protected and editable files that exist, by those names.
	Guarded []string
	// Programs are the absolute paths of our own executables.
	Programs []string
	// Wiring are the hook files of the connected harnesses, wherever their folders have been moved to.
	Wiring []string
	// ConfigDir holds the person's settings, which name programs to run. The usual one is guarded too.
	ConfigDir string
	// PID is the enforcer's process.
	PID   int
	Rules []model.Rule
	// Allowed are the patterns that the person let through "from now on". They lift only a rule that asks.
	Allowed []string
	// People, if set, returns the addresses at which OpenClaw reaches the person.
	People func() []string
	// Fingerprint names a credential without giving it away. If it is nil, none can be among Allowed.
	Fingerprint func(value string) string
}

// Ruling is a verdict, with what the enforcer needs to act on it.
type Ruling struct {
	model.Verdict
	// Blocked lists the protected files that the call tried to change.
	Blocked []string
	// Offered holds the call's refused edits of memory, with absolute paths.
	Offered []model.Edit
	// Propose holds the call's edits of editable files, with workspace-relative
	// paths. It is set only when nothing else denies the call.
	Propose []model.Edit
	// Free marks an allowed read, discovery or lone acknowledgment: not counted, not held.
	Free bool
	// Pattern is what allowing an Ask "from now on" would allow; empty if that cannot lift it.
	Pattern string
	// Credential must be allowed along with Pattern, if the call also holds a value that is not allowed yet.
	Credential string
	// Changes are the paths that the call would write or remove, as far as they are known before it runs.
	Changes []string
	// Terminals are the tmux and screen sessions that the call starts or ends.
	Terminals Terminals
}

// Terminals are sessions of tmux or screen that the agent has started.
type Terminals = programs.Terminals

// Judge is immutable and safe for concurrent use.
type Judge struct {
	// Config is what the judge was made from. It is not to be changed.
	Config Config

	places *places
	rules  ruleBook
	env    *shell.Env
	host   *programs.Host
}

// New returns a judge for one state of the workspace's rules and guarded files.
func New(config Config) *Judge {
	config.MemoryFile = cmp.Or(config.MemoryFile, model.MemoryFile)
	j := &Judge{Config: config, rules: newRuleBook(config)}
	j.places = newPlaces(&j.Config)
	j.env = &shell.Env{
		Home:               config.Home,
		Workspace:          config.Paths.Workspace,
		WorkspaceVariables: append(harness.WorkspaceVariables(), "FAMILIAR_DIR", "AGENT_WORKSPACE"),
		StateRoot:          config.Paths.StateRoot,
		Guarded:            j.places.guarded,
		Matters:            j.places.matters,
	}
	j.host = &programs.Host{
		Programs:  config.Programs,
		PID:       config.PID,
		Landmarks: j.places.landmarks,
		Places:    j.places,
	}
	return j
}

// Owning returns a judge that lets the agent type into those sessions.
func (j *Judge) Owning(terminals Terminals) *Judge {
	if len(terminals) == 0 {
		return j
	}
	host := *j.host
	host.Terminals = terminals
	owning := *j
	owning.host = &host
	return &owning
}

// Judge rules on a call. It changes nothing.
func (j *Judge) Judge(call model.Call) Ruling {
	if call.Kind == "" {
		call.Kind = KindOf(call.Tool)
	}
	if len(call.Command) > model.MaxCommandBytes {
		return Ruling{Verdict: tooLarge().verdict(nil)}
	}
	x := j.newExamination(call)
	x.examine()
	return x.ruling()
}
