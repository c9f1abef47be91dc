package decide

import (
	"fmt"
	"strconv"
	"strings"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/wire"
)

// mostListed is how many of an item's files are listed before the rest are counted.
const mostListed = 40

func printItem(env *cli.Env, item wire.Detail) error {
	if env.Out.WantsJSON {
		item.Files = output.OrEmpty(item.Files)
		return env.Out.JSON(struct {
			model.Item
			Listing  []wire.ListedFile `json:"listing"`
			Evidence []model.Evidence  `json:"evidence"`
			Changes  []changeReport    `json:"changes"`
		}{item.Item, output.OrEmpty(item.Listing), output.OrEmpty(item.Evidence), reportChanges(item.Changes)})
	}
	describeItem(env, item)
	if item.State == model.Waiting {
		env.Out.Say("")
		env.Out.Table(nil, decidingCommands(env, item.Item))
	}
	return nil
}

// describeItem prints all that a decision rests on.
func describeItem(env *cli.Env, item wire.Detail) {
	files := strings.Join(item.Files, ", ")
	if item.IsBurst() {
		files = listing(item.Listing)
	}
	env.Out.SayIn(output.Bold, "%s  %s", item.ID, redact.SafeLine(item.Title))
	env.Out.Fields([][]string{
		{string(item.Kind), progress(item.Item)},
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
		env.Out.SayIn(output.Yellow, "! %s", redact.SafeLine(alert))
	}
	printEvidence(env, item.Evidence)
	printAttempts(env, item.Hold)
	if len(item.Changes) > 0 {
		env.Out.Say("")
		env.Out.Changes(item.Changes)
	}
	if item.IsBurst() && len(item.Changes) < len(item.Listing) {
		env.Out.SayIn(output.Faint, "\nThose are the changes to %d of %d files. "+
			"`%s show %s --file PATH` has any other, and --json lists them all.",
			len(item.Changes), len(item.Listing), env.ProgramLine(), item.ID)
	}
}

func listing(files []wire.ListedFile) string {
	var lines []string
	for _, file := range files[:min(len(files), mostListed)] {
		lines = append(lines, fmt.Sprintf("%-7s  %s", file.Verb, redact.SafeLine(file.Path)))
	}
	if more := len(files) - mostListed; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "\n")
}

func printEvidence(env *cli.Env, evidence []model.Evidence) {
	if len(evidence) > 0 {
		env.Out.Say("")
	}
	for _, check := range evidence {
		style := output.Yellow
		sign := "·"
		switch check.Result {
		case model.Passed:
			style = output.Green
			sign = "✓"
		case model.Failed:
			style = output.Red
			sign = "✗"
		}
		line := fmt.Sprintf("gate %d  %s %s", check.Gate, check.Check, check.Result)
		if check.Detail != "" {
			line += ": " + strings.TrimSpace(check.Detail)
		}
		fmt.Fprintln(env.Out, env.Out.Paint(style, sign),
			strings.ReplaceAll(env.Out.Masker.Safe(line), "\n", "\n          "))
	}
}

func printAttempts(env *cli.Env, hold *model.Hold) {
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
	env.Out.Fields(fields)
}

// decidingCommands lists the commands that decide an item, bound to the revision shown, and what each does.
func decidingCommands(env *cli.Env, item model.Item) [][]string {
	approve := fmt.Sprintf("%s approve %s --revision %d", env.ProgramLine(), item.ID, item.Revision)
	veto := env.ProgramLine() + " veto " + item.ID
	if item.Revision > 1 {
		veto += " --revision " + strconv.Itoa(item.Revision)
	}
	switch {
	case item.Kind == model.KindBlocked:
		return [][]string{{veto, "dismisses it"}}
	case item.Kind == model.KindHold:
		return [][]string{{env.ProgramLine() + " approve " + item.ID, "releases it, on the record"}}
	case item.Kind == model.KindLoss:
		return [][]string{
			{veto, "restores what was lost"}, {approve, "lets it go, and erases the copy"},
			{"either, with --file PATH", "decides one file or folder"},
		}
	case item.IsBurst():
		return [][]string{
			{approve, "keeps them all"}, {veto, "restores them all"},
			{"either, with --file PATH", "decides one file or folder"},
		}
	case item.Kind == model.KindDrift:
		return [][]string{{approve, "keeps the change"}, {veto, "restores the committed version"}}
	case item.Kind == model.KindAction:
		return append(approvals(approve, item), []string{veto, "refuses it"})
	case item.Stale:
		return [][]string{{veto, "closes it"}}
	case item.NeedsRun:
		return [][]string{{approve + " --run-checks", "runs its checks, unconfined"}, {veto, "closes it"}}
	case item.Tier == model.TierHumanRequired:
		approve += " --note WHY"
	}
	return [][]string{{approve, "applies it now"}, {veto, "closes it"}}
}

// approvals lists the ways to approve an action.
func approvals(approve string, item model.Item) [][]string {
	rows := [][]string{{approve, "lets it through once"}}
	allows := "also allows " + item.Grantable()
	if item.Session != "" {
		rows = append(rows, []string{approve + " --session", allows + " in its session"})
	}
	if item.Project != "" {
		rows = append(rows, []string{approve + " --project", allows + " in " + item.ProjectName()})
	}
	if item.Pattern != "" {
		rows = append(rows, []string{approve + " --always", allows})
	}
	return rows
}
