package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"familiar/memory"
	"familiar/model"
	"familiar/ward/wire"
)

// noteReport is an entry of MEMORY.md with where it came from.
type noteReport struct {
	memory.Note
	// Loaded is false if any of it falls outside the budget.
	Loaded   bool           `json:"loaded"`
	Secret   bool           `json:"secret"`
	Promoted *time.Time     `json:"promoted,omitempty"`
	Event    string         `json:"event,omitempty"`
	Sources  []model.Source `json:"sources"`
}

func (r noteReport) remarks() string {
	var remarks []string
	switch {
	case r.Machine:
		remarks = append(remarks, "machine")
	case len(r.Sources) > 0:
		remarks = append(remarks, "from "+r.Sources[0].Day)
	}
	if r.Promoted != nil {
		remarks = append(remarks, "kept "+ago(*r.Promoted))
	}
	if !r.Loaded {
		remarks = append(remarks, "not loaded")
	}
	if r.Secret {
		remarks = append(remarks, "holds a secret")
	}
	if len(remarks) == 0 {
		return ""
	}
	return "[" + strings.Join(remarks, ", ") + "] "
}

func maskNotes(notes []memory.Note) {
	for i, note := range notes {
		notes[i].Text = note.Masked()
	}
}

func (a *app) memoryShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "show [ID...]",
		Short: "List MEMORY.md's entries, or show some whole with their sources",
		Example: `  familiar memory show
  familiar memory show m-41d0`,
		ValidArgsFunction: a.completeFrom(noteOffers),
		RunE:              a.curating(curation.show),
	}
}

func (c curation) show(ids []string) error {
	doc, err := c.document()
	if err != nil {
		return err
	}
	parsed := memory.ParseDocument(doc)
	notes := parsed.Notes
	if len(ids) > 0 {
		if notes, err = parsed.Find(ids); err != nil {
			return err
		}
	}
	origins, err := wire.Origins.Call(c.ctx, c.enforcer, wire.None{})
	var budget memory.Budget
	if !c.warned("sources and the budget are left out", err) {
		budget, _ = c.measure(doc)
	}
	reports := make([]noteReport, len(notes))
	for i, note := range notes {
		origin, promoted := origins[note.ID]
		reports[i] = noteReport{Note: note, Loaded: !budget.Outside(note.Line, note.EndLine),
			Event: origin.Event, Sources: orEmpty(origin.Sources)}
		reports[i].Text = note.Masked()
		reports[i].Secret = reports[i].Text != note.Text
		if promoted {
			reports[i].Promoted = &origin.At
		}
	}
	switch {
	case c.json:
		return c.printJSON(reports)
	case len(reports) == 0:
		c.note("%s holds nothing yet. `familiar memory suggest` shows what could go in.", c.memoryFile)
	case len(ids) > 0:
		c.printWhole(reports)
	default:
		c.printBySection(reports)
	}
	return nil
}

func (c curation) printBySection(reports []noteReport) {
	var rows [][]string
	for i, report := range reports {
		rows = append(rows, []string{"  " + report.ID, report.remarks() + excerpt(report.Text, "")})
		if i+1 == len(reports) || reports[i+1].Section != report.Section {
			c.sayIn(inkBold, "%s", cmp.Or(report.Section, c.memoryFile))
			c.printTable(nil, rows)
			rows = nil
		}
	}
}

func (c curation) printWhole(reports []noteReport) {
	for _, report := range reports {
		c.sayIn(inkBold, "%s  %s:%d  %s", report.ID, c.memoryFile, report.Line, report.remarks())
		fields := [][]string{{"section", report.Section}, {"text", report.Text}, {"event", report.Event}}
		for _, source := range report.Sources {
			fields = append(fields, []string{"source", fmt.Sprintf("%s:%d\n%s", source.File, source.Line, source.Text)})
		}
		if report.Cites != nil {
			fields = append(fields, []string{"cites", fmt.Sprintf("%s:%d", report.Cites.File, report.Cites.Line)})
		}
		c.printFields(fields)
	}
}

// pruning completes a command that edits MEMORY.md's entries; its arguments are their ids.
func (a *app) pruning(params *wire.PruneParams, cmd *cobra.Command) *cobra.Command {
	cmd.ValidArgsFunction = a.completeFrom(noteOffers)
	cmd.RunE = a.curating(func(c curation, ids []string) error {
		doc, err := c.document()
		if err != nil {
			return err
		}
		notes, err := memory.ParseDocument(doc).Find(ids)
		if err != nil {
			return err
		}
		for _, note := range notes {
			params.IDs = append(params.IDs, note.ID)
		}
		return carryOut(a, cmd, wire.Prune, *params)
	})
	return cmd
}

func (a *app) memoryRetireCommand() *cobra.Command {
	return a.pruning(&wire.PruneParams{Op: wire.PruneRetire}, &cobra.Command{
		Use:     "retire ID...",
		Short:   "Take entries out of MEMORY.md",
		Long:    "Take entries out of MEMORY.md. `familiar undo` brings them back, until `familiar forget` erases them.",
		Example: `  familiar memory retire m-41d0 m-9b2e`,
		Args:    someIDs(whereNotesAre),
	})
}

func (a *app) memoryRewordCommand() *cobra.Command {
	params := wire.PruneParams{Op: wire.PruneReword}
	cmd := a.pruning(&params, &cobra.Command{
		Use:     "reword ID --text TEXT",
		Short:   "Change the words of an entry of MEMORY.md",
		Example: `  familiar memory reword m-41d0 --text "Mira takes the 07:10 train"`,
		Args:    needs("ID", whereNotesAre),
	})
	cmd.Flags().StringVar(&params.Text, "text", "", "the entry's new `TEXT`")
	cmd.Flags().BoolVar(&params.Redact, "redact", false, "accept the text with its secrets masked")
	_ = cmd.MarkFlagRequired("text")
	return cmd
}

