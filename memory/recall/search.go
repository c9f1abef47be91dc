package recall

import "familiar/memory"

// Search returns every exact match.
func (x *Index) Search(search string) (found []*memory.Entry) {
	for _, f := range x.files {
		for _, e := range Filter(f.Entries, search) {
			found = append(found, &e)
		}
	}
	return found
}
