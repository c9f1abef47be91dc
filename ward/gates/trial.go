package gates

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/redact"
)

// Runner prepares, but does not start, a command that runs in dir. Only probes get the network.
type Runner func(ctx context.Context, dir string, argv []string, network bool) (*exec.Cmd, error)

// ErrCannotConfine is a Runner's answer when it has no sandbox to run proposed code in.
var ErrCannotConfine = errors.New("commands cannot be confined here")

// Unconfined is the Runner for when the person has said to run the commands as they are.
func Unconfined(ctx context.Context, dir string, argv []string, _ bool) (*exec.Cmd, error) {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir = dir
	return cmd, nil
}

// Trial is the outcome of Gate 3.
//
// A check that ran and spoke against the change is a Failure, and rejects it: an expect on a
// changed file, a regression command that fails or hits a limit, an answer against an invariant.
//
// A check that could not speak only raises Tier to human_review: none configured, a missing
// program, a probe with no clear answer, an expect that fails on a file that the change leaves
// alone, a command that fails in a copy that is not whole, a cancelled context, NeedsRun.
type Trial struct {
	// Tier is the admission's, or stricter.
	Tier model.Tier
	// Evidence follows the admission's, and does not repeat it.
	Evidence []model.Evidence
	// Failure is why the proposal is rejected; empty if it is not.
	Failure string
	// NeedsRun means that commands wait for the person's leave to run Unconfined.
	NeedsRun bool
}

// NeedsCommands reports whether Try would start a program, and so may take long.
func NeedsCommands(s Scene, a Admission) bool {
	if s.Ward == nil {
		return false
	}
	regresses := s.Ward.Regression != nil && len(s.Ward.Regression.Commands) > 0
	return regresses || (s.Ward.Probes != nil && a.needsProbes())
}

// Try runs Gate 3 against the workspace as it is now. It leaves nothing behind, so it can be replayed.
func Try(ctx context.Context, s Scene, a Admission, run Runner) Trial {
	t := Trial{Tier: a.Tier}
	if s.Ward == nil {
		t.record(checkRegression, outcome{model.Missing, "there is no ward"})
		return t
	}
	t.record(checkRegression, regress(ctx, s, a, run))
	if a.needsProbes() && t.Failure == "" {
		t.record(checkProbes, probe(ctx, s, a, run))
	}
	return t
}

// Renew returns an admission's evidence, followed by what an earlier trial found.
func Renew(earlier []model.Evidence, a Admission) []model.Evidence {
	renewed := slices.Clone(a.Evidence)
	for _, e := range earlier {
		if check(e.Check) == checkRegression || check(e.Check) == checkProbes {
			renewed = append(renewed, e)
		}
	}
	return renewed
}

// outcome is how one check, or one command of it, went.
type outcome struct {
	result model.Result
	detail string
}

func (t *Trial) record(c check, o outcome) {
	t.Evidence = append(t.Evidence, evidence(c, o.result, o.detail))
	if o.result == model.Failed {
		headline, _, _ := strings.Cut(o.detail, "\n")
		t.Failure = redact.SafeLine(string(c) + " failed: " + headline)
	} else if o.result != model.Passed {
		t.Tier = model.Stricter(t.Tier, model.TierHumanReview)
	}
	t.NeedsRun = t.Failure == "" && (t.NeedsRun || o.result == model.Pending)
}