func (a *app) memoryMoveCommand() *cobra.Command {
	params := wire.PruneParams{Op: wire.PruneMove}
	cmd := a.pruning(&params, &cobra.Command{
		Use:     "move ID --section SECTION",
		Short:   "Move an entry of MEMORY.md to another section",
		Long:    "Move an entry to the end of a section. A machine promotion loses its markers and becomes yours.",
		Example: `  familiar memory move m-41d0 --section People`,
		Args:    needs("ID", whereNotesAre),
	})
	cmd.Flags().StringVar(&params.Section, "section", "", "move it to `SECTION`, creating that if need be")
	_ = cmd.MarkFlagRequired("section")
	return cmd
}

func (a *app) memoryClearCommand() *cobra.Command {
	return a.pruning(&wire.PruneParams{Op: wire.PruneMachine}, &cobra.Command{
		Use:   "clear-machine",
		Short: "Remove all that OpenClaw promoted by itself, with its markers",
		Long: `Remove every machine promotion, its markers and the sections that this empties.
To keep one, move or reword it first. It is one event, so one undo brings all back.`,
		Example: `  familiar memory clear-machine`,
		Args:    cobra.NoArgs,
	})
}

func (a *app) memoryDuplicatesCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "duplicates",
		Short:   "Find entries of MEMORY.md that say nearly the same",
		Example: `  familiar memory duplicates`,
		Args:    cobra.NoArgs,
		RunE:    a.curating(curation.duplicates),
	}
}

func (c curation) duplicates([]string) error {
	doc, err := c.document()
	if err != nil {
		return err
	}
	groups := memory.ParseDocument(doc).Duplicates()
	for _, group := range groups {
		maskNotes(group)
	}
	switch {
	case c.json:
		return c.printJSON(groups)
	case len(groups) == 0:
		c.note("No two entries of %s are alike.", c.memoryFile)
		return nil
	}
	var rows [][]string
	for _, group := range groups {
		for _, note := range group {
			rows = append(rows, []string{note.ID, fmt.Sprintf("line %d", note.Line), excerpt(note.Text, "")})
		}
		rows = append(rows, nil)
	}
	c.printTable(nil, rows)
	c.note("%s; `familiar memory retire ID` removes an entry.", counted(len(groups), "group"))
	return nil
}

func (a *app) memoryBudgetCommand() *cobra.Command {
	var set string
	cmd := &cobra.Command{
		Use:   "budget",
		Short: "Show how much of MEMORY.md the agent loads",
		Long: `Hold MEMORY.md against what the agent loads of it, in UTF-16 units, and name the
lines that fall outside. The limit is your own if you set one; else it comes
from OpenClaw's configuration or a connected harness; else it is 20,000.`,
		Example: `  familiar memory budget
  familiar memory budget --set 12000
  familiar memory budget --set auto`,
		Args: cobra.NoArgs,
		RunE: a.curating(func(c curation, _ []string) error { return c.budget(set) }),
	}
	cmd.Flags().StringVar(&set, "set", "", "use `LIMIT` from now on; auto goes back to the agent's own")
	return cmd
}

func (c curation) budget(set string) error {
	if set != "" {
		limit, err := strconv.Atoi(set)
		if set != "auto" && (err != nil || limit < 0) {
			return usagef("%q is not a limit\ngive a number of units, such as 12000, or auto", set)
		}
		if _, err := wire.SetBudget.Call(c.ctx, c.enforcer, wire.Allowance{Limit: limit}); err != nil {
			return err
		}
	}
	doc, err := c.document()
	if err != nil {
		return err
	}
	budget, allowance := c.measure(doc)
	lost := slices.DeleteFunc(memory.ParseDocument(doc).Notes, func(n memory.Note) bool { return !budget.Outside(n.Line, n.EndLine) })
	maskNotes(lost)
	if c.json {
		return c.printJSON(struct {
			memory.Budget
			Percent     int           `json:"percent"`
			Source      string        `json:"source"`
			DropsMiddle bool          `json:"drops_middle"`
			Outside     []memory.Note `json:"outside"`
		}{budget, budget.Percent(), allowance.Source, allowance.DropsMiddle, orEmpty(lost)})
	}
	c.say("%s uses %d of %d units (%d%%). The limit is %s.", c.memoryFile, budget.Used, budget.Limit, budget.Percent(), allowance.Source)
	if budget.FirstLost > 0 {
		c.sayIn(inkYellow, "The agent does not get lines %d to %d:", budget.FirstLost, budget.LastLost)
		var rows [][]string
		for _, note := range lost {
			rows = append(rows, []string{"  " + note.ID, excerpt(note.Text, "")})
		}
		c.printTable(nil, rows)
	}
	return nil
}

func (c curation) measure(doc []byte) (memory.Budget, wire.Allowance) {
	allowance, err := wire.Budget.Call(c.ctx, c.enforcer, wire.None{})
	if c.warned("the limit is the default, whatever was set", err) {
		allowance = wire.Allowance{Limit: memory.DefaultLimit, Source: "the default", DropsMiddle: true}
	}
	return memory.Measure(doc, allowance.Limit, allowance.DropsMiddle), allowance
}

func (c curation) warnOverBudget() {
	doc, err := c.document()
	if err != nil {
		return
	}
	if budget, _ := c.measure(doc); budget.FirstLost > 0 {
		c.note("%s is over its budget (%d of %d units): the agent does not get lines %d to %d. See `familiar memory budget`.",
			c.memoryFile, budget.Used, budget.Limit, budget.FirstLost, budget.LastLost)
	}
}
