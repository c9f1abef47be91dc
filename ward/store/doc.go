// Package store is the only way to write a workspace's ledger and its guarded files.
//
// Start with transactions.go, which has the ways in:
//
//   - [Store.View] reads, and takes no lock.
//   - [Store.UpdateRecords] changes items, sessions, marks and settings, and never a file.
//   - [Store.Update] looks at the disk, then changes files and records together, or neither.
//   - [Store.UpdateWithReceipt] is Update for a step that the person can undo.
//
// A plan fills a [Tx] or a [FileTx], and the store commits it. write.go and swap.go have the
// crash-safe write. survey.go compares the disk with the committed versions, and tells a
// [DriftList] what differs. policy.go has what the committed versions say.
//
// # Locks
//
// There are two, always taken in this order. The files lock is held for the whole of an Update,
// which may take seconds. The records lock is held for the whole of an UpdateRecords, and by an
// Update only to take an item and for its last commit. Verdicts use nothing but View and
// UpdateRecords, so none waits for a look at the disk, another write's gates or a file's sync.
// Slow work therefore never belongs in the plan of an UpdateRecords.
//
// An Update takes each item that it means to change with [Tx.Item], and until it ends nobody else
// may change that item. A verdict asks [View.IsTaken] and answers without changing it. Any other
// UpdateRecords that meets a taken item runs again when the Update has ended.
package store
