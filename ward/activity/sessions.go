package activity

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"familiar/model"
	"familiar/model/words"
	"familiar/ward/ledger"
	"familiar/ward/sessions"
	"familiar/ward/store"
	"familiar/ward/wire"
)

const (
	idPrefix = "s-"
	maxFiles = 500
)

// Record answers questions about the judged calls of a workspace.
type Record struct {
	Store    *store.Store
	Recorder *sessions.Recorder
}

// view has every call that has been judged so far.
func (r Record) view() store.View {
	_ = r.Recorder.Flush() // that fault shows in the overview, and what is stored can still be read
	return r.Store.View()
}

// Sessions lists the sessions that made calls in a period.
func (r Record) Sessions(p wire.SessionsParams) (wire.SessionList, error) {
	view := r.view()
	period := ledger.Period{From: p.From, To: p.To}
	only, err := findSession(view, p.Session)
	if err != nil {
		return wire.SessionList{}, err
	}
	counted, err := view.Ledger.CallSessions(period)
	if err != nil {
		return wire.SessionList{}, err
	}
	list := wire.SessionList{Sessions: []model.Session{}}
	projects := map[string]string{}
	notes := newNoteReader(view)
	for _, row := range counted {
		if only != 0 && row.ID != only {
			continue
		}
		session := sessionOf(row, view.Paths.Workspace)
		if projects[session.Cwd] == "" {
			projects[session.Cwd] = model.ProjectOf(session.Cwd)
		}
		session.Project = projects[session.Cwd]
		if !p.Brief {
			session.Remembered = notes.of(session)
			if err := highlight(&session, view, ledger.CallFilter{Session: row.ID, Period: period}); err != nil {
				return wire.SessionList{}, err
			}
		}
		list.Sessions = append(list.Sessions, session)
	}
	list.Earlier, list.Later, err = view.Ledger.CallsAround(period)
	return list, err
}

func sessionOf(row ledger.CallSession, workspace string) model.Session {
	cwd := absolute(workspace, row.Cwd)
	files := make([]string, len(row.Files))
	for i, file := range row.Files {
		files[i] = absolute(cwd, file)
	}
	slices.Sort(files)
	files = slices.Compact(files)
	return model.Session{
		ID: idOf(row.ID), Name: row.Name, Harness: row.Harness, Cwd: cwd,
		First: row.First, Last: row.Last, Calls: row.Calls, Stops: row.Stops, Quarters: row.Quarters,
		Files: files[:min(len(files), maxFiles)], MoreFiles: max(len(files)-maxFiles, 0),
	}
}

func absolute(folder, path string) string {
	if filepath.IsAbs(path) || strings.HasPrefix(path, "~") {
		return path
	}
	return filepath.Join(folder, path)
}

func idOf(number int64) string { return idPrefix + strconv.FormatInt(number, 10) }

// findSession takes our id of a session, or the start of the harness's. It returns zero for an empty text.
func findSession(view store.View, text string) (int64, error) {
	if text == "" {
		return 0, nil
	}
	if digits, ours := strings.CutPrefix(strings.ToLower(text), idPrefix); ours {
		number, _ := strconv.ParseInt(digits, 10, 64)
		calls, err := view.Ledger.Calls(ledger.CallFilter{Session: number, Limit: 1})
		if err != nil || number > 0 && len(calls) > 0 {
			return number, err
		}
	}
	const enoughToName = 3
	found, err := view.Ledger.SessionsNamed(text, enoughToName)
	switch {
	case len(found) == 0:
		return 0, cmp.Or[error](err,
			model.Errorf("no session is called %q", text).WithHint("`familiar activity` lists a day's sessions"))
	case len(found) == 1 || found[0].Name == text:
		return found[0].ID, nil
	}
	var ids []string
	for _, session := range found {
		ids = append(ids, idOf(session.ID))
	}
	return 0, model.Errorf("several sessions start with %q", text).
		WithHint("give more of the name, or an id such as %s", words.Few(ids))
}
