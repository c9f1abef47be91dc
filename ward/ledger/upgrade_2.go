package ledger

import (
	"bytes"
	"io"
	"time"

	"familiar/model"
)

// format2Move turns format 1's whole copies into versions, and its batches of activity into calls.
// It writes as this release does: a later format that changes those tables must give it statements of its own.
type format2Move struct {
	*transaction
	watch Watcher
	// done and total are bytes of format 1.
	done    int64
	total   int64
	percent int
}

func moveToFormat2(t *transaction, watch Watcher) {
	m := &format2Move{transaction: t, watch: watch}
	t.row(`SELECT (SELECT coalesce(sum(octet_length(content)), 0) FROM blobs)
		+ (SELECT coalesce(sum(octet_length(calls)), 0) FROM activity)`)(&m.total)
	m.moveVersions()
	m.moveCalls()
	t.exec(`UPDATE versions SET holder = ?`, forGood)
	t.exec(`DROP TABLE blobs`)
	t.exec(`DROP TABLE activity`)
}

func (m *format2Move) advance(bytes int64) {
	m.done += bytes
	// The last hundredth is for rewriting the file.
	if percent := int(99 * m.done / max(m.total, 1)); percent > m.percent {
		m.percent = percent
		m.ok(m.watch.tell(Progress{Percent: percent}))
	}
}

// moveVersions goes by the events, so that each version builds on the one that its file had before.
func (m *format2Move) moveVersions() {
	latest := map[string]string{}
	var record []byte
	_ = m.query(`SELECT record FROM events ORDER BY seq`).each([]any{&record}, func() error {
		event, _ := decode[model.Event](record) // a damaged one is for Verify to report
		for _, v := range event.Versions {
			for _, hash := range Hashes(model.Event{Versions: []model.Version{v}}) {
				if left := m.survivor(hash); left != "" && m.moveVersion(left, latest[v.Path]) {
					latest[v.Path] = left
				}
			}
		}
		return m.err
	})
	var hash string
	_ = m.query(`SELECT hash FROM blobs`).each([]any{&hash}, func() error {
		m.moveVersion(hash, "")
		return m.err
	})
}

// survivor returns the blob that forget has left of a version, if any.
func (m *format2Move) survivor(hash string) (left string) {
	if hash != "" {
		m.row(`WITH RECURSIVE remains (hash) AS (SELECT ? UNION SELECT successor FROM erased JOIN remains USING (hash))
			SELECT hash FROM remains JOIN blobs USING (hash)`, hash)(&left)
	}
	return left
}

// moveVersion reports whether the version was still to be moved.
func (m *format2Move) moveVersion(hash, predecessor string) bool {
	v := versionRow{hash: hash}
	if m.has(hash) || !m.row(`SELECT octet_length(content) FROM blobs WHERE hash = ?`, hash)(&v.size) {
		return false
	}
	var base chain
	v.generation, base = m.chainOf(predecessor).next()
	m.insertVersion(v, &blobReader{transaction: m.transaction, hash: hash}, base)
	m.advance(v.size)
	return true
}

// blobReader reads a blob in large parts. SQLite loads all of it for each, but only one copy at a time.
type blobReader struct {
	*transaction
	hash   string
	offset int
	part   bytes.Reader
}

func (b *blobReader) Read(p []byte) (int, error) {
	const partBytes = 2 << 20
	if b.part.Len() == 0 {
		var part []byte
		scan := b.row(`SELECT substr(content, ?, ?) FROM blobs WHERE hash = ?`, b.offset+1, partBytes, b.hash)
		if !scan(&part) {
			return 0, io.ErrUnexpectedEOF
		}
		b.offset += len(part)
		b.part.Reset(part)
	}
	return b.part.Read(p)
}

// format1Call is an element of format 1's activity.calls.
type format1Call struct {
	At      time.Time    `json:"at"`
	Harness string       `json:"harness"`
	Session string       `json:"session"`
	Tool    string       `json:"tool"`
	Text    string       `json:"text"`
	Effect  model.Effect `json:"verdict"`
	Layer   model.Layer  `json:"layer"`
	Rule    string       `json:"rule"`
}

func (m *format2Move) moveCalls() {
	const callsAtOnce = 4096
	var calls []model.Activity
	var record []byte
	_ = m.query(`SELECT calls FROM activity ORDER BY seq`).each([]any{&record}, func() error {
		batch, _ := decode[[]format1Call](record) // what could not be read before must not lock the person out now
		for _, c := range batch {
			calls = append(calls, model.Activity{
				At: c.At, Harness: c.Harness, Session: c.Session, Tool: c.Tool,
				Text: c.Text, Effect: c.Effect, Layer: c.Layer, Rule: c.Rule,
			})
		}
		if len(calls) >= callsAtOnce {
			m.insertCalls(calls)
			calls = calls[:0]
		}
		m.advance(int64(len(record)))
		return m.err
	})
	m.insertCalls(calls)
}
