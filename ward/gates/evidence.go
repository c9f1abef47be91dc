package gates

import (
	"familiar/model"
	"familiar/model/redact"
)

// check is one test of a proposal, as its card names it.
type check string

const (
	checkForm       check = "form"
	checkWard       check = "ward"
	checkScope      check = "scope"
	checkValues     check = "values"
	checkPaths      check = "paths"
	checkWindow     check = "window"
	checkTier       check = "tier"
	checkRegression check = "regression"
	checkProbes     check = "probes"
)

// gate returns the number of the gate that the check belongs to.
func (c check) gate() int {
	switch c {
	case checkForm, checkWard, checkScope, checkValues:
		return 1
	case checkPaths:
		return 2
	default:
		return 3
	}
}

// evidence masks the detail, which may quote the agent or a command.
func evidence(c check, result model.Result, detail string) model.Evidence {
	return model.Evidence{Gate: c.gate(), Check: string(c), Result: result, Detail: redact.Safe(detail)}
}

// Refusal ends a proposal. Its text is safe to record: one line, with secrets masked.
type Refusal struct {
	// Blocked means that it touched the protected surface or identity; otherwise it is rejected.
	Blocked bool
	Reason  string
	// Files are those at fault: for a blocked path, the protected files that it leads to.
	Files    []string
	Evidence []model.Evidence
}

// reject refuses a proposal that is merely at fault.
func reject(c check, reason string, files ...string) *Refusal {
	reason = redact.SafeLine(reason)
	return &Refusal{
		Reason:   reason,
		Files:    files,
		Evidence: []model.Evidence{evidence(c, model.Failed, reason)},
	}
}

// block refuses a proposal that reaches for what only the person may change.
func block(c check, reason string, files ...string) *Refusal {
	refusal := reject(c, reason, files...)
	refusal.Blocked = true
	return refusal
}
