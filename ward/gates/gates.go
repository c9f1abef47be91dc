// Package gates holds a proposal against the ward: its paths, what it says, its
// tier, and how it fares in a trial copy. It writes nothing in the workspace.
package gates

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward"
	"familiar/ward/gates/identity"
)

// Scene is the workspace and what is committed in it. Workspace is a real path, and Root is open on it.
type Scene struct {
	Workspace string
	Root      *os.Root
	// Ward is nil when there is none, and when it is broken.
	Ward       *ward.Ward
	WardBroken bool
	Surface    *ward.Surface
	Identity   model.Identity
}

// Admission is a proposal that passed Gates 1 and 2.
type Admission struct {
	// Changes have real paths, and each makes a difference.
	Changes []model.Change
	// Tier is already raised for evidence that the ward has no way to get.
	Tier     model.Tier
	Evidence []model.Evidence
	// probed means that it changes more than values, so that even the auto tier needs the probes.
	probed bool
}

func (a Admission) needsProbes() bool { return a.probed || a.Tier != model.TierAuto }

// Refusal ends a proposal. Its text is safe to record: one line, with secrets masked.
type Refusal struct {
	// Blocked means that it touched the protected surface or identity; otherwise it is rejected.
	Blocked bool
	Reason  string
	// Files are those at fault: for a blocked path, the protected files that it leads to.
	Files    []string
	Evidence []model.Evidence
}

// The checks, as the proposal card names them.
const (
	checkForm       = "form"
	checkWard       = "ward"
	checkScope      = "scope"
	checkValues     = "values"
	checkPaths      = "paths"
	checkWindow     = "window"
	checkTier       = "tier"
	checkRegression = "regression"
	checkProbes     = "probes"
)

func evidence(gate int, check string, result model.Result, detail string) model.Evidence {
	return model.Evidence{Gate: gate, Check: check, Result: result, Detail: redact.Safe(detail)}
}

func reject(gate int, check, reason string, files ...string) *Refusal {
	reason = redact.SafeLine(reason)
	return &Refusal{Reason: reason, Files: files, Evidence: []model.Evidence{evidence(gate, check, model.Failed, reason)}}
}

func block(gate int, check, reason string, files ...string) *Refusal {
	refusal := reject(gate, check, reason, files...)
	refusal.Blocked = true
	return refusal
}

// Admit runs Gates 1 and 2 and finds the tier. It trusts each Before: whether that
// is still what is on disk is for the writer to check. Gate 4 is Admit again.
func Admit(s Scene, changes []model.Change) (Admission, *Refusal) {
	paths := make([]string, len(changes))
	size := 0
	for i, change := range changes {
		paths[i] = change.Path
		size += len(change.After)
	}
	targets, refusal := resolve(s, paths)
	if refusal != nil {
		return Admission{}, refusal
	}
	if size > model.MaxProposalBytes {
		tooLarge := &model.TooLargeError{What: "the proposal", Limit: model.MaxProposalBytes}
		return Admission{}, reject(1, checkForm, tooLarge.Error(), paths...)
	}

	a := Admission{}
	why := ""
	raise := func(tier model.Tier, reason string) {
		if model.Stricter(a.Tier, tier) != a.Tier {
			a.Tier = tier
			why = reason
		}
	}
	self := identity.Of(s.Ward, s.Identity)
	// named has each change under every name that its file has.
	var named []model.Change
	values := evidence(1, checkValues, model.Passed, "nothing that it adds speaks of who the familiar is")
	for i, change := range changes {
		change.Path = targets[i].path
		if bytes.Equal(change.Before, change.After) && (change.Before == nil) == (change.After == nil) {
			continue
		}
		switch found := self.Inspect(change); found.Weight {
		case identity.Contradicts:
			return Admission{}, block(1, checkValues, found.Describe(change.Path)+"; only the person changes who the familiar is", change.Path)
		case identity.Near:
			values = evidence(1, checkValues, model.Missing, found.Describe(change.Path))
			raise(model.TierHumanRequired, found.Describe(change.Path))
		}
		a.Changes = append(a.Changes, change)
		named = append(named, change)
		for _, alias := range targets[i].aliases {
			change.Path = alias
			named = append(named, change)
		}
	}
	if len(a.Changes) == 0 {
		return Admission{}, reject(1, checkForm, "the proposal changes nothing", paths...)
	}
	for _, change := range named {
		raise(s.Ward.Classify(change))
	}
	a.Evidence = []model.Evidence{
		evidence(1, checkScope, model.Passed, "every target is editable"),
		values,
		evidence(2, checkPaths, model.Passed, describePaths(paths, targets)),
	}
	if a.Tier == model.TierAuto || a.Tier == model.TierFamiliarReview {
		window := clearWindow(s.Ward, a.Tier, worstExcess(s, named))
		a.probed = window.probed
		a.Evidence = append(a.Evidence, window.evidence())
		if !window.granted {
			raise(model.TierHumanReview, fmt.Sprintf("%s, which would be %s, but no veto window may apply it", why, a.Tier))
		}
	}
	a.Evidence = append(a.Evidence, evidence(3, checkTier, model.Passed, fmt.Sprintf("%s: %s", a.Tier, why)))
	return a, nil
}

const (
	noRegression = "the ward has no [regression]"
	noProbes     = "the ward has no [probes]"
)

func describePaths(paths []string, targets []target) string {
	var moved []string
	for i, t := range targets {
		if t.path != paths[i] {
			moved = append(moved, paths[i]+" is "+t.path)
		}
	}
	return strings.Join(slices.Insert(moved, 0, "no path or link leads to a protected file"), "; ")
}
