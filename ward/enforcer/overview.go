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
	p := e.policy.Load()
	found := e.findings.Load()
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
		listed.Call = shorten(listed.Call, maxListedCall)
		listed.Why = shorten(listed.Why, maxListedCall)
		snapshot.Items = append(snapshot.Items, listed)
	}
	return snapshot, nil
}

func shown(item ledger.Item) model.Item {
	if item.Stale && item.State == model.Waiting {
		item.Alerts = append(slices.Clone(item.Alerts), listFiles(item.Files)+" changed after this was proposed, so it cannot apply.")
	}
	if len(item.Executable) > 0 {
		item.Alerts = append(slices.Clone(item.Alerts), "It makes "+listFiles(item.Executable)+" executable.")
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
	problems := slices.Concat(e.hookProblems(), p.wardProblems, found.problems,
		p.habits().Problems, p.habits().Slips, p.ward.Broken(p.identity))
	if fault := e.fault.Load(); fault != nil {
		problems = append(problems, problemOf(ledger.FileName, *fault))
	}
	if _, err := e.mirrorPath(p); err != nil {
		problems = append(problems, problemOf(model.WardFile, err))
	}
	return problems
}

func (e *enforcer) show(from peer, ref wire.Ref) (wire.Detail, error) {
	return e.showFiles(from, wire.Choice{ID: ref.ID})
}

func (e *enforcer) showFiles(_ peer, choice wire.Choice) (wire.Detail, error) {
	item, err := e.find(choice.ID)
	if err != nil {
		return wire.Detail{}, err
	}
	versions, _, err := e.pick(item, choice.Files)
	if err != nil {
		return wire.Detail{}, err
	}
	detail := wire.Detail{
		Item: shown(item), Listing: []wire.ListedFile{}, Changes: []model.Change{},
		Evidence: append([]model.Evidence{}, item.Evidence...),
	}
	if item.Oversized {
		detail.Listing = []wire.ListedFile{{Path: item.Files[0], Verb: "changed"}}
		return detail, nil
	}
	for _, v := range item.Versions {
		detail.Listing = append(detail.Listing, wire.ListedFile{Path: v.Path, Verb: verbOf(v.Offered, false)})
	}
	size := 0
	for _, v := range versions[:min(len(versions), model.MaxProposalFiles)] {
		// A proposal is always shown whole.
		if size > model.MaxProposalBytes && item.Kind == model.KindDrift {
			break
		}
		changes, err := e.shownChanges([]model.Version{v})
		if err != nil {
			return wire.Detail{}, err
		}
		detail.Changes = append(detail.Changes, changes...)
		size += len(changes[0].Before) + len(changes[0].After)
	}
	return detail, nil
}
