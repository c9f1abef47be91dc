// Package ledger is a workspace's private SQLite store: the hash-chained events, the versions
// of guarded files, waiting items, judged calls and review marks.
//
// Start at [Open] and [Batch]. Reads are methods of [Ledger]. Every change is added to a Batch,
// and [Ledger.Commit] makes it durable as a whole. One process writes at a time; the enforcer's
// lock on the workspace sees to that.
//
// The files in migrations/ are the schema, and upgrade.go applies them in order. rows.go has
// the stored form of each record, so that the public JSON can change without a migration.
// pieces.go says how a version is stored as a compressed difference from an earlier one.
package ledger
