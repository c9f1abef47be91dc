package records

import (
	"slices"

	"familiar/model"
	"familiar/tui/core"
	"familiar/tui/ui"
	"familiar/ward/harness"
	"familiar/ward/wire"
)

// HarnessTitle is a harness's name for the person.
func HarnessTitle(a *core.App, name string) string {
	if h, ok := harness.Named(name); ok {
		return h.Title
	}
	if name == "other" {
		return "Other agent"
	}
	return ui.Clip(a.SafeLine(name), 40)
}

// LiveDrift warns of each harness in use that reads the files from disk, whatever is committed.
func LiveDrift(a *core.App) (warnings []string) {
	for _, h := range harness.All() {
		called := slices.ContainsFunc(a.Snapshot.Callers, func(c wire.LastCall) bool { return c.Harness == h.Name })
		if h.LoadsMarkdown && (called || slices.Contains(a.Snapshot.Connected, h.Name)) {
			warnings = append(warnings,
				h.Title+" reads these files from disk, so drift is live there until you restore it.")
		}
	}
	return warnings
}

// ResultMark is a sign for how a check came out, and a space.
func ResultMark(a *core.App, result model.Result) string {
	switch result {
	case model.Passed:
		return a.Good.Render("✓ ")
	case model.Failed:
		return a.Bad.Render("✗ ")
	case model.Missing:
		return a.Warn.Render("? ")
	}
	return a.Faint.Render("· ")
}

// Confinement says whether a call came from inside the sandbox.
func Confinement(a *core.App, c wire.LastCall) string {
	if c.Confined {
		return a.Good.Render("confined")
	}
	return a.Warn.Render("unconfined")
}

// WardState is the state of ward.toml in two words.
func WardState(a *core.App) string {
	switch a.Snapshot.Ward {
	case wire.WardSealed:
		return a.Good.Render("ward sealed")
	case wire.WardDrifted:
		return a.Warn.Render("ward drifted")
	case wire.WardBroken:
		return a.Bad.Render("ward broken")
	}
	return a.Muted.Render("no ward")
}

// ProblemBlocks lists faults, each with its place and its way out.
func ProblemBlocks(a *core.App, problems []model.Problem, mark model.Result) ui.Blocks {
	return ui.Blocks{N: len(problems), Draw: func(i, width int) []string {
		problem := problems[i]
		fix := problem.Fix
		problem.Fix = ""
		rows := ui.Hang(ResultMark(a, mark), a.Text, a.SafeLine(problem.Error()), width)
		if fix != "" {
			rows = append(rows, ui.Hang("  ", a.Muted, ui.Sentence(a.Safe(fix)), width)...)
		}
		return rows
	}}
}
