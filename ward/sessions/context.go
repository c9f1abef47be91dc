package sessions

import (
	"fmt"
	"strings"
	"time"

	"familiar/memory/notes"
	"familiar/model"
	"familiar/model/openclaw"
	"familiar/model/redact"
	"familiar/ward/harness"
	"familiar/ward/inbox"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// Briefer tells a session who it is, from the committed files.
type Briefer struct {
	Store    *store.Store
	Recorder *Recorder
}

// part is one piece of what a session is told. source is where to read what is cut from it.
type part struct {
	title, text, source string
}

// Context returns what a session is told when it starts.
func (b Briefer) Context(from Caller, p wire.ContextParams) (wire.ContextReply, error) {
	view := b.Store.View()
	harness, known := harness.Named(p.Harness)
	if !known {
		return wire.ContextReply{}, fmt.Errorf("unknown harness %q", store.Excerpt(p.Harness, store.MaxLabel))
	}
	parts, err := contextParts(view, harness)
	if err != nil {
		return wire.ContextReply{}, err
	}
	if p.Shared {
		parts = parts[:len(parts)-1]
	}
	text := fit(view.Secrets.Current(), parts, harness.ContextCap)
	b.Recorder.CalledIn(from, harness.Name)
	return wire.ContextReply{Text: text}, b.Store.UpdateRecords(func(t *store.Tx) error {
		store.LastInjection.Set(&t.Batch, wire.Injection{Harness: harness.Name, At: t.Now, Text: text})
		t.Announce(wire.Update{Overview: true, Ledger: true, Memory: true})
		return nil
	})
}

// contextParts lists the committed context by priority. MEMORY.md is last, even when empty.
func contextParts(view store.View, harness harness.Harness) ([]part, error) {
	p := view.Policy
	habitsText, constitution := p.Habits().Brief()
	decisions, err := recentDecisions(view)
	if err != nil {
		return nil, err
	}
	var agent openclaw.Agent
	if harness.LoadsMarkdown {
		agent, _ = openclaw.Load().AgentIn(view.Paths.Workspace)
	}
	file := func(path string, text string) part {
		if harness.LoadsMarkdown && agent.Skips(path) == "" {
			text = ""
		}
		return part{path, text, view.Disk.Abs(p.Path(path))}
	}
	remembered, err := view.Ledger.Exact(p.Committed[p.MemoryFile])
	return []part{
		{"Habits", habitsText, "the familiar MCP tool `habits`"},
		{"Constitution", constitution, view.Disk.Abs(p.Path(model.ConstitutionFile))},
		file(model.SoulFile, p.Text(model.SoulFile)),
		file(model.IdentityFile, p.Text(model.IdentityFile)),
		{"Your workspace", houseRules(view), ""},
		{"Recent decisions", decisions, "the familiar MCP tool `status`"},
		file(model.UserFile, p.Text(model.UserFile)),
		file(p.MemoryFile, model.Text(remembered)),
	}, err
}

func houseRules(view store.View) string {
	p := view.Policy
	remember := `Start a line with "remember:" to offer it to your person for ` + p.MemoryFile + "."
	if p.HasWard() {
		remember += " Only they write that file."
	}
	return fmt.Sprintf("Append today's notes to %s. %s\n"+
		"Only your person changes SOUL.md, IDENTITY.md, USER.md, ward.toml and .agent/. "+
		"An edit of TOOLS.md, a skill or another editable file becomes a proposal that they decide.\n"+
		"The MCP server `familiar` has the tools propose, status, acknowledge, habits, identity and memory_search.",
		view.Disk.Abs(model.LogsDir+"/"+view.Now.Local().Format(time.DateOnly)+".md"), remember)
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

// fit joins parts within a limit in UTF-16 units. Later parts give way to earlier ones, and each cut leaves a pointer.
func fit(masker redact.Masker, parts []part, limit int) string {
	var present []part
	for _, p := range parts {
		if p.text = strings.TrimSpace(p.text); p.text != "" {
			present = append(present, p)
			limit -= notes.Units(p.heading()) + min(notes.Units(p.text), notes.Units(p.pointer()))
		}
	}
	var all strings.Builder
	for _, p := range present {
		// Room for the pointer was set aside, and is free again if the part fits.
		limit += min(notes.Units(p.text), notes.Units(p.pointer()))
		text := masker.Mask(p.text[:min(len(p.text), 4*max(limit, 0)+store.LongestSecret)])
		if notes.Units(text) > limit {
			text = leadingLines(text, limit-notes.Units(p.pointer())) + p.pointer()
		}
		limit -= notes.Units(text)
		all.WriteString(p.heading() + text)
	}
	return strings.TrimSpace(all.String())
}

func (p part) heading() string { return "\n\n=== " + p.title + " ===\n" }

func (p part) pointer() string {
	if p.source == "" {
		return p.text // short, and no use in part
	}
	return "[Cut to fit. The rest is in " + p.source + "]"
}

func leadingLines(text string, units int) string {
	end := 0
	for line := range strings.Lines(text) {
		if units -= notes.Units(line); units < 0 {
			break
		}
		end += len(line)
	}
	return text[:end]
}

// Injected returns what the last session was told.
func (b Briefer) Injected() (wire.Injection, error) {
	return store.Get(b.Store.View(), store.LastInjection)
}

// Identity returns the committed identity files, masked.
func (b Briefer) Identity() (wire.IdentityReply, error) {
	p := b.Store.Policy()
	masked := func(path string) string { return redact.Mask(p.Text(path)) }
	return wire.IdentityReply{
		Identity: p.Identity, Soul: masked(model.SoulFile),
		IdentityDoc: masked(model.IdentityFile), User: masked(model.UserFile),
	}, nil
}
