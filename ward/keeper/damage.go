package keeper

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"familiar/model"
	"familiar/ward/store"
	"familiar/ward/wire"
)

var errDamaged = errors.New("the file is damaged")

func isDamage(err error) bool {
	if fault, ok := errors.AsType[*sqlite.Error](err); ok {
		// The statements never change, so a plain error means that the tables have.
		code := fault.Code() & 0xff
		return code == codes.SQLITE_CORRUPT || code == codes.SQLITE_NOTADB || code == codes.SQLITE_ERROR
	}
	return errors.Is(err, errDamaged) || errors.Is(err, sql.ErrNoRows)
}

// Check reads every copy, so that the next look replaces a damaged one while its file is still there.
func (k *Keeper) Check(ctx context.Context) {
	k.mu.Lock()
	defer k.mu.Unlock()
	// The shelf notes damage by itself, and a look reports any other fault.
	copies, err := k.shelf.records(`true`)
	for i := 0; i < len(copies) && err == nil && ctx.Err() == nil; i++ {
		_, err = k.shelf.content(copies[i])
	}
}

// Problems says why the logs are not being copied, if they are not.
func (k *Keeper) Problems() []model.Problem {
	if fault := k.fault.Load(); fault != nil {
		return []model.Problem{*fault}
	}
	return nil
}

func (k *Keeper) noteFault(err error) {
	var fault *model.Problem
	if err != nil {
		fault = new(store.ProblemOf(FileName, err))
	}
	if before := k.fault.Swap(fault); (before == nil) != (fault == nil) {
		k.store.Updates().Announce(wire.Update{Overview: true})
	}
}

// mending runs a use of the shelf, and again on a new file if that is damaged. The caller holds mu.
func (k *Keeper) mending(use func() error) error {
	if !k.shelf.needsRemaking() {
		if err := use(); !k.shelf.needsRemaking() {
			return err
		}
	}
	k.records = nil
	if err := k.shelf.remake(); err != nil {
		return err
	}
	k.store.LogFault("the file of copies was made again, with those that could be read", errDamaged)
	return use()
}

// needsRemaking is also true of a file that was deleted while it was open.
func (s *shelf) needsRemaking() bool {
	isOpen, exists := s.presence()
	return s.damaged.Load() || isOpen && !exists
}

// remake replaces the file by one with the copies that can still be read, since some may be all that is
// left of a log. The damaged file is not kept, because forget could not reach into it.
func (s *shelf) remake() error {
	copies, _ := s.records(`true`) // as many as can be listed
	s.removeSuccessor()
	next := &shelf{path: s.successor()}
	_, err := next.open()
	saved := batch{shelf: next, err: s.explain(err)}
	for _, r := range copies {
		content, err := s.content(r)
		if err == nil {
			saved.put(r, content)
		} else if !isDamage(err) {
			return errors.Join(err, next.close())
		}
	}
	if err := cmp.Or(saved.flush(), next.close()); err != nil {
		return err
	}
	return s.explain(s.giveWay())
}

func (s *shelf) giveWay() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = s.close() // nothing more is wanted of it
	// SQLite would play the old file's journal over the new one.
	if err := os.Remove(s.path + journal); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	err := os.Rename(s.successor(), s.path)
	s.damaged.Store(err != nil)
	return err
}

// journal ends the name of the file that SQLite keeps beside another during a write.
const journal = "-journal"

func (s *shelf) successor() string { return s.path + ".new" }

// removeSuccessor removes what a remaking that was cut short has left, if anything.
func (s *shelf) removeSuccessor() {
	_ = os.Remove(s.successor())
	_ = os.Remove(s.successor() + journal)
}
