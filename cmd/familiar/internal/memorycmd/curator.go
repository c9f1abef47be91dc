package memorycmd

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/memory"
	"familiar/memory/curate"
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
	whereNotesAre   = "`familiar memory show` lists the ids of memory's entries"
)

// curator is one run of a memory command in its workspace.
type curator struct {
	env        *cli.Env
	out        *output.Printer
	ctx        context.Context
	workspace  string
	memoryFile string
	layout     notes.Layout
	enforcer   wire.Caller
}

// withCurator returns the RunE of a memory command.
func withCurator(env *cli.Env, run func(c curator, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		paths, err := env.Paths()
		if err != nil {
			return err
		}
		c := curator{
			env: env, out: env.Out, ctx: cmd.Context(), workspace: paths.Workspace, enforcer: env.PersonAt(paths),
		}
		c.memoryFile = c.findMemoryFile(paths)
		c.layout = notes.LayoutOf(c.workspace, c.memoryFile)
		return run(c, args)
	}
}

// findMemoryFile asks the enforcer only when the memory on disk has another name than MEMORY.md,
// since such a file must not take the place of one that was deleted.
func (c curator) findMemoryFile(paths model.Paths) string {
	onDisk := model.MemoryPath(c.workspace)
	if onDisk == model.MemoryFile || !cli.HasLedger(paths) {
		return onDisk
	}
	now, _ := wire.Overview.Call(c.ctx, c.enforcer, wire.None{}) // with no answer, the disk decides
	return model.MemoryPath(c.workspace, now.MemoryFile)
}

// document returns MEMORY.md's bytes, or nil if there is none, and warns of what is wrong with it.
func (c curator) document() ([]byte, error) {
	doc, err := notes.Read(c.workspace, c.memoryFile)
	if err == nil {
		c.warnOf(inspect.Warnings(c.workspace, c.memoryFile, doc))
	}
	return doc, err
}

// kept returns the kept file that the person named, or else the memory file, with its bytes.
func (c curator) kept(name string) (file string, doc []byte, err error) {
	if file, err = c.layout.Target(name); file == c.memoryFile {
		doc, err = c.document()
		return file, doc, err
	} else if file == "" { // a symlink stops only a write
		return "", nil, err
	}
	if doc, err = notes.Read(c.workspace, file); doc == nil && err == nil && c.layout.IsTopic(file) {
		err = model.Errorf("there is no %s", file).WithHint("`familiar memory files` lists the files of memory")
	}
	return file, doc, err
}

// step starts a plan on the files as they are, and warns of what is wrong with the memory file.
func (c curator) step() (*curate.Step, error) {
	_, err := c.document()
	return curate.NewStep(c.layout, nil), err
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

// warned prints err as a warning, with its effect on the command, and reports whether there was one.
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
		return nil, cli.Usagef("%q is not a day", prefix).
			WithHint("write it as in the log's name, such as 2026-03-04, or 2026-03 for a month")
	}
	days, problems := logs.List(c.workspace)
	c.warnOf(problems)
	digits := strings.ReplaceAll(prefix, "-", "")
	return slices.DeleteFunc(days, func(day logs.Day) bool {
		return !strings.HasPrefix(strings.ReplaceAll(day.Label, "-", ""), digits)
	}), nil
}

func (c curator) index(days []logs.Day) *recall.Index {
	done := output.Busy("Reading the logs")
	index, problems := recall.Load(c.ctx, c.workspace, days, nil)
	done()
	c.warnOf(problems)
	return index
}

// entries finds log entries by id. With widen, it adds the rest of each one's section.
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

// budgetOf is measure for any kept file.
func (c curator) budgetOf(file string, doc []byte) notes.Budget {
	if file != c.memoryFile {
		return notes.BudgetOf(doc, c.layout.Allowance(file))
	}
	budget, _ := c.measure(doc)
	return budget
}

// measure holds the memory file against what the agent loads of it.
func (c curator) measure(doc []byte) (notes.Budget, model.Allowance) {
	reply, err := wire.Budget.Call(c.ctx, c.enforcer, wire.None{})
	allowance := model.Allowance(reply)
	if c.warned("the limit is the default, whatever was set", err) {
		allowance = c.layout.Allowance(c.memoryFile)
	}
	return notes.BudgetOf(doc, allowance), allowance
}

func (c curator) warnOverBudget() {
	doc, err := notes.Read(c.workspace, c.memoryFile)
	if err == nil {
		c.warnIfCut(doc, "is")
	}
}

// warnIfCut says which lines of the memory file the agent does not get. verb is "is" or "would be".
func (c curator) warnIfCut(doc []byte, verb string) {
	if budget, _ := c.measure(doc); budget.FirstLost > 0 {
		c.out.Note("%s %s %s. See `familiar memory fit`.", c.memoryFile, verb, cli.DescribeCut(budget))
	}
}
