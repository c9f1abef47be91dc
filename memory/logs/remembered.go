package logs

import (
	"strings"
	"time"

	"familiar/memory"
	"familiar/model/mdscan"
	"familiar/model/words"
)

// A remembered line reads: - 14:05 remember: TEXT <!-- project: FOLDER; session: ID; harness: NAME -->
const (
	requestLead  = "remember: "
	originOpens  = " <!-- project: "
	originCloses = " -->"
	originJoint  = "; "
	sessionLead  = originJoint + "session: "
	harnessLead  = originJoint + "harness: "
)

// Origin is where a note was made. Any part may be unknown.
type Origin struct{ Project, Harness, Session string }

// RememberedLine returns a note as a line of a log, with no line end. It reads back as one entry.
func RememberedLine(at time.Time, text string, from Origin) string {
	origin := from.Project
	if from.Session != "" {
		origin += sessionLead + from.Session
	}
	if from.Harness != "" {
		origin += harnessLead + from.Harness
	}
	origin = strings.ReplaceAll(inert(origin), "-->", "--&gt;")
	return "- " + at.Format("15:04") + " " + requestLead + noteText(text) + originOpens + origin + originCloses
}

// RememberedAt returns the number of the line on which a log remembers this text, or zero.
func RememberedAt(log, text string) int {
	at := strings.Index(log, requestLead+noteText(text)+originOpens)
	if at < 0 {
		return 0
	}
	return 1 + strings.Count(log[:at], "\n")
}

// noteText drops a closing colon, with which a line would only introduce the next.
func noteText(text string) string { return strings.TrimRight(inert(text), ":： ") }

// inert puts text on one line, on which it opens no comment.
func inert(text string) string { return strings.ReplaceAll(words.OneLine(text), "<!--", "&lt;!--") }

// IsRemembered reports whether a line is one that [RememberedLine] made.
func IsRemembered(line string) bool {
	return mdscan.HasShape(line, "- 00:00 "+requestLead) && strings.Contains(line, originOpens) &&
		strings.HasSuffix(mdscan.TrimEnd(line), originCloses)
}

// withoutOrigin keeps a remembered line's origin out of its text, or all the notes of a session would
// look alike. Its project takes the place of the heading that it happens to have landed under.
func withoutOrigin(e memory.Entry) memory.Entry {
	if !IsRemembered(e.Raw[:mdscan.LineEnd(e.Raw, 0)]) {
		return e
	}
	text, rest, _ := strings.Cut(e.Text, originOpens)
	origin, below, _ := strings.Cut(rest, originCloses)
	e.Text = text + below
	e.Heading, _, _ = strings.Cut(origin, originJoint)
	e.Speaker = ""
	e.Offered = true
	return e
}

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
		origin, _, _ = strings.Cut(origin, harnessLead)
		_, session, _ := strings.Cut(origin, sessionLead)
		found = append(found, Remembered{Line: number, Text: text, Session: session})
	}
	return found
}
