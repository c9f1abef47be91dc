package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"familiar/memory/notes"
	"familiar/memory/suggest"
	"familiar/model"
	"familiar/ward/wire"
)

// noteReport is an entry of MEMORY.md with where it came from.
type noteReport struct {
	notes.Note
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

func maskNotes(notes []notes.Note) {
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
	parsed := notes.Parse(doc)
	kept := parsed.Notes
	if len(ids) > 0 {
		if kept, err = parsed.Find(ids); err != nil {
			return err
		}
	}
	origins, err := wire.Origins.Call(c.ctx, c.enforcer, wire.None{})
	var budget notes.Budget
	if !c.warned("sources and the budget are left out", err) {
		budget, _ = c.measure(doc)
	}
	reports := make([]noteReport, len(kept))
	for i, note := range kept {
		origin, promoted := origins[note.ID]
		reports[i] = noteReport{Note: note, Loaded: !budget.Outside(note.Line, note.EndLine),
			Event: origin.Event, Sources: orEmpty(origin.Sources)}
		reports[i].Text = c.masker.Mask(note.Masked())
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
		fields = append(fields, sourceFields(report.Sources)...)
		if report.Cites != nil {
			fields = append(fields, []string{"cites", fmt.Sprintf("%s:%d", report.Cites.File, report.Cites.Line)})
		}
		c.printFields(fields)
	}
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
	groups := suggest.Duplicates(notes.Parse(doc))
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
