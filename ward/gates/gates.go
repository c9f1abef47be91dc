package gates

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"familiar/model"
	"familiar/ward"
	"familiar/ward/gates/identity"
)

// Admission is a proposal that passed Gates 1 and 2.
type Admission struct {
	// Changes have real paths, and each makes a difference.
	Changes []model.Change
	// Tier is already raised for evidence that the ward has no way to get.
	Tier     model.Tier
	Evidence []model.Evidence
	// beyondValues means that it changes more than values, so even the auto tier needs the probes.
	beyondValues bool
}

func (a Admission) needsProbes() bool { return a.beyondValues || a.Tier != model.TierAuto }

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
		return Admission{}, reject(checkForm, tooLarge.Error(), paths...)
	}

	effective, underEveryName := atTargets(changes, targets)
	if len(effective) == 0 {
		return Admission{}, reject(checkForm, "the proposal changes nothing", paths...)
	}
	var tier ward.Grade
	values, refusal := inspectValues(s, effective, &tier)
	if refusal != nil {
		return Admission{}, refusal
	}
	for _, change := range underEveryName {
		tier.Raise(s.Ward.Classify(change))
	}
	a := Admission{Changes: effective, Evidence: []model.Evidence{
		evidence(checkScope, model.Passed, "every target is editable"),
		values,
		evidence(checkPaths, model.Passed, describePaths(paths, targets)),
	}}
	if tier.Tier == model.TierAuto || tier.Tier == model.TierFamiliarReview {
		window := clearWindow(s.Ward, tier.Tier, worstExcess(s, underEveryName))
		a.beyondValues = window.needsProbes
		a.Evidence = append(a.Evidence, window.evidence())
		if !window.granted {
			why := fmt.Sprintf("%s, which would be %s, but no veto window may apply it", tier.Why, tier.Tier)
			tier.Raise(model.TierHumanReview, why)
		}
	}
	a.Tier = tier.Tier
	a.Evidence = append(a.Evidence, evidence(checkTier, model.Passed, string(a.Tier)+": "+tier.Why))
	return a, nil
}

// atTargets returns the changes that make a difference, at their real paths. The second list
// also has each under the other names of its file, since any of them may have a stricter tier.
func atTargets(changes []model.Change, targets []target) (effective, underEveryName []model.Change) {
	for i, change := range changes {
		if bytes.Equal(change.Before, change.After) && (change.Before == nil) == (change.After == nil) {
			continue
		}
		change.Path = targets[i].path
		effective = append(effective, change)
		underEveryName = append(underEveryName, change)
		for _, alias := range targets[i].aliases {
			change.Path = alias
			underEveryName = append(underEveryName, change)
		}
	}
	return effective, underEveryName
}

// inspectValues blocks text that contradicts who the familiar is, and raises the tier for text
// that comes near it.
func inspectValues(s Scene, changes []model.Change, tier *ward.Grade) (model.Evidence, *Refusal) {
	self := identity.Of(s.Ward, s.Identity)
	values := evidence(checkValues, model.Passed, "nothing that it adds speaks of who the familiar is")
	for _, change := range changes {
		switch found := self.Inspect(change); found.Weight {
		case identity.Contradicts:
			reason := found.Describe(change.Path) + "; only the person changes who the familiar is"
			return model.Evidence{}, block(checkValues, reason, change.Path)
		case identity.Near:
			reason := found.Describe(change.Path)
			values = evidence(checkValues, model.Missing, reason)
			tier.Raise(model.TierHumanRequired, reason)
		}
	}
	return values, nil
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
