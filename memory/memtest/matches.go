package memtest

import (
	"familiar/memory"
	"familiar/memory/recall"
)

// Matches returns the log entries of an index that have each word as typed.
func Matches(index *recall.Index, search string) (found []*memory.Entry) {
	for _, log := range index.Logs() {
		for _, entry := range recall.Filter(log.Entries, search) {
			found = append(found, &entry)
		}
	}
	return found
}
