package keys

import (
	"math/bits"
	"strconv"
	"strings"
)

// Scope is a set of panes, with room for 32.
type Scope uint32

// The panes, in the order of their tabs.
const (
	InSoul Scope = 1 << iota
	InProposals
	InHolds
	InLogs
	InMemory
	InHistory
	InActivity
	InDigest

	Everywhere = ^Scope(0)
)

// PaneNames follows the order of the scopes above.
func PaneNames() []string {
	return []string{"Soul", "Proposals", "Holds", "Logs", "Memory", "History", "Activity", "Digest"}
}

// Name is what one pane is called on screen.
func (s Scope) Name() string { return PaneNames()[bits.TrailingZeros32(uint32(s))] }

// Action brings one pane to the front.
func (s Scope) Action() Action { return Action(strings.ToLower(s.Name())) }

// paneKeys gives each of the first nine panes its digit. The digest, which comes last, has 0.
func paneKeys() Map {
	var rows Map
	for i, name := range PaneNames() {
		row := Binding{Action: Scope(1 << i).Action(), Scope: Everywhere, Help: "Go to " + name, traits: showsPane}
		if Scope(1<<i) == InDigest {
			row.Keys = []string{"0"}
		} else if i < 9 {
			row.Keys = []string{strconv.Itoa(i + 1)}
		}
		if Scope(1<<i) >= InActivity {
			row.traits |= Yields
		}
		rows = append(rows, row)
	}
	return rows
}
