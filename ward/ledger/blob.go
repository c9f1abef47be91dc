package ledger

import (
	"context"
	"database/sql"
	"encoding/binary"
	"fmt"
	"io"
	"reflect"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

const (
	// smallBytes is the largest version that goes through an ordinary statement, which makes three copies of it.
	smallBytes = 1 << 20
	// pieceBytes is how much of a larger one is in memory at once.
	pieceBytes = 32 << 10
)

// blob is the content of a row of blobs, open for SQLite's incremental input and output.
type blob struct {
	tls    *libc.TLS
	handle uintptr
	// buffer is pieceBytes of SQLite's own memory.
	buffer uintptr
	offset int
}

// withBlob opens a row's content on a connection, inside its transaction if it has one.
func withBlob(conn *sql.Conn, row int64, writable bool, use func(*blob) error) error {
	return conn.Raw(func(driverConn any) error {
		// The driver wraps none of the incremental calls, and keeps the handle that they need in this field.
		db := uintptr(reflect.ValueOf(driverConn).Elem().FieldByName("db").Uint())
		b := &blob{tls: libc.NewTLS()}
		defer b.tls.Close()
		b.buffer = b.tls.Alloc(pieceBytes)
		defer b.tls.Free(pieceBytes)

		const handleBytes = 8
		arguments := libc.GoBytes(b.buffer, pieceBytes)
		clear(arguments[:handleBytes])
		end := handleBytes
		name := func(text string) uintptr {
			start := end
			end += copy(arguments[start:], text+"\x00")
			return b.buffer + uintptr(start)
		}
		code := sqlite3.Xsqlite3_blob_open(b.tls, db, name("main"), name("blobs"), name("content"),
			row, libc.Bool32(writable), b.buffer)
		if err := b.errorOf(code); err != nil {
			return err
		}
		b.handle = uintptr(binary.NativeEndian.Uint64(arguments))
		err := use(b)
		if closed := b.errorOf(sqlite3.Xsqlite3_blob_close(b.tls, b.handle)); err == nil {
			return closed
		}
		return err
	})
}

func (b *blob) Read(p []byte) (int, error) {
	left := int(sqlite3.Xsqlite3_blob_bytes(b.tls, b.handle)) - b.offset
	if left == 0 {
		return 0, io.EOF
	}
	n := min(len(p), left, pieceBytes)
	code := sqlite3.Xsqlite3_blob_read(b.tls, b.handle, b.buffer, int32(n), int32(b.offset))
	if err := b.errorOf(code); err != nil {
		return 0, err
	}
	b.offset += n
	return copy(p, libc.GoBytes(b.buffer, n)), nil
}

func (b *blob) Write(p []byte) (written int, err error) {
	for written < len(p) {
		n := copy(libc.GoBytes(b.buffer, pieceBytes), p[written:])
		code := sqlite3.Xsqlite3_blob_write(b.tls, b.handle, b.buffer, int32(n), int32(b.offset))
		if err := b.errorOf(code); err != nil {
			return written, err
		}
		b.offset += n
		written += n
	}
	return written, nil
}

// blobError is a failed incremental call. Like the driver's errors, it has SQLite's code.
type blobError struct {
	code int
	text string
}

func (e *blobError) Error() string { return fmt.Sprintf("%s (%d)", e.text, e.code) }

func (e *blobError) Code() int { return e.code }

func (b *blob) errorOf(code int32) error {
	if code == sqlite3.SQLITE_OK {
		return nil
	}
	return &blobError{int(code), libc.GoString(sqlite3.Xsqlite3_errstr(b.tls, code))}
}

// copyRow writes out a large version, a piece at a time.
func (l *Ledger) copyRow(to io.Writer, row int64) error {
	conn, err := l.db.Conn(context.Background())
	if err != nil {
		return err
	}
	defer conn.Close()
	return withBlob(conn, row, false, func(b *blob) error {
		_, err := io.Copy(to, b)
		return err
	})
}

// insertBlob stores a version, a piece at a time if it is large.
func (w *writer) insertBlob(hash string, content *io.SectionReader) error {
	if content.Size() <= smallBytes {
		whole := make([]byte, content.Size())
		if _, err := io.ReadFull(content, whole); err != nil {
			return err
		}
		_, err := w.tx.Exec(`INSERT INTO blobs VALUES (?, coalesce(?, x''))`, hash, whole)
		return err
	}
	inserted, err := w.tx.Exec(`INSERT INTO blobs VALUES (?, zeroblob(?))`, hash, content.Size())
	if err != nil {
		return err
	}
	row, err := inserted.LastInsertId()
	if err != nil {
		return err
	}
	return withBlob(w.conn, row, true, func(b *blob) error {
		_, err := io.CopyN(b, content, content.Size())
		return err
	})
}
