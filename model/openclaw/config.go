package openclaw

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"familiar/model"
)

// Config is what familiar needs of OpenClaw's configuration.
type Config struct {
	// State is the state folder, and File the configuration. Neither need exist.
	State, File string
	// Workspace is that of the agent which OpenClaw runs when none is named.
	Workspace string
	Agents    []Agent
	// Variables names the environment variables on which the fields above depend.
	Variables []string
	// ListsPlugins means that only the plugins in plugins.allow are loaded.
	ListsPlugins bool
	// Dreams means that it adds to MEMORY.md by itself each night. DreamingKey is the setting for that.
	Dreams      bool
	DreamingKey string
	// Err says why the configuration cannot be read. The agents are then those of an empty one.
	Err error
}

// Agent is one of OpenClaw's agents.
type Agent struct {
	ID        string `json:"id"`
	Workspace string `json:"workspace"`
	Default   bool   `json:"default"`
	// FileCap and TotalCap are in UTF-16 units, and zero where OpenClaw's default holds.
	FileCap   int    `json:"bootstrapMaxChars"`
	TotalCap  int    `json:"bootstrapTotalMaxChars"`
	Injection string `json:"contextInjection"`
}

type settings struct {
	Env     map[string]any
	Plugins plugins
	Agents  roster
}

type roster struct {
	Ownership string
	Defaults  struct {
		Agent
		SystemAgent struct{ AgentID string }
	}
	Entries map[string]Agent
	// List is the older form of Entries.
	List []Agent
}

// Load finds and reads the configuration, as an OpenClaw started in this process's environment would.
func Load() Config {
	env := readEnvironment()
	c := Config{Variables: []string{HomeVariable, ProfileVariable, StateVariable, ConfigVariable, WorkspaceVariable}}
	c.State, c.File = env.locate()
	read, err := readSettings(c.File)
	if err != nil {
		c.Err = model.Errorf("OpenClaw's configuration cannot be read: %w", err).
			WithHint("mend it; `openclaw config validate` says more")
	}
	c.ListsPlugins = len(read.Plugins.Allow) > 0
	c.Dreams = read.Plugins.dreams()
	c.DreamingKey = "plugins.entries." + read.Plugins.memoryPlugin() + ".config.dreaming.enabled"
	env.addSettings(read.Env)
	c.addAgents(read.Agents, env)
	return c
}

func readSettings(file string) (settings, error) {
	if firstExisting(file) == "" {
		return settings{}, nil
	}
	tree, err := readTree(file, 0)
	if err != nil {
		return settings{}, err
	}
	var read settings
	plain, _ := json.Marshal(tree) // it was decoded from JSON
	if wrong, bad := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(plain, &read)); bad {
		return settings{}, fmt.Errorf("%s has a value of the wrong type at %q", file, wrong.Field)
	}
	return read, nil
}

func (c *Config) addAgents(r roster, env environment) {
	folder := func(setting string) string {
		expanded, names := env.expand(setting)
		c.Variables = append(c.Variables, names...)
		return env.path(expanded)
	}
	root := folder(r.Defaults.Workspace)
	c.Workspace = cmp.Or(root, env.defaultWorkspace())
	c.Agents = r.agents()
	heir := r.heir(c.Agents)
	for i := range c.Agents {
		agent := &c.Agents[i]
		unnamed := filepath.Join(c.State, "workspace-"+agent.ID)
		if agent.ID == heir {
			unnamed = c.Workspace
		} else if root != "" {
			unnamed = filepath.Join(root, agent.ID)
		}
		agent.Workspace = cmp.Or(folder(agent.Workspace), unnamed)
		agent.FileCap = cmp.Or(agent.FileCap, r.Defaults.FileCap)
		agent.TotalCap = cmp.Or(agent.TotalCap, r.Defaults.TotalCap)
		agent.Injection = cmp.Or(agent.Injection, r.Defaults.Injection)
	}
	usual := plainID(cmp.Or(r.Defaults.SystemAgent.AgentID, heir))
	if i := slices.IndexFunc(c.Agents, func(a Agent) bool { return a.ID == usual }); i >= 0 {
		c.Workspace = c.Agents[i].Workspace
	}
}

func (r roster) agents() []Agent {
	agents := slices.Clone(r.List)
	if r.Entries != nil {
		agents = nil
	}
	for _, id := range slices.Sorted(maps.Keys(r.Entries)) {
		agent := r.Entries[id]
		agent.ID = id
		agents = append(agents, agent)
	}
	if len(agents) == 0 {
		agents = []Agent{{}}
	}
	for i := range agents {
		agents[i].ID = plainID(agents[i].ID)
	}
	return agents
}

// heir returns the id of the agent, if any, that gets the default workspace itself.
func (r roster) heir(agents []Agent) string {
	marked := slices.IndexFunc(agents, func(a Agent) bool { return a.Default })
	switch {
	case len(agents) == 1:
		return agents[0].ID
	case r.Ownership == "explicit":
		return ""
	case marked >= 0:
		return agents[marked].ID
	case r.Entries == nil:
		return agents[0].ID
	}
	return ""
}

// plainID returns an agent's id as it is spelled in a folder's name.
func plainID(id string) string {
	words := strings.FieldsFunc(strings.ToLower(id), func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789_-", r)
	})
	return cmp.Or(strings.Join(words, "-"), "main")
}

// AgentIn returns the agent that lives in a workspace. Of several, it is the one that loads least.
func (c Config) AgentIn(workspace string) (Agent, bool) {
	here, _ := os.Stat(workspace)
	living := slices.DeleteFunc(slices.Clone(c.Agents), func(a Agent) bool {
		there, _ := os.Stat(a.Workspace)
		return !os.SameFile(here, there)
	})
	if len(living) == 0 {
		return Agent{Workspace: workspace}, false
	}
	return slices.MinFunc(living, func(a, b Agent) int { return a.Allowance().Limit - b.Allowance().Limit }), true
}
