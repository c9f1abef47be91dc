package doctor

import (
	"fmt"
	"time"

	"familiar/cmd/familiar/internal/output"
	"familiar/model/words"
	"familiar/ward/enforcer/logfile"
)

// checkLog points to the enforcer's log. Its errors are only a warning, since they may be over.
func (c *checkup) checkLog() {
	path := logfile.Path(c.paths)
	found := finding{Check: "log", Status: healthWarning, Path: path}
	switch recent, err := logfile.ErrorsSince(c.paths, time.Now().Add(-24*time.Hour)); {
	case err != nil:
		found.Message = "it cannot be read: " + err.Error()
		found.Fix = "move " + path + " aside"
	case len(recent) > 0:
		last := recent[len(recent)-1]
		found.Message = fmt.Sprintf("%s in the last day; the latest, %s: %s",
			words.Count(len(recent), "error"), output.Ago(last.Time), last.Message)
		found.Fix = "read " + path
	default:
		found.Status = healthOK
		found.Message = "no errors in the last day, in " + path
	}
	c.findings = append(c.findings, found)
}
