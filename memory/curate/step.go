package curate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"familiar/memory/notes"
	"familiar/model"
	"familiar/model/textdiff"
)

// Step is any number of changes to a workspace's kept files, each made on top of the last.
// It writes nothing. After an error it must not be used again.
type Step struct {
	layout notes.Layout
	read   func(file string) ([]byte, error)
	// files has each file that an edit was made to, in order.
	files []model.Change
}

// NewStep starts from the files that read gives, with nil for a missing one. A nil read is the disk.
func NewStep(layout notes.Layout, read func(file string) ([]byte, error)) *Step {
	if read == nil {
		read = func(file string) ([]byte, error) { return notes.Read(layout.Workspace, file) }
	}
	return &Step{layout: layout.Remembering(), read: read}
}

// Result is one change, made.
type Result struct {
	// Edit is the one that the person asked for.
	Edit
	// Edits has that one and those that follow from it, such as a line in an index, in order.
	Edits []Edit
}

// Changes returns what the step does to each file. Nil content means no file.
func (s *Step) Changes() []model.Change {
	return slices.DeleteFunc(slices.Clone(s.files), func(c model.Change) bool {
		return textdiff.SameFile(c.Before, c.After)
	})
}

// Content returns a file as the step has left it so far.
func (s *Step) Content(file string) ([]byte, error) {
	if at := s.placeOf(file); at >= 0 {
		return s.files[at].After, nil
	}
	return s.read(file)
}

// Document is Content, parsed.
func (s *Step) Document(file string) (notes.Document, error) {
	content, err := s.Content(file)
	return s.layout.File(file).Parse(content), err
}

func (s *Step) placeOf(file string) int {
	return slices.IndexFunc(s.files, func(c model.Change) bool { return c.Path == file })
}

// Find returns the notes with these ids or prefixes. It looks in first, if that is given, and then in
// the memory file, so a prefix need only be unique there. The other files are read only if need be.
func (s *Step) Find(ids []string, first string) ([]notes.Note, error) {
	found := make([]notes.Note, len(ids))
	missing := make([]int, len(ids))
	for i := range ids {
		missing[i] = i
	}
	var failure error
	for _, files := range []func() []string{
		func() []string { return []string{cmp.Or(first, s.layout.Main)} },
		func() []string { return []string{s.layout.Main} },
		s.allFiles,
	} {
		if len(missing) == 0 {
			break
		}
		pool, err := s.notesOf(files())
		if err != nil {
			return nil, err
		}
		failure = nil
		missing = slices.DeleteFunc(missing, func(i int) bool {
			found[i], err = pool.Note(ids[i])
			if failure == nil || !errors.Is(err, notes.ErrNoSuchNote) && err != nil {
				failure = err
			}
			return err == nil
		})
		if failure != nil && !errors.Is(failure, notes.ErrNoSuchNote) {
			break
		}
	}
	return found, failure
}

func (s *Step) allFiles() []string {
	files := s.layout.Files()
	for _, changed := range s.files {
		if !slices.Contains(files, changed.Path) {
			files = append(files, changed.Path)
		}
	}
	return files
}

// notesOf pools the notes of some files. Among several, one that cannot be read hides only its own.
func (s *Step) notesOf(files []string) (pool notes.Document, err error) {
	for _, file := range files {
		doc, err := s.Document(file)
		if err != nil && len(files) == 1 {
			return pool, err
		}
		pool.Notes = append(pool.Notes, doc.Notes...)
	}
	return pool, nil
}

// Apply makes a change that has been through [Vet].
func (s *Step) Apply(change Change) (Result, error) {
	change, named, err := s.resolve(change)
	if err != nil {
		return Result{}, err
	}
	return s.apply(change, named)
}

// resolve makes a change's file and ids whole, and returns its notes.
func (s *Step) resolve(change Change) (_ Change, named []notes.Note, err error) {
	if err := s.layout.Writable(); err != nil {
		return change, nil, err
	}
	if change.File != "" {
		if change.File, err = s.layout.Target(change.File); err != nil {
			return change, nil, err
		}
	}
	switch {
	case (change.Op == OpReword || change.Op == OpMove) && len(change.Notes) != 1:
		return change, nil, fmt.Errorf("%s takes one entry", change.Op)
	case (change.Op == OpRetire || change.Op == OpArchive) && len(change.Notes) == 0:
		return change, nil, notes.ErrNoSuchNote
	}
	if named, err = s.Find(s.renamed(change.Notes), change.File); err != nil {
		return change, nil, err
	}
	change.Notes = notes.IDs(named)
	return change, named, nil
}

// renamed returns the ids that notes of the memory file have now. An earlier change of the step
// gives a repeated line another id if it takes out the line's first use.
func (s *Step) renamed(ids []string) []string {
	at := s.placeOf(s.layout.Main)
	if at < 0 || len(ids) == 0 {
		return ids
	}
	file := s.layout.File(s.layout.Main)
	before := sync.OnceValue(func() notes.Document { return file.Parse(s.files[at].Before) })
	now := file.Parse(s.files[at].After)
	present := now.IDs()
	ids = slices.Clone(ids)
	for i, id := range ids {
		if present[id] {
			continue
		}
		if earlier, err := before().Note(id); err == nil {
			if note, ok := now.Counterpart(earlier); ok {
				ids[i] = note.ID
			}
		}
	}
	return ids
}

func (s *Step) apply(change Change, named []notes.Note) (Result, error) {
	m := making{Step: s}
	var asked Edit
	switch file := cmp.Or(change.File, s.layout.Main); change.Op {
	case OpAdd:
		asked = m.add(file, change)
	case OpReword:
		asked = m.reword(named[0], change)
	case OpMove:
		asked = m.move(named[0], change)
	case OpRetire:
		asked = m.retire(named)
	case OpArchive:
		asked = m.archive(named, file, change.Section)
	default:
		asked = m.edit(file, change)
	}
	return Result{Edit: asked, Edits: m.edits}, m.err
}

// Replay makes another step's edits to this one's files: to the committed versions, say.
func (s *Step) Replay(edits []Edit) ([]Edit, error) {
	replayed := make([]Edit, len(edits))
	for i, edit := range edits {
		doc, err := s.Content(edit.File)
		if err == nil {
			replayed[i], err = edit.Replay(doc)
		}
		if err != nil {
			return nil, err
		}
		s.record(replayed[i])
	}
	return replayed, nil
}

func (s *Step) record(edit Edit) {
	if at := s.placeOf(edit.File); at >= 0 {
		s.files[at].After = edit.Content
		return
	}
	s.files = append(s.files, model.Change{Path: edit.File, Before: edit.Before, After: edit.Content})
}
