package store

import (
	"errors"
	"time"

	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/store/disk"
)

// Backup is a checked copy of a backup, ready to become a workspace's ledger. Discard it in the end.
type Backup struct {
	// Workspace is the one that it was taken of.
	Workspace string
	Events    int

	staged *ledger.Staged
	paths  model.Paths
}

// StageBackup checks a backup and fits a copy of it to the workspace. It changes nothing else.
func StageBackup(paths model.Paths, file string, watch ledger.Watcher) (*Backup, error) {
	if err := disk.MakePrivate(paths.State); err != nil {
		return nil, err
	}
	staged, err := ledger.Stage(paths.State, file, watch)
	if err != nil {
		return nil, err
	}
	b := &Backup{Events: staged.Events, staged: staged, paths: paths}
	if err := b.fit(); err != nil {
		b.Discard()
		return nil, err
	}
	return b, nil
}

// fit takes out of the copy whatever would act by itself. Since the backup, the person may have
// vetoed that proposal, the agent may have used that pass, and that write may have been confirmed.
func (b *Backup) fit() error {
	start, startErr := originSetting.Get(b.staged.Ledger)
	live, liveErr := b.staged.LiveItems()
	if err := errors.Join(startErr, liveErr); err != nil {
		return err
	}
	var batch ledger.Batch
	b.Workspace = start.Workspace
	start.Workspace = b.paths.Workspace
	originSetting.Set(&batch, start)
	intent.Set(&batch, nil)
	for _, item := range live {
		item.GrantedUntil = time.Time{}
		if item.Kind == model.KindProposal {
			item.LeaveToPerson("it came back with a backup")
		}
		batch.Put(item)
	}
	return b.staged.Commit(&batch)
}

// Install makes the copy the workspace's ledger, and returns where the one that it replaces is kept.
// No enforcer may be running.
func (b *Backup) Install(now time.Time) (replaced string, err error) {
	lock, err := disk.LockWorkspace(b.paths.Workspace)
	if errors.Is(err, disk.ErrLocked) {
		return "", model.Errorf("%w by another command, so nothing was restored", err).
			WithHint("try again when it has ended")
	}
	if err != nil {
		return "", err
	}
	defer lock.Release()
	return b.staged.Install(now)
}

// Discard removes what is left of the copy.
func (b *Backup) Discard() { b.staged.Discard() }
