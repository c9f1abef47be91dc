package drafter

import (
	"encoding/json"
	"strings"
)

// Cue is one change of a script, which is drafted if the request has the lines that it rests on.
type Cue struct {
	// Source is part of a log entry, and Note part of the note to replace, if there is one.
	Source, Note       string
	Text, Section, Why string
}

// Scripted returns a drafter for the demo, which recites a script. It runs no program and asks no model.
func Scripted(script ...Cue) Program {
	return Program{Name: "scripted demo drafter", script: script}
}

func (p Program) isScripted() bool { return len(p.Argv) == 0 }

func (p Program) recite(request string) (string, error) {
	notes, week, _ := strings.Cut(request, weekTitle)
	changes := []writtenChange{}
	for _, cue := range p.script {
		change := writtenChange{Op: Add, Text: cue.Text, Section: cue.Section, Why: cue.Why}
		source, found := idOfLine(week, cue.Source)
		change.Sources = idList{source}
		if found && cue.Note != "" {
			change.Op = Replace
			change.Note, found = idOfLine(notes, cue.Note)
		}
		if found {
			changes = append(changes, change)
		}
	}
	list, err := json.Marshal(changes)
	return `{"changes": ` + string(list) + "}", err
}

func idOfLine(request, part string) (string, bool) {
	for line := range strings.Lines(request) {
		if id, text, _ := strings.Cut(line, "] "); strings.HasPrefix(id, "[") && strings.Contains(text, part) {
			return id[1:], true
		}
	}
	return "", false
}
