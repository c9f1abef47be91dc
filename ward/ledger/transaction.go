package ledger

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
)

// transaction remembers its first error and then does nothing, so that steps need not check each call.
type transaction struct {
	tx  *sql.Tx
	err error
	// statements are prepared once each, since a batch may run one thousands of times.
	statements   map[string]*sql.Stmt
	decompressor decompressor
	// decoded has the pieces along the chain that was read last. The next version often shares most of them.
	decoded []decodedPiece
	// compressor is nil in a transaction that only reads.
	compressor *compressor
}

// write runs do in a transaction, and commits it unless something failed.
func (l *Ledger) write(do func(*transaction)) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	return l.transact(&l.compressor, do)
}

// read runs do on the ledger as it is at one moment.
func (l *Ledger) read(do func(*transaction)) error { return l.transact(nil, do) }

func (l *Ledger) transact(compressor *compressor, do func(*transaction)) error {
	tx, err := l.db.BeginTx(context.Background(), &sql.TxOptions{ReadOnly: compressor == nil})
	if err != nil {
		return l.explain(err)
	}
	t := &transaction{tx: tx, statements: map[string]*sql.Stmt{}, compressor: compressor}
	do(t)
	if t.err != nil {
		_ = tx.Rollback()
		return l.explain(t.err)
	}
	return l.explain(tx.Commit())
}

// ok takes note of an error, and reports whether the transaction has had none.
func (t *transaction) ok(err error) bool {
	if t.err == nil {
		t.err = err
	}
	return t.err == nil
}

// prepare returns nil once the transaction has failed.
func (t *transaction) prepare(query string) *sql.Stmt {
	if t.err == nil && t.statements[query] == nil {
		t.statements[query], t.err = t.tx.Prepare(query)
	}
	if t.err != nil {
		return nil
	}
	return t.statements[query]
}

func (t *transaction) exec(query string, args ...any) {
	if statement := t.prepare(query); statement != nil {
		_, t.err = statement.Exec(args...)
	}
}

// row runs a query for at most one row. The function that it returns scans that, if there is one.
func (t *transaction) row(query string, args ...any) func(into ...any) (found bool) {
	return func(into ...any) bool {
		statement := t.prepare(query)
		if statement == nil {
			return false
		}
		err := statement.QueryRow(args...).Scan(into...)
		return !errors.Is(err, sql.ErrNoRows) && t.ok(err)
	}
}

// query is Ledger.query within the transaction.
func (t *transaction) query(query string, args ...any) cursor {
	if t.err != nil {
		return cursor{err: t.err, fail: func(err error) error { return err }}
	}
	rows, err := t.tx.Query(query, args...)
	return cursor{rows: rows, err: err, fail: func(err error) error {
		t.ok(err)
		return err
	}}
}

func (t *transaction) json(value any) string {
	text, err := json.Marshal(value)
	t.ok(err)
	return string(text)
}

// cursor is a query that has begun. Its each must be called.
type cursor struct {
	rows *sql.Rows
	err  error
	// fail sees what each is about to return.
	fail func(error) error
}

func (l *Ledger) query(query string, args ...any) cursor {
	rows, err := l.db.Query(query, args...)
	return cursor{rows: rows, err: err, fail: l.explain}
}

// each scans every row into the same places, and calls visit after each.
func (c cursor) each(into []any, visit func() error) error {
	if c.err != nil {
		return c.fail(c.err)
	}
	defer c.rows.Close()
	for c.rows.Next() {
		if err := c.rows.Scan(into...); err != nil {
			return c.fail(err)
		}
		if err := visit(); err != nil {
			return c.fail(err)
		}
	}
	return c.fail(c.rows.Err())
}

// decode reads stored JSON.
func decode[T any](text []byte) (value T, err error) {
	if err := json.Unmarshal(text, &value); err != nil {
		return value, damage{err}
	}
	return value, nil
}

// records decodes the one JSON column of a query.
func records[T any](c cursor) ([]T, error) {
	var all []T
	var text []byte
	err := c.each([]any{&text}, func() error {
		value, err := decode[T](text)
		all = append(all, value)
		return err
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// record is records for a query with at most one row.
func record[T any](c cursor) (value T, found bool, err error) {
	all, err := records[T](c)
	if len(all) == 0 {
		return value, false, err
	}
	return all[0], true, nil
}
