package enforcer

import (
	"os"
	"slices"

	"familiar/model"
	"familiar/ward"
	"familiar/ward/connect"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

func (e *enforcer) overview() (wire.Snapshot, error) {
	view := e.store.View()
	p := view.Policy
	snapshot := wire.Snapshot{
		Identity: p.Identity, Workspace: e.Paths.Workspace, MemoryFile: p.MemoryFile,
		Enforcer: e.Mode, AgentSocket: e.Paths.AgentSocket, Ward: wardState(p, view.Findings()),
		Problems: e.problems(view), Items: e.inbox.List(),
		Callers: e.recorder.LastCalls(), Connected: connect.Wired(e.Paths), FirstSight: e.store.FirstSight(),
		Properties: ward.Check(func(path string) []byte {
			if path == model.MemoryFile && p.Committed[p.MemoryFile] != "" {
				return []byte{}
			}
			return p.Texts[path]
		}).Properties,
	}
	if e.Mode != inCommand {
		snapshot.PID = os.Getpid()
	}
	return snapshot, nil
}

func wardState(p *store.Policy, found *store.Findings) wire.WardState {
	switch {
	case p.HasWard() && p.Ward == nil:
		return wire.WardBroken
	case p.Ward == nil:
		return wire.WardNone
	case found.WardDrifted:
		return wire.WardDrifted
	}
	return wire.WardSealed
}

func (e *enforcer) problems(view store.View) []model.Problem {
	p := view.Policy
	problems := slices.Concat(e.hookProblems(), connect.Outdated(e.Paths), p.WardProblems, view.Findings().Problems,
		p.Habits().Problems, p.Habits().Slips, p.Ward.Broken(p.Identity), e.notifier().Problems(),
		e.keeper.Problems())
	if fault := e.recorder.Fault(); fault != nil {
		problems = append(problems, store.ProblemOf(ledger.FileName, fault))
	}
	if err := view.MirrorError(); err != nil {
		problems = append(problems, store.ProblemOf(model.WardFile, err))
	}
	return problems
}

// hookProblems lists the harnesses whose hook calls another enforcer than this one.
func (e *enforcer) hookProblems() []model.Problem {
	var problems []model.Problem
	for _, wrong := range connect.Misdirected(e.Paths, e.SharedSocket) {
		problems = append(problems, model.Problem{
			File: wrong.File, Field: connect.HookField,
			Message: "its hook calls another folder's enforcer, as after a copy or a move, " +
				"so this ward is not in force",
			Fix: "run `familiar " + wrong.Mend + "`",
		})
	}
	return problems
}
