package harness

import (
	"slices"
	"time"

	"familiar/model"
)

// All lists the harnesses that familiar can connect.
func All() []Harness {
	var all []Harness
	for _, d := range definitions() {
		all = append(all, harnessOf(d))
	}
	return all
}

func definitions() []definition {
	return []definition{
		claude{},
		codex{},
		gemini{},
		cursor{},
		openHands{},
		openClaw{},
		opencode{},
	}
}

func harnessOf(d definition) Harness {
	h := d.facts()
	h.definition = d
	return h
}

// definition is what a harness's file provides.
type definition interface {
	facts() Harness
	dialect() Dialect
	wiring(Site) Wiring
	confinement() Confinement
	loads() Loads
}

// Harness is an agent program that can call the hook. Get one from All or Named.
type Harness struct {
	// Name is what the person types; Title is what the program calls itself.
	Name, Title string
	// Program is the command that starts it, and ProgramArgs what it needs to run an agent.
	Program     string
	ProgramArgs []string

	// Timeout is how long it is told to wait for the hook before a tool call. Most harnesses
	// run the call after that, so the hook must give up well before: see Wait.
	Timeout time.Duration
	// FiresTwice means that one call can reach the hook twice with the same id and the same tool.
	FiresTwice bool
	// ReportsBatches means that it is wired for BatchEnd.
	ReportsBatches bool
	// RunsHooksOf names a harness whose hook files this one runs as well as its own.
	// Its payloads are then known by having PayloadKey.
	RunsHooksOf, PayloadKey string

	// ContextCap is how much injected context arrives whole, in UTF-16 units.
	ContextCap int
	// CapsEachHook means that the cap is for each hook's answer, so memory comes through a hook of its own.
	CapsEachHook bool
	// LoadsMarkdown means that it reads SOUL.md, IDENTITY.md, USER.md and MEMORY.md from disk itself,
	// by the rules in package openclaw.
	LoadsMarkdown bool
	// Instructions are the files of a project, other than AGENTS.md, that it feeds to the model.
	Instructions []string

	// HookFiles and UserHookFiles are the exact files that can add or switch off its
	// hooks, relative to a project and to the home folder.
	HookFiles, UserHookFiles []string
	// HookKeys are the settings in HookFiles that decide which hooks run, with dots
	// between nested keys. A file named hooks.json counts whole, and needs none.
	HookKeys []string
	// FindsHooksAbove means that in a subfolder of a git repository it also loads the hook files at the top.
	FindsHooksAbove bool
	// AllowsComments means that it reads a JSON file with comments. Others ignore such a file.
	AllowsComments bool

	// WorkspaceVariable is the environment variable, if any, in which it names the workspace.
	WorkspaceVariable string
	// ProjectVariable is the one, if any, in which it tells a hook the folder where the session started.
	ProjectVariable string

	definition definition
}

// patientTimeout is the Timeout of a harness that lets a hook take as long as it is told to.
const patientTimeout = 10 * time.Minute

// ContextTimeout is how long a harness is told to wait for the hook when there is no call to judge.
const ContextTimeout = 15 * time.Second

// Wait is how long the hook may hold a question open. Zero means that it must answer at once.
func (h Harness) Wait() time.Duration {
	const margin = 30 * time.Second
	return max(h.Timeout-margin, 0)
}

// Named finds a harness by the name that the person types.
func Named(name string) (Harness, bool) {
	for _, d := range definitions() { // not All, which the hook would pay for at each call
		if h := harnessOf(d); h.Name == name {
			return h, true
		}
	}
	return Harness{}, false
}

// Names lists the names that Named knows.
func Names() []string {
	var names []string
	for _, h := range All() {
		names = append(names, h.Name)
	}
	return names
}

// InstructionFiles lists the files of a project that some harness feeds to the model by itself.
func InstructionFiles() []string {
	files := []string{model.AgentsFile}
	for _, h := range All() {
		for _, file := range h.Instructions {
			if !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files
}

// WorkspaceVariables lists the environment variables in which some harness names the workspace.
func WorkspaceVariables() []string {
	var names []string
	for _, h := range All() {
		if h.WorkspaceVariable != "" {
			names = append(names, h.WorkspaceVariable)
		}
	}
	return names
}
