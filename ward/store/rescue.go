package store

import (
	"errors"
	"io"
	"os"
	"slices"
	"syscall"
	"time"

	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/store/disk"
)

// LateWrites is how long a replaced file is watched.
const LateWrites = time.Second

// displaced is a file that a write replaced. Other programs share no lock with
// us, so one that had it open may still write to it, and would lose those bytes.
type displaced struct {
	file       *os.File
	path, real string
	// kept is the version that the ledger has of it. hash and size are of all that has been passed on.
	kept, hash string
	size       int64
	stamp      string
	until      time.Time
}

func (r *writer) watchDisplaced(s *swap) {
	if s.old != nil && s.After != "" && s.seen.Sys().(*syscall.Stat_t).Nlink == 1 {
		r.displaced = append(r.displaced, &displaced{
			file: s.old, path: s.Path, real: s.real(),
			kept: s.Before, hash: s.Before, size: s.oldSize, until: time.Now().Add(LateWrites),
		})
		s.old = nil
	}
}

// rescue passes on what was appended to replaced files, and keeps any other
// late change in History. last gives up watching them.
func (s *Store) rescue(last bool) error {
	var errs []error
	s.writer.displaced = slices.DeleteFunc(s.writer.displaced, func(d *displaced) bool {
		over := last || time.Now().After(d.until)
		errs = append(errs, s.rescueOne(d, over))
		if over {
			_ = d.file.Close()
		}
		return over
	})
	return errors.Join(errs...)
}

func (s *Store) rescueOne(d *displaced, over bool) error {
	info, err := d.file.Stat()
	if err != nil || disk.Stamp(info) == d.stamp {
		return err
	}
	start, _, err := ledger.HashCopy(io.Discard, io.NewSectionReader(d.file, 0, d.size))
	if err != nil {
		return err
	}
	if start == d.hash {
		passedOn := d.size
		if d.hash, d.size, err = disk.HashOpen(d.file); err != nil {
			return err
		}
		d.stamp = disk.Stamp(info)
		return appendTo(d.real, io.NewSectionReader(d.file, passedOn, d.size-passedOn))
	}
	if !over {
		return nil
	}
	_, err = s.runFileTx(func(t *FileTx) error {
		late := model.Step{Before: d.kept}
		err := disk.StreamOpen(d.file, func(content io.Reader, size int64) (err error) {
			late.After, err = t.keepFrom(content, size)
			return err
		})
		t.Record(&ledger.Entry{Event: model.Event{
			Type: model.ProposalSubmitted, Kind: model.KindObserved,
			Summary: "Kept a version of " + d.path + " that another program saved during our write",
		}}, model.Version{Path: d.path, Offered: late})
		return err
	})
	return err
}

func appendTo(path string, content *io.SectionReader) error {
	if content.Size() <= 0 {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
