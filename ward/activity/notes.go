package activity

import (
	"path/filepath"
	"time"

	"familiar/memory/logs"
	"familiar/model"
	"familiar/ward/logbook"
	"familiar/ward/store"
)

// noteReader finds what sessions remembered. It goes by the logs, so a note that was erased there is gone here too.
type noteReader struct {
	view store.View
	// read has the notes of each log that has been looked at.
	read map[string][]logs.Remembered
}

func newNoteReader(view store.View) *noteReader {
	return &noteReader{view: view, read: map[string][]logs.Remembered{}}
}

// of returns the notes of a session in the logs of the days on which it made calls.
func (n *noteReader) of(session model.Session) []model.SessionNote {
	notes := []model.SessionNote{}
	previous := ""
	for _, quarter := range session.Quarters {
		day := quarter.Start.Local().Format(time.DateOnly)
		if day == previous || session.Name == "" {
			continue
		}
		previous = day
		for _, file := range logbook.FilesOf(n.view, day) {
			for _, note := range n.in(file) {
				if note.Session == session.Name {
					notes = append(notes, model.SessionNote{File: file, Line: note.Line, Day: day, Text: note.Text})
				}
			}
		}
	}
	return notes
}

func (n *noteReader) in(file string) []logs.Remembered {
	if _, known := n.read[file]; !known {
		// A log that cannot be read has no notes to show; the Logs pane says why.
		content, _ := model.ReadFile(filepath.Join(n.view.Paths.Workspace, file), model.MaxDocumentBytes)
		n.read[file] = logs.RememberedIn(model.Text(content))
	}
	return n.read[file]
}
