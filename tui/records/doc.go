// Package records draws the enforcer's records in the same way for every pane: items, events,
// verdicts, faults and the memory's budget. Each file has one kind; start with ItemRows.
package records
