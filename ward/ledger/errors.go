package ledger

import (
	"errors"
	"fmt"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"familiar/model"
)

var (
	// ErrNotFound means that no event or session has the id.
	ErrNotFound = errors.New("not found")
	// ErrErased means that forget has erased a version, or some of it.
	ErrErased = errors.New("that version was erased by `familiar forget`")
	// ErrSuperseded means that a waiting item let go of a version when it got a later one.
	ErrSuperseded = errors.New("that version was replaced by a later one while it waited")
)

// damage is stored data that SQLite reads, but that makes no sense.
type damage struct{ error }

func damagef(format string, args ...any) error { return damage{fmt.Errorf(format, args...)} }

// sqliteCode returns the primary result code of a SQLite error, and zero for any other.
func sqliteCode(err error) int {
	if fault, ok := errors.AsType[*sqlite.Error](err); ok {
		return fault.Code() & 0xff
	}
	return 0
}

func isDamage(err error) bool {
	_, senseless := errors.AsType[damage](err)
	return senseless || sqliteCode(err) == codes.SQLITE_CORRUPT || sqliteCode(err) == codes.SQLITE_NOTADB
}

// causeOf takes off what explain has put around an error.
func causeOf(err error) error {
	if cause, ok := errors.AsType[damage](err); ok {
		return cause
	}
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		return cause
	}
	return err
}

// explain names the ledger in an error of SQLite's or in damage, with the way out.
func (l *Ledger) explain(err error) error {
	if _, explained := errors.AsType[*model.Error](err); explained {
		return err
	}
	if isDamage(err) {
		return l.damaged(err)
	}
	switch sqliteCode(err) {
	case 0:
		return err
	case codes.SQLITE_FULL, codes.SQLITE_IOERR:
		return model.Errorf("cannot write the ledger %s: %w", l.path, err).
			WithHint("the disk may be full; free some space and try again")
	case codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN, codes.SQLITE_PERM:
		return model.Errorf("cannot write the ledger %s: %w", l.path, err).
			WithHint("make it and its folder writable")
	}
	return model.Errorf("the ledger %s: %w", l.path, err)
}

func (l *Ledger) damaged(err error) error {
	return model.Errorf("the ledger %s is damaged: %w", l.path, err).
		WithHint("put back a backup with `familiar backup --restore FILE`, " +
			"or move it aside to start anew from the files on disk; the workspace is untouched")
}
