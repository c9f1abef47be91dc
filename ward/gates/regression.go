package gates

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"familiar/model"
	"familiar/model/openclaw"
	"familiar/ward"
)

// regress runs the ward's regression suite: its expects on the files, then its commands in a copy.
func regress(ctx context.Context, s Scene, a Admission, run Runner) outcome {
	suite := s.Ward.Regression
	if suite == nil {
		return outcome{model.Missing, noRegression}
	}
	// doubt is a failure that cannot be blamed on the change.
	doubt := ""
	for _, expect := range suite.Expects {
		content, changed, err := readWith(s, a.Changes, expect.File)
		switch fault := unmet(expect, content); {
		case err != nil:
			doubt = err.Error()
		case fault != "" && changed:
			return outcome{model.Failed, fault}
		case content == nil && openclaw.HasRetired(expect.File) && openclaw.LivesIn(s.Workspace):
			// OpenClaw's doctor deletes such a file, and no later change is to blame for that.
		case fault != "":
			doubt = fault + ", even without this change"
		}
	}
	checks := len(suite.Expects) + len(suite.Commands)
	result := outcome{model.Passed, fmt.Sprintf("%d of %[1]d checks passed", checks)}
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
	abs, err := s.follow(name)
	if err != nil {
		return nil, false, fmt.Errorf("%s: %w", name, err)
	}
	rel, inside := s.relative(abs)
	if !inside {
		return nil, false, fmt.Errorf("%s leads out of the workspace", name)
	}
	for _, change := range changes {
		if ward.Fold(change.Path) == ward.Fold(rel) {
			return change.After, true, nil
		}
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

// unmet says how a file fails an expect, or returns "". Nil content is a missing file.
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
			line := strings.Count(text[:at[0]], "\n") + 1
			return fmt.Sprintf("%s:%d matches '%s', which the ward rules out",
				expect.File, line, expect.Absent)
		}
	}
	return ""
}
