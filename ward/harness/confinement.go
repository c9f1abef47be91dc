package harness

// Confinement is what a harness needs in order to run under `familiar run`.
type Confinement struct {
	Homes []Home
	// ProjectFiles configure it from the top of a project, as its HookFiles do, and stay read-only.
	ProjectFiles []string
	// Creates has the files that it insists on making where it may not, with their content. They
	// are relative to the starting folder, and are made for it if their own folder exists.
	Creates map[string]string
	// MountPoints are folders that its own sandbox needs in the starting folder.
	MountPoints []string
	// RootWarning says what it cannot do when it is confined as root.
	RootWarning string
}

// Confinement returns what the harness needs inside the sandbox.
func (h Harness) Confinement() Confinement { return h.definition.confinement() }

// Home is a folder in which a harness keeps both configuration and state.
//
// Harnesses create locks and databases at the top of it, so it cannot be read-only. Nor can it
// be writable, or a configuration file could be created there, and would lose its mount at the
// person's next save. So a private folder takes its place, and the lists say what of the real one
// appears in it. A name that ends in / is a folder. Any other name is private to confined runs.
type Home struct {
	// Folder is relative to the person's home, unless the environment variable Variable names another.
	Folder, Variable string
	// SetsVariable means that Variable is set inside, even if it is not outside.
	SetsVariable bool
	// OnlyState means that the folder has no configuration, so the real one is writable.
	OnlyState bool

	// Config is read-only, and cannot be created where it is missing.
	Config []string
	// State is the real thing, writable.
	State []string
	// Copied is state that the harness replaces by rename, which a mount would refuse.
	Copied []string
}
