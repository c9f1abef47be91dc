package main

import (
	"fmt"
	"strconv"
	"strings"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/wire"
)

// mostListed is how many of an item's files are listed before the rest are counted.
const mostListed = 40

func (a *app) printItem(item wire.Detail) error {
	if a.json {
		item.Files = orEmpty(item.Files)
		return a.printJSON(struct {
			model.Item
			Listing  []wire.ListedFile `json:"listing"`
			Evidence []model.Evidence  `json:"evidence"`
			Changes  []changeReport    `json:"changes"`
		}{item.Item, orEmpty(item.Listing), orEmpty(item.Evidence), reportChanges(item.Changes)})
	}
	a.describeItem(item)
	if item.State == model.Waiting {
		a.say("")
		a.printTable(nil, a.choices(item.Item))
	}
	return nil
}

// describeItem prints all that a decision rests on.
func (a *app) describeItem(item wire.Detail) {
	files := strings.Join(item.Files, ", ")
	if isBurst(item.Item) {
		files = listing(item.Listing)
	}
	a.sayIn(inkBold, "%s  %s", item.ID, redact.SafeLine(item.Title))
	a.printFields([][]string{
		{string(item.Kind), standing(item.Item)},
		{"tier", string(item.Tier)},
		{"revision", strconv.Itoa(item.Revision)},
		{"from", strings.TrimSpace(item.Harness + " " + item.Session)},
		{"files", files},
		{"why", item.Why},
		{"call", item.Call},
		{"in", item.Cwd},
		{"note", item.Note},
	})
	for _, alert := range item.Alerts {
		a.sayIn(inkYellow, "! %s", redact.SafeLine(alert))
	}
	a.printEvidence(item.Evidence)
	a.printAttempts(item.Hold)
	if len(item.Changes) > 0 {
		a.say("")
		a.printChanges(item.Changes)
	}
	if isBurst(item.Item) && len(item.Changes) < len(item.Listing) {
		a.sayIn(inkFaint, "\nThose are the changes to %d of %d files. `%s show %s --file PATH` has any other, "+
			"and --json lists them all.", len(item.Changes), len(item.Listing), a.again(), item.ID)
	}
}

func isBurst(item model.Item) bool { return item.Kind == model.KindDrift && len(item.Files) > 1 }

func listing(files []wire.ListedFile) string {
	var lines []string
	for _, file := range files[:min(len(files), mostListed)] {
		lines = append(lines, file.Verb+"  "+redact.SafeLine(file.Path))
	}
	if more := len(files) - mostListed; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "\n")
}

func (a *app) printEvidence(evidence []model.Evidence) {
	if len(evidence) > 0 {
		a.say("")
	}
	for _, check := range evidence {
		style := inkYellow
		sign := "·"
		switch check.Result {
		case model.Passed:
			style = inkGreen
			sign = "✓"
		case model.Failed:
			style = inkRed
			sign = "✗"
		}
		line := fmt.Sprintf("gate %d  %s %s", check.Gate, check.Check, check.Result)
		if check.Detail != "" {
			line += ": " + strings.TrimSpace(check.Detail)
		}
		fmt.Fprintln(a.out, a.paint(style, sign), strings.ReplaceAll(a.masker.Safe(line), "\n", "\n          "))
	}
}

func (a *app) printAttempts(hold *model.Hold) {
	if hold == nil {
		return
	}
	fields := [][]string{{"eligible", strings.Join(hold.Eligible, ", ")}}
	for _, attempt := range hold.Attempts {
		verdict := "rejected"
		if attempt.Accepted {
			verdict = "accepted"
		}
		fields = append(fields, []string{verdict, attempt.Statement + "\n" + attempt.Reason})
	}
	a.printFields(fields)
}

// choices lists the commands that decide an item, bound to the revision shown, and what each does.
func (a *app) choices(item model.Item) [][]string {
	approve := fmt.Sprintf("%s approve %s --revision %d", a.again(), item.ID, item.Revision)
	veto := a.again() + " veto " + item.ID
	if item.Revision > 1 {
		veto += " --revision " + strconv.Itoa(item.Revision)
	}
	switch {
	case item.Kind == model.KindBlocked:
		return [][]string{{veto, "dismisses it"}}
	case item.Kind == model.KindHold:
		return [][]string{{a.again() + " approve " + item.ID, "releases it, on the record"}}
	case isBurst(item):
		return [][]string{
			{approve, "keeps them all"}, {veto, "restores them all"},
			{"either, with --file PATH", "decides one file or folder"},
		}
	case item.Kind == model.KindDrift:
		return [][]string{{approve, "keeps the change"}, {veto, "restores the committed version"}}
	case item.Kind == model.KindAction && item.Pattern != "":
		return [][]string{{approve, "lets it through once"}, {approve + " --always", "also allows " + item.Pattern}, {veto, "refuses it"}}
	case item.Kind == model.KindAction:
		return [][]string{{approve, "lets it through once"}, {veto, "refuses it"}}
	case item.Stale:
		return [][]string{{veto, "closes it"}}
	case item.NeedsRun:
		return [][]string{{approve + " --run-checks", "runs its checks, unconfined"}, {veto, "closes it"}}
	case item.Tier == model.TierHumanRequired:
		approve += " --note WHY"
	}
	return [][]string{{approve, "applies it now"}, {veto, "closes it"}}
}
