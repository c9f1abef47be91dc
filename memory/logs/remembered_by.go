package logs

import "strings"

// Remembered is a line that [RememberedLine] made.
type Remembered struct {
	Line    int
	Text    string
	Session string
}

// RememberedIn returns the remembered lines of a log.
func RememberedIn(log string) []Remembered {
	var found []Remembered
	number := 0
	for line := range strings.Lines(log) {
		number++
		if !IsRemembered(line) {
			continue
		}
		_, rest, _ := strings.Cut(line, requestLead)
		text, origin, _ := strings.Cut(rest, originOpens)
		origin, _, _ = strings.Cut(origin, originCloses)
		origin, _, _ = strings.Cut(origin, originJoint+"harness: ")
		_, session, _ := strings.Cut(origin, originJoint+"session: ")
		found = append(found, Remembered{Line: number, Text: text, Session: session})
	}
	return found
}
