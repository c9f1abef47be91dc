package connect

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"familiar/model"
	"familiar/model/words"
	"familiar/ward/harness"
)

// Plan is a connection, and the changes that make or undo it. Their paths are absolute.
type Plan struct {
	Connection Connection
	Changes    []model.Change
}

// Connect plans the wiring of c. Known is the workspace's record.
func Connect(c Connection, known []Connection) (Plan, error) {
	c.Edition = edition
	plan := Plan{Connection: c}
	if i := slices.IndexFunc(known, c.SameSpot); i >= 0 {
		plan.Connection.Folders = known[i].Folders
	}
	for _, p := range c.parts() {
		before, err := readSettings(p.path)
		if err != nil {
			return Plan{}, err
		}
		after, err := p.add(string(before))
		if err != nil {
			return Plan{}, p.fault(err)
		}
		earlier, _ := originOf(p.path, known)
		after, switches, err := c.switchOff(p, after, earlier.Switches)
		if err != nil {
			return Plan{}, p.fault(err)
		}
		if after != string(before) {
			plan.Changes = append(plan.Changes, model.Change{Path: p.path, Before: before, After: []byte(after)})
		}
		plan.Connection.Origins = append(plan.Connection.Origins, p.origin(before, after, switches, known))
		plan.Connection.Folders = addMissingFolders(plan.Connection.Folders, p.path)
	}
	plan.planIgnoring(plan.Connection.localFiles())
	return plan, plan.planLeavingFormer(known)
}

// planLeavingFormer takes our wiring out of shared files, whichever machine put it there.
func (p *Plan) planLeavingFormer(known []Connection) error {
	for _, former := range p.Connection.formerParts() {
		before, _ := readSettings(former.path) // one that cannot be read wires nothing
		if !bytes.Contains(before, []byte(ourName)) {
			continue
		}
		if err := p.planRemoval(former, before, known); err != nil {
			return err
		}
	}
	return nil
}

// planRemoval takes our part out of a file. One that is not on the record goes, if nothing else is in it.
func (p *Plan) planRemoval(ours part, before []byte, recorded []Connection) error {
	origin, found := originOf(ours.path, recorded)
	if !found {
		origin.Created = bytes.Contains(before, []byte(ourName))
	}
	after, err := ours.restore(before, origin)
	if err != nil {
		return ours.fault(err)
	}
	if after == nil || !bytes.Equal(before, after) && len(bytes.TrimSpace(before)) > 0 {
		p.Changes = append(p.Changes, model.Change{Path: ours.path, Before: before, After: after})
	}
	return nil
}

// addMissingFolders adds the folders that writing the file will make.
func addMissingFolders(folders []string, file string) []string {
	for dir := filepath.Dir(file); !exists(dir) && !slices.Contains(folders, dir); dir = filepath.Dir(dir) {
		folders = append(folders, dir)
	}
	return folders
}

// origin works out what disconnecting should leave, given that the file goes from before to after now.
func (p part) origin(before []byte, after string, switches []Switch, known []Connection) Origin {
	origin := Origin{Path: p.path, Created: before == nil, Wired: digest(after), Switches: switches}
	original := string(before)
	if earlier, found := originOf(p.path, known); found && before != nil {
		origin.Created = earlier.Created
		restored, _ := p.restore(before, earlier) // add has just read it
		original = string(restored)
	} else if mentionsHook(before) || string(before) == after { // wired, though not on this record
		restored, _ := p.restore(before, Origin{Created: true})
		origin.Created = restored == nil
		original = string(restored)
	}
	if rest, _, _ := p.without(after, switches); rest != original && (original != "" || !origin.Created) {
		origin.Content = &original
	}
	return origin
}

func originOf(path string, known []Connection) (Origin, bool) {
	for _, c := range known {
		for _, origin := range c.Origins {
			if origin.Path == path {
				return origin, true
			}
		}
	}
	return Origin{}, false
}

// restore returns the file without our part; nil if it should not exist.
func (p part) restore(content []byte, origin Origin) ([]byte, error) {
	if origin.Content != nil && origin.Wired == digest(string(content)) {
		return append([]byte{}, *origin.Content...), nil
	}
	rest, blank, err := p.without(string(content), origin.Switches)
	if err != nil || blank && origin.Created {
		return nil, err
	}
	return append([]byte{}, rest...), nil
}

