package notes

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"familiar/model"
)

// OpenClaw's default caps, in UTF-16 units: for all the files that it loads, and for USER.md.
const (
	defaultTotal = 60_000
	userLimit    = 4_000
)

type openClawAgent struct {
	ID        string `json:"id"`
	Workspace string `json:"workspace"`
	FileCap   int    `json:"bootstrapMaxChars"`
	TotalCap  int    `json:"bootstrapTotalMaxChars"`
}

// OpenClawLimit returns how much of MEMORY.md OpenClaw loads, and why in
// words, if its configuration has an agent that lives in this workspace.
func OpenClawLimit(workspace string) (limit int, source string, ok bool) {
	agent, ok := openClawAgentIn(workspace)
	if !ok {
		return 0, "", false
	}
	limit = model.DefaultAllowance().Limit
	source = "OpenClaw's default"
	if agent.FileCap > 0 {
		limit = agent.FileCap
		source = "OpenClaw's bootstrapMaxChars"
	}
	// MEMORY.md loads last, so it gets what the others leave of the total.
	left := cmp.Or(max(agent.TotalCap, 0), defaultTotal)
	loadedFirst := []string{model.AgentsFile, model.SoulFile, model.IdentityFile, model.UserFile, "BOOTSTRAP.md"}
	for _, file := range loadedFirst {
		content, _ := model.ReadFile(filepath.Join(workspace, file), model.MaxDocumentBytes)
		units := min(loadedUnits(model.Text(content)), limit)
		if file == model.UserFile {
			units = min(units, userLimit)
		}
		left -= units
	}
	if left < limit {
		return max(left, 1), "what OpenClaw's bootstrapTotalMaxChars leaves after the other files", true
	}
	return limit, source, true
}

func openClawAgentIn(workspace string) (openClawAgent, bool) {
	var config struct {
		Agents struct {
			Defaults openClawAgent
			Entries  map[string]openClawAgent
			List     []openClawAgent
		}
	}
	home := model.OpenClawHome()
	content, err := model.ReadFile(filepath.Join(home, "openclaw.json"), model.MaxConfigBytes)
	if err != nil {
		return openClawAgent{}, false
	}
	plain, err := hujson.Standardize(quoteJSON5(model.Text(content)))
	if err != nil || json.Unmarshal(plain, &config) != nil {
		return openClawAgent{}, false
	}
	defaults := config.Agents.Defaults
	agents := config.Agents.List
	defaults.Workspace = cmp.Or(defaults.Workspace,
		os.Getenv("OPENCLAW_WORKSPACE_DIR"), filepath.Join(home, "workspace"))
	for id, agent := range config.Agents.Entries {
		agent.ID = id
		agents = append(agents, agent)
	}
	for _, agent := range append(agents, defaults) {
		folder := filepath.Join(home, "workspace-"+agent.ID)
		if agent.ID == "main" {
			folder = defaults.Workspace
		}
		if sameFolder(cmp.Or(agent.Workspace, folder), workspace) {
			agent.FileCap = cmp.Or(agent.FileCap, defaults.FileCap)
			agent.TotalCap = cmp.Or(agent.TotalCap, defaults.TotalCap)
			return agent, true
		}
	}
	return openClawAgent{}, false
}

func sameFolder(configured, workspace string) bool {
	if rest, ok := strings.CutPrefix(configured, "~/"); ok {
		home, _ := os.UserHomeDir()
		configured = filepath.Join(home, rest)
	}
	a, errA := os.Stat(configured)
	b, errB := os.Stat(workspace)
	return errA == nil && errB == nil && os.SameFile(a, b)
}

// quoteJSON5 puts double quotes on bare keys and single-quoted strings, which
// OpenClaw's configuration allows and hujson does not.
func quoteJSON5(config string) []byte {
	token := regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\w$]+\s*:`)
	return []byte(token.ReplaceAllStringFunc(config, func(t string) string {
		switch t[0] {
		case '/', '"':
			return t
		case '\'':
			return strconv.Quote(t[1 : len(t)-1])
		}
		return strconv.Quote(strings.TrimSpace(t[:len(t)-1])) + ":"
	}) + "\n")
}
