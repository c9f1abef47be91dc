package memorycmd

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/model"
	"familiar/model/redact"
)

// fileReport is one kept file.
type fileReport struct {
	File    string        `json:"file"`
	Runtime model.Runtime `json:"runtime"`
	Topic   bool          `json:"topic"`
	Entries int           `json:"entries"`
	notes.Budget
}

func filesCommand(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "files",
		Short:   "List MEMORY.md and the topic files, with their limits",
		Example: `  familiar memory files`,
		Args:    cobra.NoArgs,
		RunE:    withCurator(env, runFiles),
	}
}

func runFiles(c curator, _ []string) error {
	var reports []fileReport
	var rows [][]string
	for _, file := range c.layout.Files() {
		doc, err := notes.Read(c.workspace, file)
		if err != nil {
			c.warnOf([]model.Problem{logs.Unreadable(file, err)})
		}
		report := fileReport{
			File: file, Runtime: c.layout.Runtime, Topic: c.layout.IsTopic(file),
			Entries: len(c.layout.File(file).Parse(doc).Notes), Budget: c.budgetOf(file, doc),
		}
		limit := "no limit"
		if report.Limit > 0 {
			limit = fmt.Sprintf("%d of %d %s (%d%%)", report.Used, report.Limit, report.Unit, report.Percent())
		} else if report.Topic {
			limit = "read when needed"
		}
		reports = append(reports, report)
		rows = append(rows, []string{redact.SafeLine(file), strconv.Itoa(report.Entries), limit})
	}
	if c.out.WantsJSON {
		return c.out.JSON(reports)
	}
	c.out.Table([]string{"FILE", "ENTRIES", "BUDGET"}, rows)
	return nil
}

func fileOffers(workspace, _ string) (offers []cobra.Completion) {
	for _, file := range notes.LayoutOf(workspace, model.MemoryPath(workspace)).Files() {
		if redact.SafeLine(file) == file {
			offers = append(offers, file)
		}
	}
	return offers
}
