package briefing

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"familiar/model"
	"familiar/model/openclaw"
	"familiar/ward/harness"
	"familiar/ward/inbox"
	"familiar/ward/store"
)

const toolsFile = "TOOLS.md"

// TOOLS.md and the skills are sure of one in this many units of the context. The logs take no more than theirs.
const (
	toolsShare  = 5
	skillsShare = 8
	logsShare   = 10
)

// Audience is who a context is for.
type Audience struct {
	harness.Harness
	// A Subagent is told who it is and how it works. A Shared session is told nothing of memory, logs or decisions.
	Subagent, Shared bool
	// Apart means that memory comes in a second answer, with a limit of its own.
	Apart bool
}

// Compose returns the context, within the harness's limit. Memory is in rest, unless it comes apart.
func Compose(view store.View, to Audience) (rest, memory Text, err error) {
	parts, err := contextParts(view, to)
	if err != nil {
		return nil, nil, err
	}
	rest, memory = fitAnswers(view.Secrets.Current(), parts, to.ContextCap, to.Apart)
	return rest, memory, nil
}

// RoomForMemory returns the length up to which memory arrives whole, for an audience that is given it.
func RoomForMemory(view store.View, to Audience) (int, error) {
	parts, err := contextParts(view, to)
	if err != nil {
		return 0, err
	}
	return roomIn(parts, to.ContextCap, to.Apart), nil
}

// contextParts lists the context by priority. All but the log lines is as the person last accepted it.
func contextParts(view store.View, to Audience) ([]part, error) {
	p := view.Policy
	var agent openclaw.Agent
	if to.LoadsMarkdown {
		agent, _ = openclaw.Load().AgentIn(view.Paths.Workspace)
	}
	var faults []error
	checked := func(text string, err error) string {
		faults = append(faults, err)
		return text
	}
	// OpenClaw gives a subagent none of these files.
	file := func(name string, share int) part {
		path := p.Path(name)
		content := part{title: name, source: view.Disk.Abs(path), share: share}
		if !to.LoadsMarkdown || to.Subagent || agent.Skips(name) != "" {
			content.text = checked(committedText(view, path))
		}
		return content
	}
	habits, constitution := p.Habits().Brief()
	private := !to.Subagent && !to.Shared
	parts := []part{
		{title: "Habits", text: habits, source: "the familiar MCP tool `habits`"},
		{title: "Constitution", text: constitution, source: view.Disk.Abs(p.Path(model.ConstitutionFile))},
		file(model.SoulFile, 0),
		file(model.IdentityFile, 0),
		{title: "Your workspace", text: houseRules(view, to)},
	}
	if private {
		parts = append(parts, part{
			title: "Recent decisions", text: checked(recentDecisions(view)), source: "the familiar MCP tool `status`",
		})
	}
	if !to.Subagent {
		parts = append(parts, file(model.UserFile, 0))
	}
	parts = append(parts, file(toolsFile, to.ContextCap/toolsShare))
	// OpenClaw finds the skills and the latest logs itself.
	if !to.LoadsMarkdown {
		parts = append(parts, part{
			title: "Skills", text: checked(skillList(view, to.ContextCap)),
			source: view.Disk.Abs(skillsDir), share: to.ContextCap / skillsShare,
		})
	}
	if private {
		memory := file(p.MemoryFile, 0)
		memory.isMemory = true
		parts = append(parts, memory)
	}
	if private && !to.LoadsMarkdown {
		parts = append(parts, part{
			title: logsTitle, text: checked(latestLines(view, to.ContextCap/logsShare)),
			source: view.Disk.Abs(model.LogsDir),
		})
	}
	return parts, errors.Join(faults...)
}

func committedText(view store.View, path string) (string, error) {
	content, err := view.Ledger.Exact(view.Policy.Committed[path])
	return model.Text(content), err
}

func houseRules(view store.View, to Audience) string {
	p := view.Policy
	rules := "When you learn a decision, a preference or a lesson that should outlast this session, note it at once " +
		"with the familiar MCP tool `remember`, or `familiar remember TEXT`. Either works from any folder. " +
		"It goes to today's log, " + view.Disk.Abs(model.LogsDir+"/"+view.Now.Local().Format(time.DateOnly)+".md") +
		", and is offered to your person for " + p.MemoryFile + "."
	if p.HasWard() {
		rules += " Only they write that file."
	}
	rules += "\nOnly your person changes SOUL.md, IDENTITY.md, USER.md, ward.toml and .agent/. " +
		"An edit of TOOLS.md, a skill or another editable file becomes a proposal that they decide.\n" +
		"The other familiar MCP tools are memory_search, propose, status, acknowledge, habits and identity."
	if agents := p.Path(model.AgentsFile); p.Committed[agents] != "" && !to.LoadsMarkdown {
		rules += "\nYour standing instructions are in " + view.Disk.Abs(agents) + "."
	}
	return rules
}

func recentDecisions(view store.View) (string, error) {
	decided, err := view.Ledger.Decided(inbox.RecentDecisions)
	var text strings.Builder
	for _, item := range decided {
		if view.Now.Sub(item.Updated) < 14*24*time.Hour {
			item.Note = store.FirstLine(item.Note, store.MaxListedCall)
			fmt.Fprintf(&text, "- %q: %s\n", item.Title, inbox.OutcomeOf(item, view.Now).Message)
		}
	}
	return text.String(), err
}
