package gates

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward"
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
// A check that ran and spoke against the change is a Failure, and rejects it: an expect
// on a changed file, a regression command that fails or hits a limit, an answer against an invariant.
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
	return s.Ward != nil && ((s.Ward.Regression != nil && len(s.Ward.Regression.Commands) > 0) || (s.Ward.Probes != nil && a.needsProbes()))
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
		if e.Check == checkRegression || e.Check == checkProbes {
			renewed = append(renewed, e)
		}
	}
	return renewed
}

type outcome struct {
	result model.Result
	detail string
}

func (t *Trial) record(check string, o outcome) {
	t.Evidence = append(t.Evidence, evidence(3, check, o.result, o.detail))
	if o.result == model.Failed {
		headline, _, _ := strings.Cut(o.detail, "\n")
		t.Failure = redact.SafeLine(check + " failed: " + headline)
	} else if o.result != model.Passed {
		t.Tier = model.Stricter(t.Tier, model.TierHumanReview)
	}
	t.NeedsRun = t.Failure == "" && (t.NeedsRun || o.result == model.Pending)
}

func regress(ctx context.Context, s Scene, a Admission, run Runner) outcome {
	suite := s.Ward.Regression
	if suite == nil {
		return outcome{model.Missing, noRegression}
	}
	doubt := ""
	for _, expect := range suite.Expects {
		content, changed, err := readWith(s, a.Changes, expect.File)
		switch fault := unmet(expect, content); {
		case err != nil:
			doubt = err.Error()
		case fault != "" && changed:
			return outcome{model.Failed, fault}
		case fault != "":
			doubt = fault + ", even without this change"
		}
	}
	result := outcome{model.Passed, fmt.Sprintf("%d of %[1]d checks passed", len(suite.Expects)+len(suite.Commands))}
	if len(suite.Commands) > 0 {
		result = inCopy(ctx, s, a.Changes, run, suite.Commands[0], func(dir string) outcome {
			limited, cancel := context.WithTimeoutCause(ctx, suite.Timeout, timeLimit(suite.Timeout))
			defer cancel()
			for _, argv := range suite.Commands {
				if ran := execute(limited, run, dir, argv, ""); ran.result != model.Passed {
					return ran
				}
			}
			return result
		})
	}
	if result.result == model.Passed && doubt != "" {
		return outcome{model.Missing, doubt}
	}
	return result
}

// readWith returns a file as it would be after the changes, and whether they touch it.
func readWith(s Scene, changes []model.Change, name string) (content []byte, changed bool, err error) {
	abs, err := follow(s, name)
	if err != nil {
		return nil, false, fmt.Errorf("%s: %w", name, err)
	}
	rel, inside := relative(s, abs)
	if !inside {
		return nil, false, fmt.Errorf("%s leads out of the workspace", name)
	}
	if i := slices.IndexFunc(changes, func(c model.Change) bool { return ward.Fold(c.Path) == ward.Fold(rel) }); i >= 0 {
		return changes[i].After, true, nil
	}
	f, err := s.Root.OpenFile(rel, model.ReadFlags, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, false, nil
	} else if err != nil {
		return nil, false, err
	}
	defer f.Close()
	content, err = model.ReadOpen(f, model.MaxDocumentBytes)
	return content, false, err
}

func unmet(expect ward.Expect, content []byte) string {
	text := strings.ReplaceAll(model.Text(content), "\r\n", "\n")
	if expect.Matches != nil && content == nil {
		return expect.File + " is missing"
	}
	if expect.Matches != nil && !expect.Matches.MatchString(text) {
		return fmt.Sprintf("%s does not match '%s'", expect.File, expect.Matches)
	}
	if expect.Absent != nil && content != nil {
		if at := expect.Absent.FindStringIndex(text); at != nil {
			return fmt.Sprintf("%s:%d matches '%s', which the ward rules out", expect.File, strings.Count(text[:at[0]], "\n")+1, expect.Absent)
		}
	}
	return ""
}
