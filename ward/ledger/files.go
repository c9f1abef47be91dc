package ledger

import "io/fs"

// Committed returns the hash of each file's committed version. Only events change it.
func (l *Ledger) Committed() (map[string]string, error) {
	return committedIn(l.query(selectCommitted))
}

const selectCommitted = `SELECT path, hash FROM committed`

func committedIn(rows cursor) (map[string]string, error) {
	hashes := map[string]string{}
	var path, hash string
	return hashes, rows.each([]any{&path, &hash}, func() error {
		hashes[path] = hash
		return nil
	})
}

// Sighting is what was last seen of a file on disk. It is never shown, so its JSON is only its stored form.
type Sighting struct {
	Hash string `json:"hash"`
	// Stamp changes whenever the file does. It is empty while the file is too fresh to tell.
	Stamp string `json:"stamp,omitempty"`
	// Mode and Link are those of the committed version: its permissions, and
	// its real path if a symlink leads there.
	Mode fs.FileMode `json:"mode,omitempty"`
	Link string      `json:"link,omitempty"`
	// Via is the symlink, the file itself or a folder above it, that led to Link.
	Via Symlink `json:"via,omitzero"`
}

// Symlink is a link in the workspace and what it says.
type Symlink struct {
	Path   string `json:"path"`
	Target string `json:"target"`
}

// Sight stores a sighting.
func (b *Batch) Sight(path string, s Sighting) {
	b.add(func(c *commit) {
		c.exec(`INSERT OR REPLACE INTO sightings (path, record) VALUES (?, ?)`, path, c.json(s))
	})
}

// Sightings returns the last sighting of each file.
func (l *Ledger) Sightings() (map[string]Sighting, error) {
	all := map[string]Sighting{}
	var path string
	var text []byte
	return all, l.query(`SELECT path, record FROM sightings`).each([]any{&path, &text}, func() (err error) {
		all[path], err = decode[Sighting](text)
		return err
	})
}
