package enforcer

import (
	"cmp"
	"os"
	"slices"

	"familiar/model"
	"familiar/ward"
	"familiar/ward/connect"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

func (e *enforcer) overview(peer, wire.None) (wire.Snapshot, error) {
	p, found := e.policy.Load(), e.findings.Load()
	snapshot := wire.Snapshot{
		Identity: p.identity, Workspace: e.Paths.Workspace, MemoryFile: p.memoryFile,
		Enforcer: cmp.Or(e.Mode, wire.Down), AgentSocket: e.Paths.AgentSocket, Ward: wardState(p, found),
		Problems: e.problems(p, found), Items: []model.Item{},
		Callers: e.recorder.lastCalls(), Connected: connect.Wired(e.Paths), FirstSight: e.firstSight,
		Properties: ward.Check(func(path string) []byte {
			if path == model.MemoryFile && p.committed[p.memoryFile] != "" {
				return []byte{}
			}
			return p.texts[path]
		}).Properties,
	}
	if e.Mode != "" {
		snapshot.PID = os.Getpid()
	}
	for _, item := range e.waiting() {
		listed := shown(item)
		listed.Call, listed.Why = shorten(listed.Call, maxListedCall), shorten(listed.Why, maxListedCall)
		snapshot.Items = append(snapshot.Items, listed)
	}
	return snapshot, nil
}

func shown(item ledger.Item) model.Item {
	if item.Stale && item.State == model.Waiting {
		item.Alerts = append(slices.Clone(item.Alerts), listFiles(item.Files)+" changed after this was proposed, so it cannot apply.")
	}
	return item.Item
}

func wardState(p *policy, found *findings) wire.WardState {
	switch {
	case p.hasWard() && p.ward == nil:
		return wire.WardBroken
	case p.ward == nil:
		return wire.WardNone
	case found.wardDrifted:
		return wire.WardDrifted
	}
	return wire.WardSealed
}

func (e *enforcer) problems(p *policy, found *findings) []model.Problem {
	problems := slices.Concat(p.wardProblems, found.problems, p.habits().Problems, p.ward.Broken(p.identity))
	if fault := e.fault.Load(); fault != nil {
		problems = append(problems, problemOf(ledger.FileName, *fault))
	}
	if _, err := e.mirrorPath(p); err != nil {
		problems = append(problems, problemOf(model.WardFile, err))
	}
	return problems
}

func (e *enforcer) show(_ peer, ref wire.Ref) (wire.Detail, error) {
	item, err := e.find(ref.ID)
	if err != nil {
		return wire.Detail{}, err
	}
	if item.State == model.Waiting {
		e.lastShown.Store(item.ID, item.Revision)
	}
	changes, err := e.shownChanges(item.Versions)
	return wire.Detail{Item: shown(item), Changes: changes, Evidence: append([]model.Evidence{}, item.Evidence...)}, err
}
