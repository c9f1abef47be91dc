package store

import (
	"errors"

	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

// writeAttempts bounds how often a write starts over because another program got in first.
const writeAttempts = 50

// ErrOvertaken makes an Update look at the disk again and start over.
var ErrOvertaken = model.Errorf("another program keeps changing the file").
	WithHint("try again when it is quiet")

// errTaken means that a plan tried to change an item that an Update has taken.
var errTaken = errors.New("the item is being decided")

// Stage is a part of an Update that can be slow. It holds the files lock there, and no other.
type Stage string

// The stages, in order.
const (
	// Surveyed is the end of a look at the disk, before what it found is stored.
	Surveyed Stage = "surveyed"
	// Planned follows the plan, and so its gates.
	Planned Stage = "planned"
	// Storing follows each instalment of versions that is stored ahead of a large commit.
	Storing Stage = "storing"
	// Replaced follows the sync of the new files, before the commit that confirms them.
	Replaced Stage = "replaced"
)

func (s *Store) reached(stage Stage) {
	if s.options.OnStage != nil {
		s.options.OnStage(stage)
	}
}

// View returns the workspace for reading. It takes no lock.
func (s *Store) View() View {
	return View{
		Paths: s.options.Paths, Disk: s.disk, Ledger: s.ledger, Secrets: s.secrets,
		Policy: s.policy.Load(), Now: s.Now(), store: s,
	}
}

// UpdateRecords commits a plan that changes no file. Verdicts wait for it, so it must be quick.
// A plan that changes a taken item is run again once the Update that took it has ended.
func (s *Store) UpdateRecords(plan func(*Tx) error) error {
	err := s.updateRecordsOnce(plan)
	if !errors.Is(err, errTaken) {
		return err
	}
	s.files.Lock()
	defer s.files.Unlock()
	return s.updateRecordsOnce(plan)
}

func (s *Store) updateRecordsOnce(plan func(*Tx) error) error {
	s.records.Lock()
	defer s.records.Unlock()
	t := s.newTx()
	t.holdsRecords = true
	defer t.finish()
	if err := plan(t); err != nil {
		return err
	}
	return t.commit(nil)
}

// Update looks at the disk, lets a plan fill a transaction, and commits it.
// If another program changes a file meanwhile, the plan runs again.
func (s *Store) Update(plan func(*FileTx) error) error {
	_, err := s.update(plan)
	return err
}

// UpdateWithReceipt is Update for a plan whose last event is what the person can undo.
func (s *Store) UpdateWithReceipt(plan func(*FileTx) (wire.Receipt, error)) (wire.Receipt, error) {
	var receipt wire.Receipt
	events, err := s.update(func(t *FileTx) (err error) {
		receipt, err = plan(t)
		return err
	})
	if err != nil {
		return wire.Receipt{}, err
	}
	if len(events) > 0 {
		receipt.Event = events[len(events)-1].ID
	}
	return receipt, nil
}

// Survey only looks at the disk, and stores what it finds.
func (s *Store) Survey() error {
	s.files.Lock()
	defer s.files.Unlock()
	return s.survey()
}

func (s *Store) update(plan func(*FileTx) error) ([]*ledger.Entry, error) {
	s.files.Lock()
	defer s.files.Unlock()
	for attempt := 1; ; attempt++ {
		if err := s.survey(); err != nil {
			return nil, err
		}
		events, err := s.runFileTx(func(t *FileTx) error {
			defer s.reached(Planned)
			return plan(t)
		})
		if errors.Is(err, ErrOvertaken) && attempt < writeAttempts {
			continue
		}
		if err == nil && len(events) > 0 {
			// The write stands even if this fails; the next look reports it.
			s.LogFault("the look after a write failed", s.survey())
		}
		return events, err
	}
}

// runFileTx commits one plan, and returns its events. The caller holds the files lock.
func (s *Store) runFileTx(plan func(*FileTx) error) ([]*ledger.Entry, error) {
	t := &FileTx{Tx: s.newTx()}
	defer s.taken.Clear()
	defer t.finish()
	if err := plan(t); err != nil {
		return nil, err
	}
	return t.Entries(), t.commit()
}
