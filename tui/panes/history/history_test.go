package history_test

import (
	"fmt"
	"strings"
	"testing"

	"familiar/model"
	"familiar/tui/tuitest"
	"familiar/ward/wire"
)

func TestHistoryFiltersRestoresAndForgets(t *testing.T) {
	r := tuitest.New(t)
	tools := r.File("TOOLS.md")
	r.Propose("Retry twice", "TOOLS.md", strings.Replace(tools, "retries: 1", "retries: 2", 1))
	r.Propose("Longer summaries", "skills/summaries.md", "Five.\n")
	r.Press("2 a a 6 /")
	r.TypeText("tools")
	r.Press("enter f")
	r.TypeText("approved")
	r.Press("enter")
	r.Sees("Retry twice", "1 of 1", "+ - retries: 2")
	r.Press("R enter")
	if r.File("TOOLS.md") != tools {
		t.Fatalf("not restored:\n%s", r.Shown())
	}
	r.Press("D y")
	r.Sees("has been erased", "from the other events too?")
	r.Press("n V")
	r.Sees("The ledger is sound")
}

func TestHistoryReachesTheOldestEvent(t *testing.T) {
	r := tuitest.New(t)
	before := []byte(r.File("USER.md"))
	for i := range 110 {
		after := fmt.Appendf(nil, "Mara, %d.\n", i)
		_, err := wire.Write.Call(r.Context(), r, wire.WriteParams{
			Changes: []model.Change{{Path: "USER.md", Before: before, After: after}},
		})
		tuitest.Must(t, err)
		before = after
	}
	r.Press("6")
	r.Sees("1 of 100+")
	r.Press("G G")
	r.Sees("111 of 111", "─ e-1 ─")
}
