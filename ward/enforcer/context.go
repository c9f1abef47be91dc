package enforcer

import (
	"fmt"
	"strings"
	"time"

	"familiar/memory/notes"
	"familiar/memory/recall"
	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/harness"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

const lastInjection ledger.Setting[wire.Injection] = "injection"

// part is one piece of what a session is told. source is where to read what is cut from it.
type part struct {
	title, text, source string
}

func (e *enforcer) sessionContext(from peer, p wire.ContextParams) (wire.ContextReply, error) {
	harness, known := harness.Named(p.Harness)
	if !known {
		return wire.ContextReply{}, fmt.Errorf("unknown harness %q", excerpt(p.Harness, maxLabel))
	}
	parts, err := e.contextParts(harness)
	if err != nil {
		return wire.ContextReply{}, err
	}
	text := fit(e.secrets.Current(), parts, harness.ContextCap)
	e.calledIn(from, harness.Name)
	return wire.ContextReply{Text: text}, e.update(func(t *txn) error {
		lastInjection.Set(&t.Batch, wire.Injection{Harness: harness.Name, At: t.now, Text: text})
		t.announce(wire.Update{Overview: true, Ledger: true, Memory: true})
		return nil
	})
}

// contextParts lists the committed context by priority. MEMORY.md is last, even when empty.
func (e *enforcer) contextParts(harness harness.Harness) ([]part, error) {
	p := e.policy.Load()
	habitsText, constitution := p.habits().Brief()
	decisions, err := e.recentDecisions()
	if err != nil {
		return nil, err
	}
	file := func(path string, text string) part {
		if harness.LoadsMarkdown {
			text = ""
		}
		return part{path, text, e.abs(p.path(path))}
	}
	remembered, err := e.ledger.Exact(p.committed[p.memoryFile])
	return []part{
		{"Habits", habitsText, "the familiar MCP tool `habits`"},
		{"Constitution", constitution, e.abs(p.path(model.ConstitutionFile))},
		file(model.SoulFile, p.text(model.SoulFile)),
		file(model.IdentityFile, p.text(model.IdentityFile)),
		{"Your workspace", e.houseRules(p), ""},
		{"Recent decisions", decisions, "the familiar MCP tool `status`"},
		file(model.UserFile, p.text(model.UserFile)),
		file(p.memoryFile, model.Text(remembered)),
	}, err
}

func (e *enforcer) houseRules(p *policy) string {
	remember := `Start a line with "remember:" to offer it to your person for ` + p.memoryFile + "."
	if p.hasWard() {
		remember += " Only they write that file."
	}
	return fmt.Sprintf("Append today's notes to %s. %s\n"+
		"Only your person changes SOUL.md, IDENTITY.md, USER.md, ward.toml and .agent/. "+
		"An edit of TOOLS.md, a skill or another editable file becomes a proposal that they decide.\n"+
		"The MCP server `familiar` has the tools propose, status, acknowledge, habits, identity and memory_search.",
		e.abs(model.LogsDir+"/"+e.now().Local().Format(time.DateOnly)+".md"), remember)
}

func (e *enforcer) recentDecisions() (string, error) {
	decided, err := e.ledger.Decided(recentDecisions)
	var text strings.Builder
	for _, item := range decided {
		if e.now().Sub(item.Updated) < 14*day {
			item.Note = firstLine(item.Note, maxListedCall)
			fmt.Fprintf(&text, "- %q: %s\n", item.Title, e.outcomeOf(item).Message)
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
		text := masker.Mask(p.text[:min(len(p.text), 4*max(limit, 0)+longestSecret)])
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

func (e *enforcer) injected(peer, wire.None) (wire.Injection, error) {
	return lastInjection.Get(e.ledger)
}

func (e *enforcer) identity(peer, wire.None) (wire.IdentityReply, error) {
	p := e.policy.Load()
	masked := func(path string) string { return redact.Mask(p.text(path)) }
	return wire.IdentityReply{
		Identity: p.identity, Soul: masked(model.SoulFile), IdentityDoc: masked(model.IdentityFile), User: masked(model.UserFile),
	}, nil
}

func (e *enforcer) recall(_ peer, p wire.RecallParams) ([]wire.Recalled, error) {
	inForce := e.policy.Load()
	doc, err := e.ledger.Exact(inForce.committed[inForce.memoryFile])
	if err != nil {
		return nil, err
	}
	limit := 20
	if p.Limit > 0 {
		limit = min(p.Limit, 200)
	}
	entries, _ := recall.Search(e.Paths.Workspace, inForce.memoryFile, doc, p.Query, limit)
	found := []wire.Recalled{}
	for _, entry := range entries {
		found = append(found, wire.Recalled{
			File: entry.File, Line: entry.Line, Day: entry.Day,
			Heading: excerpt(entry.Heading, maxListedCall), Text: excerpt(entry.Masked(), 4*maxListedCall),
		})
	}
	return found, nil
}
