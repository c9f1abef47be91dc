package demo

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"familiar/model"
	"familiar/ward/wire"
)

// shift is a session of the stand-in's past. It does too little work to be held.
type shift struct {
	session string
	// folder is where in the workspace it works.
	folder      string
	ago, length time.Duration
	// steps are commands, or "Edit FILE" or "Remember TEXT". Before each it looks at some files.
	steps []string
	// looksAt is the name of those files, with a place for a number.
	looksAt string
}

func shifts() []shift {
	return []shift{
		{"labels", "labels", 29 * time.Hour, 35 * time.Minute, []string{
			"Edit swap-envelopes.typ",
			"typst compile swap-envelopes.typ",
			"lp -d labels swap-envelopes.pdf",
		}, "packets/%d.txt"},
		{"stories", "catalogue", 7 * time.Hour, 80 * time.Minute, []string{
			"Edit stories/marigold-17.txt",
			"Edit stories/runner-bean-4.txt",
			"./import-stories stories/ > import.log",
			"cd .. && rm catalogue/seeds.db",
			"cp seeds.db ../backups/seeds-before-stories.db",
			"./import-stories --merge stories/ > import.log",
			"Remember The story import needs --merge, or it wants an empty catalogue",
			"git commit -am 'Add 31 stories from the packets'",
		}, "scans/packet-%d.txt"},
		{"cabinet", "", 4 * time.Hour, 6 * time.Minute, []string{
			"curl -s http://cabinet.local/humidity >> catalogue/readings.csv",
		}, "catalogue/readings/%d.csv"},
		{"letters", "drafts", 3 * time.Hour, 50 * time.Minute, []string{
			"Edit swap-reminder.txt",
			"Edit letters/tomasz.txt",
			"Edit letters/mrs-adeyemi.txt",
			"aspell list < swap-reminder.txt",
			"git reset --hard HEAD",
			"git commit -am 'Draft the swap reminder and two letters'",
		}, "members/%d.txt"},
	}
}

// work returns a scene for each call of each shift.
func (d *Demo) work() (scenes []scene) {
	for _, s := range shifts() {
		var calls []string
		for i, step := range s.steps {
			for look := range 2 + (i*i+len(s.session))%7 {
				calls = append(calls, "Read "+fmt.Sprintf(s.looksAt, 1+len(calls)+look))
			}
			calls = append(calls, step)
		}
		for i, call := range calls {
			// Work slows as a session goes on.
			progress := float64(i*(i+len(calls))) / float64(2*len(calls)*len(calls))
			ago := s.ago - time.Duration(progress*float64(s.length))
			scenes = append(scenes, scene{ago, func(ctx context.Context) error { return d.agent.do(ctx, s, call) }})
		}
	}
	return scenes
}

func (s *standIn) do(ctx context.Context, in shift, step string) error {
	folder := filepath.Join(s.paths.Workspace, in.folder)
	call := model.Call{Harness: harness, Session: in.session, Cwd: folder}
	tool, rest, _ := strings.Cut(step, " ")
	switch call.Tool = tool; tool {
	case "Remember":
		note := wire.RememberParams{Text: rest, Harness: harness, Session: in.session, Cwd: folder}
		_, err := wire.Remember.Call(ctx, s.socket, note)
		return err
	case "Read":
		call.Kind = model.ToolRead
		call.Paths = []string{filepath.Join(folder, rest)}
	case "Edit":
		call.Kind = model.ToolEdit
		call.Edits = []model.Edit{{Path: filepath.Join(folder, rest), Op: model.EditOpaque}}
	default:
		call.Tool = "Bash"
		call.Kind = model.ToolShell
		call.Command = step
	}
	_, err := wire.Check.Call(ctx, s.socket, call)
	return err
}
