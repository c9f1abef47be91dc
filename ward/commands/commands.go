// Package commands says which of familiar's commands the agent may run. The judge lets
// these through and refuses every other as the person's, so a new command is closed to
// the agent until it is listed here. A test of cmd/familiar holds the list to the real commands.
package commands

// Access is what a command means for an agent that runs it.
type Access int

const (
	// Person marks a command that only the person may run.
	Person Access = iota
	// Reads marks a command that changes nothing.
	Reads
	// Works marks a command of the agent's that counts as ordinary work.
	Works
	// Acknowledges marks a command that must get past a hold and an allow-list.
	Acknowledges
)

// Command is a command that is open to the agent.
type Command struct {
	// Name is the words after "familiar", such as "memory list".
	Name   string
	Access Access
	// PersonFlags are the long flags that make it write, and so make it the person's.
	PersonFlags []string
}

// Open lists the commands that are open to the agent.
func Open() []Command {
	return []Command{
		{Name: "ack", Access: Acknowledges},
		{Name: "await", Access: Acknowledges},
		{Name: "remember", Access: Acknowledges},

		{Name: "propose", Access: Works},
		{Name: "mcp", Access: Works},
		{Name: "doctor", Access: Works},

		{Name: "status", Access: Reads},
		{Name: "validate", Access: Reads},
		{Name: "explain", Access: Reads},
		{Name: "inbox", Access: Reads},
		{Name: "show", Access: Reads},
		{Name: "audit", Access: Reads},
		{Name: "help", Access: Reads},
		{Name: "completion", Access: Reads},
		{Name: "memory", Access: Reads},
		{Name: "memory digest", Access: Reads, PersonFlags: []string{"from", "finish"}},
		{Name: "memory list", Access: Reads},
		{Name: "memory search", Access: Reads},
		{Name: "memory suggest", Access: Reads},
		{Name: "memory show", Access: Reads},
		{Name: "memory duplicates", Access: Reads},
		{Name: "memory files", Access: Reads},
		{Name: "memory check", Access: Reads},
		{Name: "memory sections", Access: Reads},
		{Name: "memory budget", Access: Reads, PersonFlags: []string{"set"}},
	}
}

// Named finds a command by its name. One that is not listed is the person's.
func Named(name string) Command {
	for _, command := range Open() {
		if command.Name == name {
			return command
		}
	}
	return Command{Name: name, Access: Person}
}

// IsMixed reports whether a command holds both open commands and the person's, so that the next
// word decides. Under any other, all commands have the access of the first word.
func IsMixed(name string) bool { return name == "memory" }
