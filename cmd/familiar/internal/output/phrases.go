package output

import (
	"fmt"
	"strings"
	"time"

	"familiar/model"
	"familiar/model/redact"
	"familiar/model/words"
)

// Ago is "just now" or, say, "5 min ago".
func Ago(t time.Time) string {
	if time.Since(t) < time.Minute {
		return "just now"
	}
	return words.Roughly(time.Since(t)) + " ago"
}

// ClockTime is the local date and time, to the minute.
func ClockTime(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

// Inert is text on one line, without what a shell prompt, a completion script or a tmux format would expand.
func Inert(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("$`\\%#!<>", r) {
			return -1
		}
		return r
	}, redact.SafeLine(text))
}

// DescribeEvent is an event's summary and its label, if it has one.
func DescribeEvent(event model.Event) string {
	if event.Label == "" {
		return event.Summary
	}
	return event.Summary + " · " + event.Label
}

// SourceFields returns, for Printer.Fields, the log entries that a note came from.
func SourceFields(sources []model.Citation) (fields [][]string) {
	for _, source := range sources {
		place := fmt.Sprintf("%s:%d", source.File, source.Line)
		if source.Speaker != "" {
			place += ", said by " + source.Speaker
		}
		fields = append(fields, []string{"source", place + "\n" + source.Text})
	}
	return fields
}
