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
	var text strings.Builder
	fmt.Fprintf(&text, "Habit hold %s: %d of %d habits acknowledged. "+
		"Stop and weigh your habits against the work at hand. "+
		"Acknowledge %d more, one call each, then retry. "+
		"Retrying alone does not lift the hold; reads still work.\n",
		holdID, len(s.Acknowledged), c.RequiredAcks, max(c.RequiredAcks-len(s.Acknowledged), 1))
	fmt.Fprintf(&text, "Format: %s\nEach reason must be new in this session and %s.\n",
		StatementFormat, attributionHelp)
	fmt.Fprintf(&text, "Eligible habits: %s\n", someOf(c.Eligible(s)))
	fmt.Fprintf(&text, "Call the familiar MCP tool `acknowledge` with hold %q and your statement, "+
		"or run this by itself (in single quotes if the statement has a backtick or $):\n", holdID)
	fmt.Fprintf(&text, "familiar ack --socket %s --hold %s %q",
		words.Shell(socket), words.Shell(holdID), StatementFormat)
	return text.String()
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
			"until you acknowledge %d of these, "+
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
