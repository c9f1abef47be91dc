package enforcer

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"syscall"
	"time"

	"familiar/model"
	"familiar/ward/ledger"
)

// lateWrites is how long a replaced file is watched.
const lateWrites = time.Second

// displaced is a file that a write replaced. Other programs share no lock with
// us, so one that had it open may still write to it, and would lose those bytes.
type displaced struct {
	file       *os.File
	path, real string
	content    []byte
	stamp      string
	until      time.Time
}

func (e *enforcer) watchDisplaced(s *swap) {
	if s.old != nil && s.after != nil && s.seen.Sys().(*syscall.Stat_t).Nlink == 1 {
		e.displaced = append(e.displaced, &displaced{file: s.old, path: s.path, real: s.real(), content: s.before, until: time.Now().Add(lateWrites)})
		s.old = nil
	}
}

// rescue passes on what was appended to replaced files, and keeps any other
// late change in History. last gives up watching them.
func (e *enforcer) rescue(last bool) error {
	var errs []error
	e.displaced = slices.DeleteFunc(e.displaced, func(d *displaced) bool {
		over := last || time.Now().After(d.until)
		errs = append(errs, e.rescueOne(d, over))
		if over {
			_ = d.file.Close()
		}
		return over
	})
	return errors.Join(errs...)
}

func (e *enforcer) rescueOne(d *displaced, over bool) error {
	info, err := d.file.Stat()
	if err != nil || stamp(info) == d.stamp {
		return err
	}
	content, err := model.ReadOpen(d.file, model.MaxDocumentBytes)
	if err != nil {
		return err
	}
	if appended, ok := bytes.CutPrefix(content, d.content); ok {
		d.content, d.stamp = content, stamp(info)
		return appendTo(d.real, appended)
	}
	if !over {
		return nil
	}
	t := e.begin()
	t.record(&ledger.Entry{Event: model.Event{
		Type: model.ProposalSubmitted, Kind: model.KindObserved,
		Summary: "Kept a version of " + d.path + " that another program saved during our write",
	}}, revision{path: d.path, offered: step{d.content, content}})
	return t.commit()
}

func appendTo(path string, content []byte) error {
	if len(content) == 0 {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
