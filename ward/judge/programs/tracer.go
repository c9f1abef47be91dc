package programs

import (
	"slices"

	"familiar/ward/judge/shell"
)

// Host is what the programs need to know of the machine, beyond the shell's Env.
type Host struct {
	// Programs are the absolute paths of our own executables, and PID is the enforcer's process.
	Programs []string
	PID      int
	// Landmarks are the files that matter. A search such as find's is tried on these, and not on the disk.
	Landmarks []string
	Places    Places
	// Terminals are those that the agent started in earlier calls.
	Terminals Terminals
}

// Places says which folders are worth a closer look, so that a copy or an archive that lands
// elsewhere is not listed.
type Places interface {
	// MayHoldGuarded reports whether a guarded file could be under the folder.
	MayHoldGuarded(dir string) bool
	// HoldsWiring reports whether a file that connects a harness to us is under it.
	HoldsWiring(dir string) bool
	// AmongGuarded reports whether it is the workspace, or a folder in it that holds guarded files.
	AmongGuarded(dir string) bool
	// SomeLogs returns daily logs that are under it, enough to stand for all.
	SomeLogs(dir string) []string
	// IsTemporary reports whether it is among the system's temporary files.
	IsTemporary(abs string) bool
}

// Tracer is the shell's Runner for one call. It keeps the commands that it was given, and hands
// each to the function that knows its program.
type Tracer struct {
	host    *Host
	effects Effects

	shell  *shell.Shell
	env    *shell.Env
	budget *shell.Budget
	state  *shell.State
	disk   *shell.Disk

	commands  []*Command
	terminals Terminals
	// trashes is set if the call uses a trash program.
	trashes bool
}

// NewTracer returns a tracer, with a shell that starts in dir. Size is the length of the command.
func NewTracer(env *shell.Env, host *Host, dir string, size int, effects Effects) *Tracer {
	t := &Tracer{host: host, effects: effects, env: env}
	t.shell = shell.New(env, dir, size, t, effects)
	t.budget = &t.shell.Budget
	t.state = &t.shell.State
	t.disk = &t.shell.Disk
	return t
}

// Shell returns the shell that feeds the tracer.
func (t *Tracer) Shell() *shell.Shell { return t.shell }

// AssumeEmpty makes the tracer take all that may be empty to be so. First has followed the same call.
func (t *Tracer) AssumeEmpty(first *Tracer) {
	t.state.AssumesEmpty = true
	t.trashes = first.trashes
}

// Commands lists the commands so far. One that launches another comes before it.
func (t *Tracer) Commands() []*Command { return t.commands }

// CommandLine follows the whole text of a shell call.
func (t *Tracer) CommandLine(text string) {
	t.shell.CommandLine(text)
	acknowledges := slices.ContainsFunc(t.commands, func(c *Command) bool { return c.acknowledges })
	if acknowledges && !t.IsLoneAcknowledgment() {
		t.effects.Work()
	}
}

// IsLoneAcknowledgment reports whether the call is `familiar ack` or `familiar await` and nothing else.
func (t *Tracer) IsLoneAcknowledgment() bool {
	last := len(t.commands) - 1
	return last >= 0 && t.commands[last].acknowledges && !t.shell.HasSubstituted() &&
		!slices.ContainsFunc(t.commands[:last], func(c *Command) bool { return !c.Wraps })
}

// Run follows one program.
func (t *Tracer) Run(in shell.Invocation) {
	c := newCommand(in)
	// The flags are searched again for each operand.
	if !t.budget.Spend(len(c.Flags) * len(c.Operands) / 4) {
		return
	}
	t.keep(c)
	dispatch(t, c)
	if !c.Wraps {
		c.Stdout.Add(&c.Invocation)
	}
	trusted := c.IsInstalled() || slices.Contains(t.host.Programs, c.Typed)
	if !trusted || !c.Wraps && !c.ReadsOnly {
		t.effects.Work()
	}
}

// Declare keeps a command such as export, so that patterns see it.
func (t *Tracer) Declare(keyword shell.Invocation, names []string) {
	c := newCommand(keyword)
	c.ReadsOnly = true
	for _, name := range names {
		c.Operands = append(c.Operands, name+"="+shell.Unknown)
	}
	t.keep(c)
	if len(c.Operands) == 0 {
		c.Stdout.Add(&c.Invocation)
	}
}

func (t *Tracer) keep(c *Command) {
	c.Index = len(t.commands)
	t.commands = append(t.commands, c)
}

// Output is what a command prints, as far as that can be known.
func (t *Tracer) Output(in *shell.Invocation) string { return printed(t, t.commands[in.Index]) }

// Feeders returns the commands whose output reaches c.
func (t *Tracer) Feeders(c *Command) []*Command {
	var feeders []*Command
	for _, in := range c.Feeders() {
		feeders = append(feeders, t.commands[in.Index])
	}
	return feeders
}

// Describe takes argv apart as a command, and does not follow it.
func (t *Tracer) Describe(argv []string) *Command {
	return newCommand(t.shell.Invocation(argv, nil))
}
