package main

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

	"familiar/memory"
	"familiar/memory/inspect"
	"familiar/memory/logs"
	"familiar/memory/recall"
	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/wire"
)

const (
	whereEntriesAre = "`familiar memory list` shows the ids of log entries"
	whereNotesAre   = "`familiar memory show` lists the ids of MEMORY.md's entries"
)

func (a *app) memoryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "memory",
		GroupID: groupMemory,
		Short:   "Review the daily logs, and promote or prune what MEMORY.md keeps",
		Long: `The familiar writes daily logs; you choose what of them it keeps in MEMORY.md.
Logs are only ever read. Every change to MEMORY.md can be undone.`,
		Example: `  familiar memory suggest                  what looks worth keeping, and why
  familiar memory promote 20260304-9f3c    keep it
  familiar memory skip --day 2026-03-04    and pass over the rest of that day
  familiar memory budget                   how much of MEMORY.md the agent loads`,
	}
	cmd.AddCommand(
		a.memoryListCommand(), a.memorySearchCommand(), a.memorySuggestCommand(),
		a.memoryPromoteCommand(), a.memorySkipCommand(), a.memoryUnskipCommand(),
		a.memoryShowCommand(), a.memoryRewordCommand(), a.memoryMoveCommand(), a.memoryRetireCommand(),
		a.memoryDuplicatesCommand(), a.memoryClearCommand(), a.memoryBudgetCommand(),
	)
	return parent(cmd)
}

// curation is one run of a memory command in its workspace.
type curation struct {
	*app
	ctx        context.Context
	workspace  string
	memoryFile string
	enforcer   wire.Caller
}

func (a *app) curating(run func(c curation, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		paths, err := a.paths()
		if err != nil {
			return err
		}
		return run(curation{a, cmd.Context(), paths.Workspace, model.MemoryPath(paths.Workspace), a.personAt(paths)}, args)
	}
}

// document returns MEMORY.md's bytes, or nil if there is none. One that cannot be read is never taken for empty.
func (c curation) document() ([]byte, error) {
	doc, err := c.documentAgain()
	if err == nil {
		c.warnOf(inspect.Warnings(c.workspace, c.memoryFile, doc))
	}
	return doc, err
}

// documentAgain is document for a command that has already given its warnings.
func (c curation) documentAgain() ([]byte, error) {
	doc, err := model.ReadFile(filepath.Join(c.workspace, c.memoryFile), model.MaxDocumentBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s: %w", c.memoryFile, err)
	}
	return doc, nil
}

// review returns the person's marks. Without them the logs can still be read.
func (c curation) review() model.Review {
	review, err := wire.Review.Call(c.ctx, c.enforcer, wire.None{})
	if c.warned("every entry is shown as new", err) {
		days, _ := logs.List(c.workspace)
		review.Since = logs.Since(days)
	}
	return review
}

// warned reports a fault that the command goes on despite, if there is one.
func (c curation) warned(effect string, err error) bool {
	if err != nil {
		c.note("familiar: warning: %s: %v", effect, err)
	}
	return err != nil
}

func (c curation) warnOf(problems []model.Problem) {
	for _, problem := range problems {
		c.note("familiar: warning: %s", redact.SafeLine(problem.Error()))
	}
}

// days returns the days whose label starts with prefix: a day, a month, or all of them.
func (c curation) days(prefix string) ([]logs.Day, error) {
	// Only whole parts, or 2026-1 would mean October to December.
	if !regexp.MustCompile(`^(\d{4}(-?\d\d){0,2})?$`).MatchString(prefix) {
		return nil, usagef("%q is not a day\nwrite it as in the log's name, such as 2026-03-04, or 2026-03 for a month", prefix)
	}
	days, problems := logs.List(c.workspace)
	c.warnOf(problems)
	digits := strings.ReplaceAll(prefix, "-", "")
	return slices.DeleteFunc(days, func(day logs.Day) bool {
		return !strings.HasPrefix(strings.ReplaceAll(day.Label, "-", ""), digits)
	}), nil
}

func (c curation) index(days []logs.Day) *recall.Index {
	index, problems := recall.Load(c.ctx, c.workspace, days, nil)
	c.warnOf(problems)
	return index
}

// entries finds log entries by id, with widen each with the rest of its section.
func (c curation) entries(ids []string, widen bool) ([]memory.Entry, error) {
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

// excerpt returns text for one row, from a little before its first match. It
// masks before it cuts, since half a secret is no longer recognised.
func excerpt(text, search string) string {
	const lead, most = 30, 240
	text = strings.Join(strings.Fields(redact.Mask(text)), " ")
	if len(text) > 2*lead && search != "" {
		if matches := recall.Highlights(text, search); len(matches) > 0 {
			if before := []rune(text[:matches[0].Start]); len(before) > 2*lead {
				text = "…" + string(before[len(before)-lead:]) + text[matches[0].Start:]
			}
		}
	}
	count := 0
	for at := range text {
		if count++; count > most {
			return text[:at] + "…"
		}
	}
	return text
}
