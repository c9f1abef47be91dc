package memorycmd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/memory"
	"familiar/memory/inspect"
	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/memory/recall"
	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/wire"
)

const (
	whereEntriesAre = "`familiar memory list` shows the ids of log entries"
	whereNotesAre   = "`familiar memory show` lists the ids of MEMORY.md's entries"
)

// curator is one run of a memory command in its workspace.
type curator struct {
	env        *cli.Env
	out        *output.Printer
	ctx        context.Context
	workspace  string
	memoryFile string
	enforcer   wire.Caller
}

func withCurator(env *cli.Env, run func(c curator, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		paths, err := env.Paths()
		if err != nil {
			return err
		}
		return run(curator{env, env.Out, cmd.Context(), paths.Workspace, model.MemoryPath(paths.Workspace), env.PersonAt(paths)}, args)
	}
}

// document returns MEMORY.md's bytes, or nil if there is none. One that cannot be read is never taken for empty.
func (c curator) document() ([]byte, error) {
	doc, err := c.readDocument()
	if err == nil {
		c.warnOf(inspect.Warnings(c.workspace, c.memoryFile, doc))
	}
	return doc, err
}

// readDocument is document for a command that has already given its warnings.
func (c curator) readDocument() ([]byte, error) {
	doc, err := model.ReadFile(filepath.Join(c.workspace, c.memoryFile), model.MaxDocumentBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s: %w", c.memoryFile, err)
	}
	return doc, nil
}

// review returns the person's marks. Without them the logs can still be read.
func (c curator) review() model.Review {
	review, err := wire.Review.Call(c.ctx, c.enforcer, wire.None{})
	if c.warned("every entry is shown as new", err) {
		days, _ := logs.List(c.workspace)
		review.Since = logs.Since(days)
	}
	return review
}

// warned reports a fault that the command goes on despite, if there is one.
func (c curator) warned(effect string, err error) bool {
	if err != nil {
		c.out.Note("familiar: warning: %s: %v", effect, err)
	}
	return err != nil
}

func (c curator) warnOf(problems []model.Problem) {
	for _, problem := range problems {
		c.out.Note("familiar: warning: %s", redact.SafeLine(problem.Error()))
	}
}

// days returns the days whose label starts with prefix: a day, a month, or all of them.
func (c curator) days(prefix string) ([]logs.Day, error) {
	// Only whole parts, or 2026-1 would mean October to December.
	if !regexp.MustCompile(`^(\d{4}(-?\d\d){0,2})?$`).MatchString(prefix) {
		return nil, cli.Usagef("%q is not a day\nwrite it as in the log's name, such as 2026-03-04, or 2026-03 for a month", prefix)
	}
	days, problems := logs.List(c.workspace)
	c.warnOf(problems)
	digits := strings.ReplaceAll(prefix, "-", "")
	return slices.DeleteFunc(days, func(day logs.Day) bool {
		return !strings.HasPrefix(strings.ReplaceAll(day.Label, "-", ""), digits)
	}), nil
}

func (c curator) index(days []logs.Day) *recall.Index {
	index, problems := recall.Load(c.ctx, c.workspace, days, nil)
	c.warnOf(problems)
	return index
}

// entries finds log entries by id, with widen each with the rest of its section.
func (c curator) entries(ids []string, widen bool) ([]memory.Entry, error) {
	found, err := logs.Find(c.workspace, ids)
	if err != nil || !widen {
		return found, err
	}
	var widened []memory.Entry
	for _, entry := range found {
		if slices.Contains(widened, entry) {
			continue
		}
		log, err := logs.Read(c.workspace, entry.File)
		if err != nil {
			return nil, err
		}
		widened = append(widened, log.Section(entry)...)
	}
	return widened, nil
}

func (c curator) measure(doc []byte) (notes.Budget, wire.Allowance) {
	allowance, err := wire.Budget.Call(c.ctx, c.enforcer, wire.None{})
	if c.warned("the limit is the default, whatever was set", err) {
		allowance = wire.Allowance{Limit: notes.DefaultLimit, Source: "the default", DropsMiddle: true}
	}
	return notes.Measure(doc, allowance.Limit, allowance.DropsMiddle), allowance
}

func (c curator) warnOverBudget() {
	doc, err := c.readDocument()
	if err != nil {
		return
	}
	if budget, _ := c.measure(doc); budget.FirstLost > 0 {
		c.out.Note("%s is over its budget (%d of %d units): the agent does not get lines %d to %d. See `familiar memory budget`.",
			c.memoryFile, budget.Used, budget.Limit, budget.FirstLost, budget.LastLost)
	}
}
