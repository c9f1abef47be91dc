package memorycmd

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/memory/curate"
	"familiar/memory/notes"
	"familiar/model"
	"familiar/model/words"
	"familiar/ward/wire"
)

// noteReport is an entry of a kept file with where it came from.
type noteReport struct {
	notes.Note
	// Loaded is false if any of it falls outside the budget.
	Loaded   bool             `json:"loaded"`
	Secret   bool             `json:"secret"`
	Promoted *time.Time       `json:"promoted,omitempty"`
	Event    string           `json:"event,omitempty"`
	Sources  []model.Citation `json:"sources"`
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
		remarks = append(remarks, "kept "+output.Ago(*r.Promoted))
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
		maskNotes(note.Rows)
	}
}

func showCommand(env *cli.Env) *cobra.Command {
	var file string
	cmd := &cobra.Command{
		Use:   "show [ID...]",
		Short: "List MEMORY.md's entries, or show some whole with their sources",
		Example: `  familiar memory show
  familiar memory show m-41d0
  familiar memory show --file people`,
		ValidArgsFunction: completeFrom(env, noteOffers),
		RunE:              withCurator(env, func(c curator, ids []string) error { return runShow(c, file, ids) }),
	}
	cmd.Flags().StringVar(&file, "file", "", "list the entries of `FILE`, such as a topic file")
	_ = cmd.RegisterFlagCompletionFunc("file", completeFrom(env, fileOffers))
	return cmd
}

func runShow(c curator, name string, ids []string) error {
	file, doc, err := c.kept(name)
	if err != nil {
		return err
	}
	kept := c.layout.File(file).Parse(doc).Notes
	if len(ids) > 0 {
		if kept, err = curate.NewStep(c.layout, nil).Find(ids, file); err != nil {
			return err
		}
	}
	origins, err := wire.Origins.Call(c.ctx, c.enforcer, wire.None{})
	var budget notes.Budget
	if !c.warned("sources and the budget are left out", err) {
		budget = c.budgetOf(file, doc)
	}
	reports := make([]noteReport, len(kept))
	for i, note := range kept {
		origin, promoted := origins[note.ID]
		if note.File != file {
			file = note.File
			doc, _ = notes.Read(c.workspace, file) // it was read a moment ago
			budget = c.budgetOf(file, doc)
		}
		reports[i] = noteReport{Note: note, Loaded: !budget.Outside(note.Line, note.EndLine),
			Event: origin.Event, Sources: output.OrEmpty(origin.Sources)}
		reports[i].Text = c.out.Masker.Mask(note.Masked())
		maskNotes(note.Rows)
		reports[i].Secret = reports[i].Text != note.Text
		if promoted {
			reports[i].Promoted = &origin.At
		}
	}
	switch {
	case c.out.WantsJSON:
		return c.out.JSON(reports)
	case len(reports) == 0:
		c.out.Note("%s holds nothing yet. `familiar memory suggest` shows what could go in.", file)
	case len(ids) > 0:
		printWhole(c, reports)
	default:
		printBySection(c, reports)
	}
	if name == "" && len(ids) == 0 {
		if others := len(c.layout.Files()) - 1; others > 0 {
			c.out.Note("`familiar memory files` lists %s of memory.", words.Count(others, "more file"))
		}
	}
	return nil
}

func printBySection(c curator, reports []noteReport) {
	var rows [][]string
	for i, report := range reports {
		rows = append(rows, []string{"  " + report.ID, report.remarks() + excerpt(report.Text, "")})
		for _, row := range report.Rows {
			rows = append(rows, []string{"  " + row.ID, "  row: " + excerpt(row.Text, "")})
		}
		if i+1 == len(reports) || reports[i+1].Section != report.Section {
			c.out.SayIn(output.Bold, "%s", cmp.Or(report.Section, report.File))
			c.out.Table(nil, rows)
			rows = nil
		}
	}
}

func printWhole(c curator, reports []noteReport) {
	for _, report := range reports {
		c.out.SayIn(output.Bold, "%s  %s:%d  %s", report.ID, report.File, report.Line, report.remarks())
		fields := [][]string{{"section", report.Section}, {"text", report.Text}, {"event", report.Event}}
		fields = append(fields, output.SourceFields(report.Sources)...)
		if report.Cites != nil {
			fields = append(fields, []string{"cites", fmt.Sprintf("%s:%d", report.Cites.File, report.Cites.Line)})
		}
		c.out.Fields(fields)
	}
}
