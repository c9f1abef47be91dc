package activity

import (
	"slices"
	"strings"

	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

const (
	usualPage = 200
	maxPage   = 1000
	// maxScanned is how many calls a filter looks at for one page.
	maxScanned = 4000
)

// Calls returns a page of calls, in the same time however many there are.
func (r Record) Calls(p wire.CallsParams) (wire.CallPage, error) {
	view := r.view()
	session, err := findSession(view, p.Session)
	if err != nil {
		return wire.CallPage{}, err
	}
	limit := min(p.Limit, maxPage)
	if limit <= 0 {
		limit = usualPage
	}
	wanted := strings.Fields(strings.ToLower(p.Match))
	filter := ledger.CallFilter{
		Session: session, Period: ledger.Period{From: p.From, To: p.To},
		Before: p.Before, After: p.After, OldestFirst: p.OldestFirst, Limit: limit + 1,
		// Only a session's stops have an index. A search for the others' could read every call.
		Stopped: p.Stopped && session != 0,
	}
	if len(wanted) > 0 || p.Stopped != filter.Stopped {
		filter.Limit = maxScanned
	}
	calls, err := view.Ledger.Calls(filter)
	page := wire.CallPage{Calls: []model.RecordedCall{}}
	for i, call := range calls {
		page.Start = calls[0].Seq
		if len(page.Calls) == limit || i == filter.Limit-1 {
			page.Next = calls[i-1].Seq
			break
		}
		if (!p.Stopped || call.Effect != model.Allow) && matches(call.Activity, wanted) {
			page.Calls = append(page.Calls, call)
		}
	}
	return page, err
}

func matches(call model.Activity, wanted []string) bool {
	if len(wanted) == 0 {
		return true
	}
	about := append([]string{call.Tool, call.Text, call.Harness, call.Outcome(), call.Item}, call.Files...)
	if call.Effect != model.Allow {
		about = append(about, call.Rule)
	}
	text := strings.ToLower(strings.Join(about, " "))
	return !slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(text, word) })
}
