package inbox

import (
	"familiar/model"
	"familiar/ward/judge"
	"familiar/ward/ledger"
	"familiar/ward/store"
)

// joinRepeat answers a call with another's item, if both are asked about one credential and nothing else.
// That item's veto refuses the calls that waited at it. Its one pass is only for the call that it shows.
func (q Question) joinRepeat(t *store.Tx, waitedAs string) (verdict model.Verdict, joined bool) {
	isSame := func(item ledger.Item) bool { return judge.ShareCredentials(q.ruling.Pattern, item.Pattern) }
	if waitedAs != "" {
		if item, _, err := t.Ledger.Item(waitedAs); err == nil && item.State == model.Vetoed && isSame(item) {
			return q.vetoed(item, t.Now), true
		}
	}
	for _, item := range t.Live() {
		if item.State != model.Waiting || !isSame(item) {
			continue
		}
		if item.ID != waitedAs && !t.IsTaken(item.ID) {
			item.Repeats++
			t.Put(item)
		}
		return q.waits(item), true
	}
	return model.Verdict{}, false
}
