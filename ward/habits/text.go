package habits

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"familiar/model"
)

// HoldText is what a held agent is told: everything that it needs to lift the hold.
func (c *Config) HoldText(s *Session, holdID, socket string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Habit hold %s: %d of %d habits acknowledged. Stop and weigh your habits against the work at hand. "+
		"Acknowledge %d more, one call each, then retry. Retrying alone does not lift the hold; reads still work.\n",
		holdID, len(s.Acknowledged), c.RequiredAcks, max(c.RequiredAcks-len(s.Acknowledged), 1))
	fmt.Fprintf(&text, "Format: %s\nEach reason must be new in this session and %s.\n", StatementFormat, attributionHelp)
	fmt.Fprintf(&text, "Eligible habits: %s\n", someOf(c.Eligible(s)))
	fmt.Fprintf(&text, "Call the familiar MCP tool `acknowledge` with hold %q and your statement, "+
		"or run this by itself (in single quotes if the statement has a backtick or $):\n", holdID)
	fmt.Fprintf(&text, "familiar ack --socket %s --hold %s %q", ShellWord(socket), ShellWord(holdID), StatementFormat)
	return text.String()
}

// ShellWord quotes a word of a command that the agent is told to run.
func ShellWord(text string) string {
	// Only a NUL cannot be quoted, and no path holds one.
	word, _ := syntax.Quote(text, syntax.LangBash)
	return word
}

// Brief returns the habits and the constitution as short Markdown lists for the
// agent's context. Each is empty when there is nothing to say.
func (c *Config) Brief() (habits, constitution string) {
	var lines []string
	for _, habit := range c.Habits {
		name := habit.Name
		if habit.Level == levelHard {
			name += " (hard)"
		}
		lines = append(lines, strings.TrimSuffix("- "+name+": "+cmp.Or(habit.Prompt, habit.Assert), ": "))
	}
	if c.HoldEvery > 0 {
		lines = append(lines, fmt.Sprintf("\nOne in %d of your tool calls (reads aside) is held until you acknowledge %d of these, "+
			"as %q, with the familiar MCP tool `acknowledge` or `familiar ack`.", c.HoldEvery, c.RequiredAcks, StatementFormat))
	}
	return strings.Join(lines, "\n"), c.constitutionBrief()
}

func (c *Config) constitutionBrief() string {
	var constraints, forbidden, lines []string
	for _, rule := range c.Rules {
		if rule.Layer == model.LayerConstitution && rule.Check == model.CheckProse {
			constraints = append(constraints, rule.Pattern)
		} else if rule.Layer == model.LayerConstitution {
			forbidden = append(forbidden, oneLine(rule.Pattern))
		}
	}
	list := func(title string, entries ...string) {
		if len(entries) > 0 && entries[0] != "" {
			lines = append(lines, title+":\n- "+strings.Join(entries, "\n- "))
		}
	}
	list("Hard constraints that only you can keep (not machine-checked)", constraints...)
	list("Hard constraints on commands", forbidden...)
	list("Purpose", c.character.purpose)
	list("Core values", c.character.values...)
	list("Standards", c.character.standards...)
	list("Aspiration", c.character.aspiration)
	return strings.Join(lines, "\n")
}

// ManifestEntry is one habit in the kit's reply to an allowed call.
type ManifestEntry struct {
	Habit  string `json:"habit"`
	Prompt string `json:"prompt"`
}

// Manifest returns the kit's `manifest`, the habits that have a prompt, and its
// `self_verify_defects`, the habits that lack a standard, evidence or logic.
func (c *Config) Manifest() (manifest []ManifestEntry, defects []string) {
	for _, habit := range c.Habits {
		if habit.Prompt != "" {
			manifest = append(manifest, ManifestEntry{habit.Name, habit.Prompt})
		}
		if habit.Assert == "" || len(habit.Evidence) == 0 || habit.Logic == "" {
			defects = append(defects, habit.Name)
		}
	}
	return manifest, defects
}

// PickPrompts returns the next two or three prompts for the kit's pick_prompt.
// Each session goes through all of them in an order of its own.
func (c *Config) PickPrompts(s *Session, sessionID string) []string {
	manifest, _ := c.Manifest()
	seed := fnv.New64a()
	_, _ = seed.Write([]byte(sessionID))
	order := rand.New(rand.NewPCG(seed.Sum64(), 0)).Perm(len(manifest))
	count := 2
	if s.Picks%5 == 2 {
		count = 3
	}
	prompts := []string{}
	for i := range min(count, len(manifest)) {
		prompts = append(prompts, manifest[order[(s.Picks+i)%len(order)]].Prompt)
	}
	s.Picks += count
	return prompts
}
