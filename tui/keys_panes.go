package tui

import (
	"math/bits"
	"strconv"
	"strings"
)

// scope is a set of panes, with room for 32.
type scope uint32

// The panes, in the order of their tabs.
const (
	inSoul scope = 1 << iota
	inProposals
	inHolds
	inLogs
	inMemory
	inHistory

	everywhere = ^scope(0)
)

// paneNames follows the order of the scopes above.
func paneNames() []string {
	return []string{"Soul", "Proposals", "Holds", "Logs", "Memory", "History"}
}

// name is what one pane is called on screen.
func (s scope) name() string { return paneNames()[bits.TrailingZeros32(uint32(s))] }

// action brings one pane to the front.
func (s scope) action() action { return action(strings.ToLower(s.name())) }

// paneKeys gives each of the first nine panes its digit.
func paneKeys() keymap {
	var rows keymap
	for i, name := range paneNames() {
		row := binding{action: scope(1 << i).action(), scope: everywhere, help: "Go to " + name, traits: showsPane}
		if i < 9 {
			row.keys = []string{strconv.Itoa(i + 1)}
		}
		rows = append(rows, row)
	}
	return rows
}
