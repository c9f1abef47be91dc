package model

import (
	"os"
	"strings"
)

// RuleReading is the rule that is recorded for an allowed call that changes nothing.
const RuleReading = "only reads"

// Outcome is one word for what the enforcer did with the call.
func (a Activity) Outcome() string {
	switch {
	case a.Effect == Allow && a.Item != "":
		return "approved"
	case a.Effect == Allow:
		return "allowed"
	case a.Effect == Ask:
		return "asked"
	case a.IsHeld():
		return "held"
	case a.IsProposed():
		return "proposed"
	}
	return "denied"
}

// IsHeld reports whether the call was stopped by a hold, and not for what it does.
func (a Activity) IsHeld() bool { return a.Layer == LayerHabit && a.Rule == "hold" }

// IsProposed reports whether the call was an edit that was filed as a proposal.
func (a Activity) IsProposed() bool { return a.Rule == "editable file" && a.Item != "" }

// Why names the item that the call became, or else the rule that stopped it. It is empty if it simply passed.
func (a Activity) Why() string {
	if a.Item != "" || a.Effect == Allow {
		return a.Item
	}
	return a.Rule
}

// Line is the call made short for a list, with its paths named from the folder that it was made in or from home.
func (a Activity) Line() string {
	text := a.Text
	var short []string
	shorten := func(folder, name string) {
		for _, before := range []string{" ", `"`, "'"} {
			if len(folder) > 1 {
				short = append(short, before+folder+"/", before+name)
			}
		}
	}
	if a.Kind != ToolShell {
		shorten(a.Cwd, "")
	} else if text = strings.TrimPrefix(text, "cd "+a.Cwd+" && "); !strings.Contains(text, "cd ") {
		shorten(a.Cwd, "./")
	}
	home, _ := os.UserHomeDir()
	shorten(home, "~/")
	return strings.NewReplacer(short...).Replace(text)
}
