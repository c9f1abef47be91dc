package doctor

import (
	"os"
	"path/filepath"
	"slices"

	"familiar/model"
	"familiar/model/openclaw"
)

// checkOpenClaw names the files that OpenClaw does not load, and says whether the agent gets them anyway.
func (c *checkup) checkOpenClaw() {
	const check = "openclaw"
	config := openclaw.Load()
	connected := slices.Contains(c.now.Connected, check)
	agent, livesHere := config.AgentIn(c.paths.Workspace)
	switch {
	case config.Err != nil && (connected || livesHere):
		c.addError(check, healthWarning, config.Err, "")
	case connected && !livesHere:
		c.add(check, healthWarning,
			"none of its agents lives here, so none is judged and none loads this workspace's files",
			"name this folder as an agent's `workspace` in "+config.File)
	}
	if !livesHere {
		return
	}
	if _, err := os.Stat(filepath.Join(c.paths.Workspace, model.WardFile)); err == nil && config.Dreams {
		c.add(check, healthWarning, "its nightly dreaming writes MEMORY.md unasked, which will show as drift",
			"run "+c.command("connect openclaw")+", which turns that off")
	}
	loaded := []string{model.AgentsFile, model.SoulFile, model.IdentityFile, model.UserFile, c.now.MemoryFile}
	for _, file := range loaded {
		reason := agent.Skips(file)
		message := "OpenClaw does not load " + file + ", since " + reason
		switch {
		case reason == "":
		case file == model.AgentsFile:
			c.add(check, healthWarning, message, "put its text in a plain file that OpenClaw loads")
		case connected:
			c.add(check, healthOK, message+"; familiar's context delivers as much of it as fits", "")
		default:
			c.add(check, healthWarning, message, "run "+c.command("connect openclaw")+", whose context delivers it")
		}
	}
}
