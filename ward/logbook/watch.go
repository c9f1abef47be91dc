package logbook

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"familiar/memory/logs"
	"familiar/model"
	"familiar/model/words"
	"familiar/ward/judge"
	"familiar/ward/wire"
)

const (
	// maxAnnounced and announcedFor bound the wait between the hook's sight of a call and its note.
	maxAnnounced = 64
	announcedFor = 10 * time.Minute
	// maxWatched is the number of sessions at which those that have been silent for a day are dropped.
	maxWatched = 1000
)

// watch is what the hook has shown of each session. A restart loses it, which only puts off a request.
type watch struct {
	mu        sync.Mutex
	announced []announcement
	work      map[string]effort
}

// announcement is a call that is about to remember something. Neither the MCP server nor the command
// knows its session, but the hook does.
type announcement struct {
	from logs.Origin
	// text is the tool's argument or the command line, on one line.
	text    string
	isShell bool
	at      time.Time
}

// effort is a session's work since its last note.
type effort struct {
	calls int
	last  time.Time
}

// Witness hears of each judged call. It returns the verdict, which says so if lines of memory were kept.
func (b *Book) Witness(call model.Call, ruling judge.Ruling, verdict model.Verdict) model.Verdict {
	now := b.store.Now()
	switch {
	case len(ruling.Offered) > 0:
		if told := b.keepRefused(call, ruling.Offered); told != "" {
			verdict.Reason += "\n" + told
		}
	case verdict.Effect == model.Deny:
	case remembers(call):
		b.watch.announce(call, now)
	case ruling.Free || verdict.Effect != model.Allow || call.Kind == model.ToolControl:
	case writesLog(call, today(now)):
		b.watch.noted(call.Session)
	default:
		b.watch.worked(call.Session, now)
	}
	return verdict
}

func remembers(call model.Call) bool {
	const name = string(wire.RememberTool)
	return call.Kind == model.ToolFamiliar && strings.HasSuffix(call.Tool, name) ||
		strings.Contains(call.Command, " "+name+" ") && strings.Contains(call.Command, "familiar")
}

// writesLog guesses whether the agent writes today's log by itself. A wrong guess costs or saves one request.
func writesLog(call model.Call, day string) bool {
	isLog := func(text string) bool {
		isToday := strings.Contains(text, day) || strings.Contains(text, "$(date")
		return isToday && strings.Contains(text, model.LogsDir+"/")
	}
	editsLog := func(edit model.Edit) bool { return isLog(edit.Path) }
	return isLog(call.Command) || slices.ContainsFunc(call.Edits, editsLog)
}

func callOrigin(call model.Call) logs.Origin {
	return logs.Origin{Project: call.Cwd, Harness: call.Harness, Session: call.Session}
}

func (w *watch) announce(call model.Call, now time.Time) {
	text := cmp.Or(call.Command, call.Input)
	text = words.OneLine(text[:min(len(text), 2*maxNoteBytes)])
	w.mu.Lock()
	defer w.mu.Unlock()
	w.announced = append(w.announced, announcement{callOrigin(call), text, call.Command != "", now})
	w.announced = w.announced[max(len(w.announced)-maxAnnounced, 0):]
}

// originOf completes what a note's sender knows from the newest call that announced it: one with
// its text, or else a command in its folder, since the shell may have changed the text.
func (w *watch) originOf(p wire.RememberParams, now time.Time) logs.Origin {
	text := words.OneLine(p.Text)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.announced = slices.DeleteFunc(w.announced, func(a announcement) bool { return now.Sub(a.at) > announcedFor })
	var found announcement
	for _, a := range slices.Backward(w.announced) {
		if p.Session != "" && a.from.Session != p.Session {
			continue
		}
		if strings.Contains(a.text, text) {
			found = a
			break
		}
		if a.isShell && a.from.Project == p.Cwd && !found.isShell {
			found = a
		}
	}
	// The call has been served, unless it is a command line that keeps several notes.
	w.announced = slices.DeleteFunc(w.announced, func(a announcement) bool {
		return a.from == found.from && a.text == found.text && strings.Count(a.text, " remember ") < 2
	})
	from := logs.Origin{
		Project: cmp.Or(found.from.Project, p.Cwd),
		Harness: cmp.Or(found.from.Harness, p.Harness),
		Session: cmp.Or(found.from.Session, p.Session),
	}
	if found.isShell {
		from.Project = cmp.Or(p.Cwd, from.Project) // the command may have followed a cd
	}
	return from
}

func (w *watch) worked(session string, now time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.work == nil {
		w.work = map[string]effort{}
	}
	before, known := w.work[session]
	if !known && len(w.work)%maxWatched == 0 {
		maps.DeleteFunc(w.work, func(_ string, e effort) bool { return now.Sub(e.last) > 24*time.Hour })
	}
	w.work[session] = effort{before.calls + 1, now}
}

func (w *watch) noted(session string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.work, session)
}

func (w *watch) callsOf(session string) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.work[session].calls
}
