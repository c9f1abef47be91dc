package keys

import (
	"slices"
	"testing"
)

func TestNoKeyHasTwoMeaningsInAPane(t *testing.T) {
	table := Default()
	for i, b := range table {
		for _, other := range table[:i] {
			for _, key := range b.Keys {
				if b.Scope&other.Scope != 0 && slices.Contains(other.Keys, key) {
					t.Errorf("%q is both %s and %s", key, other.Action, b.Action)
				}
			}
		}
		if i := slices.IndexFunc(b.Keys, func(key string) bool { return !CanBind(key) }); i >= 0 {
			t.Errorf("%q could not be written in the config file", b.Keys[i])
		}
	}
}