// Disconnect plans the undoing of c, which need not be on the record. It leaves alone
// the files that one of the others also uses, and this user's settings once another workspace has them.
func Disconnect(c Connection, others []Connection) (Plan, error) {
	plan := Plan{Connection: c}
	parts := c.recordedParts()
	takenOver := c.Project == "" && !c.wiredInAny(parts)
	for _, p := range slices.Backward(parts) {
		before, err := readSettings(p.path)
		if err != nil {
			return Plan{}, err
		}
		outside := c.Project != "" && !c.inProject(p.path)
		if before == nil || takenOver || outside && !c.wiredIn(before) || p.servesAny(others, before) {
			continue
		}
		recorded := []Connection{c}
		if _, shared := originOf(p.path, others); shared {
			recorded = nil // its first bytes would lack the others' parts
		}
		if err := plan.planRemoval(p, before, recorded); err != nil {
			return Plan{}, err
		}
	}
	plan.planIgnoring(nil)
	return plan, plan.planLeavingFormer([]Connection{c})
}

// servesAny reports whether taking the part out of a file would take something from another connection.
func (p part) servesAny(others []Connection, content []byte) bool {
	rest, _, _ := p.remove(string(content)) // planRemoval reports a file that does not parse
	for _, other := range others {
		for _, theirs := range other.recordedParts() {
			if theirs.path == p.path && theirs.isIn(string(content)) && !theirs.isIn(rest) {
				return true
			}
		}
	}
	return false
}

func (p part) isIn(text string) bool {
	wired, err := p.add(text)
	return err == nil && wired == text
}

// recordedParts is the parts that were written, where they were, whatever the environment says now.
func (c Connection) recordedParts() []part {
	if c.Origins == nil {
		return c.parts()
	}
	var written []part
	for _, p := range c.parts() {
		isIt := func(origin Origin) bool { return filepath.Base(origin.Path) == filepath.Base(p.path) }
		if i := slices.IndexFunc(c.Origins, isIt); i >= 0 {
			p.path = c.Origins[i].Path
			written = append(written, p)
		}
	}
	return written
}

// wiredIn looks for the socket, which tells one workspace from another, in either of its spellings.
func (c Connection) wiredIn(content []byte) bool {
	return slices.ContainsFunc([]string{c.Socket, words.Shell(c.Socket)}, func(spelling string) bool {
		quoted := harness.Quote(spelling)
		return bytes.Contains(content, []byte(quoted[1:len(quoted)-1]))
	})
}

func (c Connection) wiredInAny(parts []part) bool {
	return slices.ContainsFunc(parts, func(p part) bool {
		content, _ := readSettings(p.path)
		return c.wiredIn(content)
	})
}

// TakesOver reports whether the plan replaces a hook that calls another workspace's enforcer.
func (p Plan) TakesOver() bool {
	return slices.ContainsFunc(p.Changes, func(change model.Change) bool {
		return mentionsHook(change.Before) && !p.Connection.wiredIn(change.Before)
	})
}

// Tidy removes the folders that connecting made, if they are empty.
func (c Connection) Tidy() {
	for _, dir := range slices.Backward(slices.Sorted(slices.Values(c.Folders))) {
		_ = os.Remove(dir) // one with files in it stays
	}
}

func (p part) fault(err error) error {
	return model.Errorf("%s: %w", p.path, err).
		WithHint("nothing was changed; mend the file and try again")
}

func mentionsHook(content []byte) bool { return hookMention().Match(content) }

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// readSettings returns nil for a file that is not there.
func readSettings(path string) ([]byte, error) {
	content, err := model.ReadFile(path, model.MaxDocumentBytes)
	if errors.Is(err, fs.ErrNotExist) && !exists(path) {
		return nil, nil
	}
	return content, err
}

// Write makes one change atomically, if the file is still as it was planned for.
// It writes through a symlink. The mode is for a new file; one that exists keeps its own.
func Write(change model.Change, mode fs.FileMode) error {
	current, err := readSettings(change.Path)
	switch {
	case err != nil:
		return err
	case !bytes.Equal(current, change.Before):
		return model.Errorf("%s changed in the meantime", change.Path).WithHint("run the command again")
	case change.After == nil:
		return os.Remove(change.Path)
	}
	path := change.Path
	if current == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	} else {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, change.After, mode, renameio.WithTempDir(filepath.Dir(path)))
}
