package inbox

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"familiar/model"
	"familiar/ward/habits"
	"familiar/ward/judge"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// grantEnds is when an approval that is given now lapses.
func grantEnds(scope model.Scope, now time.Time) time.Time {
	switch scope {
	case model.ForProject:
		return now.AddDate(1000, 0, 0)
	case model.ForSession:
		return now.AddDate(0, 0, 7)
	default:
		return now.AddDate(0, 0, 1)
	}
}

func grant(t *store.FileTx, item ledger.Item, d wire.DecideParams) (string, error) {
	entry := itemEvent(item, model.ProposalApproved, model.DecisionApproved)
	entry.Note = d.Note
	item.Scope = d.Reach()
	var changes []store.FileChange
	var message string
	switch item.Scope {
	case model.Once:
		message = "Approved " + item.ID + "; it may run once, within a day"
	case model.ForSession:
		if item.Session == "" || item.Asker == "" {
			return "", model.Errorf("%s names no session", item.ID).WithHint("approve it once instead")
		}
		entry.Summary += " for its session"
	case model.ForProject:
		if item.Project == "" {
			return "", model.Errorf("%s names no project", item.ID).WithHint("approve it once instead")
		}
		entry.Summary += " for the project " + item.ProjectName()
	case model.Always:
		if item.Pattern == "" {
			return "", model.Errorf("%s has no pattern that could be allowed from now on", item.ID).
				WithHint("approve it once, or for its session or project")
		}
		change, err := EditPolicy(t, habits.AllowPattern, item.Entries())
		if err != nil {
			return "", err
		}
		changes = append(changes, change)
		entry.Type = model.PrincipalWrite
		entry.Summary += " and allowed its pattern"
		message = fmt.Sprintf("Approved %s and allowed %q from now on", item.ID, item.Grantable())
	default:
		return "", model.Errorf("%q is not a scope", item.Scope).WithHint("use once, session, project or always")
	}
	t.ApplyByPerson(entry, changes...)
	end(t.Tx, item, moveApprove, d.Note)
	return cmp.Or(message, entry.Summary), nil
}

// EntryEdit allows or disallows one entry in the text of a policy file.
type EntryEdit func(policy []byte, entry string) ([]byte, error)

// EditPolicy makes an edit for each entry, to the policy file on disk and again to its committed version.
func EditPolicy(t *store.FileTx, edit EntryEdit, entries []string) (store.FileChange, error) {
	editAll := func(policy []byte) (_ []byte, err error) {
		for _, entry := range entries {
			if policy, err = edit(policy, entry); err != nil {
				break
			}
		}
		return policy, err
	}
	path := t.Policy.Path(model.PolicyFile)
	disk, committed, err := t.Both(path)
	if err != nil {
		return store.FileChange{}, err
	}
	onDisk, diskErr := editAll(disk)
	inForce, committedErr := editAll(committed)
	return store.FileChange{
		Path:      path,
		Disk:      store.Sides{Before: disk, After: onDisk},
		Committed: store.Sides{Before: committed, After: inForce},
	}, cmp.Or(diskErr, committedErr)
}

// Withdraw ends the grant of an approved action, on the record.
func Withdraw(t *store.Tx, id string) error {
	item, _, err := t.Item(id)
	if err != nil {
		return err
	}
	if phaseOf(item) != granted {
		return HasRunError(id)
	}
	entry := itemEvent(item, model.ProposalVetoed, model.DecisionWithdrawn)
	entry.Summary = "Withdrew the approval of " + id
	t.RecordByPerson(entry)
	end(t, item, moveClose, "your person withdrew their approval")
	return nil
}

func expireGrants(t *store.Tx) {
	for _, item := range t.Live() {
		if phaseOf(item) != granted || item.GrantedUntil.After(t.Now) || t.IsTaken(item.ID) {
			continue
		}
		end(t, item, moveClose, "the approval expired")
	}
}

// Lift returns the ruling on a call that a judge asks about, given the grants for its session and its
// project. Only the very call that the person saw counts as Approved.
func (in *Inbox) Lift(view store.View, by *judge.Judge, call model.Call, asked judge.Ruling) judge.Ruling {
	standing := slices.DeleteFunc(slices.Clone(view.Live()), func(item ledger.Item) bool {
		return !item.Scope.IsStanding() || !item.GrantedUntil.After(view.Now)
	})
	if len(standing) == 0 {
		return asked
	}
	dir := in.folderOf(call)
	key := actionKey(call, dir)
	asker := askerOf(call)
	standing = slices.DeleteFunc(standing, func(item ledger.Item) bool {
		return item.Scope == model.ForSession && item.Asker != asker || leavesProject(item, dir)
	})
	if at := slices.IndexFunc(standing, func(item ledger.Item) bool { return item.Key == key }); at >= 0 {
		ruling := grantedBy(standing[at], asked)
		ruling.Approved = true
		return ruling
	}
	standing = slices.DeleteFunc(standing, func(item ledger.Item) bool { return item.Pattern == "" })
	lifted, dirs := liftBy(by, call, asked, standing)
	isLeft := func(item ledger.Item) bool { return leavesProject(item, dirs...) }
	if slices.ContainsFunc(standing, isLeft) {
		lifted, _ = liftBy(by, call, asked, slices.DeleteFunc(standing, isLeft))
	}
	return lifted
}

// leavesProject reports whether a grant is for a project, and one of the folders may lie outside that.
func leavesProject(grant ledger.Item, dirs ...string) bool {
	return grant.Scope == model.ForProject &&
		slices.ContainsFunc(dirs, func(dir string) bool { return !model.InProject(grant.Project, dir) })
}

// liftBy judges a call with the patterns of some grants allowed, and returns where it would work.
func liftBy(by *judge.Judge, call model.Call, asked judge.Ruling, grants []ledger.Item) (judge.Ruling, []string) {
	answers := func(entry string) bool { return entry == asked.Pattern || judge.ShareCredentials(entry, asked.Pattern) }
	at := slices.IndexFunc(grants, func(item ledger.Item) bool { return slices.ContainsFunc(item.Entries(), answers) })
	if at < 0 {
		return asked, nil
	}
	var patterns []string
	for _, item := range grants {
		patterns = append(patterns, item.Entries()...)
	}
	ruling, dirs := by.JudgeAllowing(call, patterns)
	if ruling.Effect == model.Allow {
		ruling = grantedBy(grants[at], asked)
	}
	return ruling, dirs
}

// grantedBy changes only the verdict. The call still does all that the judge saw.
func grantedBy(item ledger.Item, ruling judge.Ruling) judge.Ruling {
	ruling.Verdict = model.Verdict{
		Effect: model.Allow, Layer: ruling.Layer, Rule: "approved for this " + string(item.Scope), Item: item.ID,
	}
	return ruling
}
