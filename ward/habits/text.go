package habits

import (
	"cmp"
	"fmt"
	"strings"

	"familiar/model"
	"familiar/model/words"
)

// HoldText is what a held agent is told: everything that it needs to lift the hold.
func (c *Config) HoldText(s *Session, holdID, socket string) string {
	needed := max(c.RequiredAcks-len(s.Acknowledged), 1)
	return fmt.Sprintf("Habit hold %s: weigh your habits against this work, acknowledge %d in one call, and retry. "+
		"Each reason must be new, and name a file or what you did (\"I fixed…\"). Eligible habits: %s\n"+
		"Use the familiar MCP tool `acknowledge` (hold, statements), or run by itself:\n"+
		"familiar ack --socket %s --hold %s%s",
		holdID, needed, c.choice(s, needed), words.Shell(socket), words.Shell(holdID),
		strings.Repeat(" '"+StatementFormat+"'", needed))
}

// choice lists the habits from which a session can take the ones it needs. Where too few are
// eligible, each one taken ends the rest of another, and so they have an order.
func (c *Config) choice(s *Session, needed int) string {
	if eligible := c.Eligible(s); len(eligible) >= needed || len(eligible) == 0 {
		return someOf(eligible)
	}
	s = s.Clone()
	var order []string
	for range needed {
		next := c.Eligible(s)[0]
		c.accept(s, next)
		order = append(order, next)
	}
	return strings.Join(order, ", then ")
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
		lines = append(lines, fmt.Sprintf("\nOne in %d of your tool calls (reads aside) is held "+
			"until you acknowledge %d of these in one call, each "+
			"as %q, with the familiar MCP tool `acknowledge` or `familiar ack`.",
			c.HoldEvery, c.RequiredAcks, StatementFormat))
	}
	return strings.Join(lines, "\n"), c.constitutionBrief()
}

func (c *Config) constitutionBrief() string {
	var constraints, forbidden, lines []string
	for _, rule := range c.Rules {
		if rule.Layer == model.LayerConstitution && rule.Check == model.CheckProse {
			constraints = append(constraints, rule.Pattern)
		} else if rule.Layer == model.LayerConstitution {
			forbidden = append(forbidden, words.OneLine(rule.Pattern))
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
