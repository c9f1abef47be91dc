package main

import (
	"fmt"
	"strings"
	"time"

	"familiar/model"
	"familiar/model/redact"
)

// counted is "1 hold" or "2 holds".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// roughly is a length of time in its one most useful unit.
func roughly(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%d s", max(d, 0)/time.Second)
	case d < 90*time.Minute:
		return fmt.Sprintf("%d min", d.Round(time.Minute)/time.Minute)
	case d < 72*time.Hour:
		return fmt.Sprintf("%d h", d.Round(time.Hour)/time.Hour)
	}
	return fmt.Sprintf("%d days", d/(24*time.Hour))
}

func ago(t time.Time) string {
	if time.Since(t) < time.Minute {
		return "just now"
	}
	return roughly(time.Since(t)) + " ago"
}

func clockTime(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

// shellWord quotes a word for a command line that the person may paste.
func shellWord(word string) string {
	if word != "" && !strings.ContainsAny(word, " \t\n'\"\\$`|&;<>()*?[]{}~#!") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// inert is text on one line, without what a shell prompt, a completion script or a tmux format would expand.
func inert(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("$`\\%#!<>", r) {
			return -1
		}
		return r
	}, redact.SafeLine(text))
}

func describeEvent(event model.Event) string {
	if event.Label == "" {
		return event.Summary
	}
	return event.Summary + " · " + event.Label
}
