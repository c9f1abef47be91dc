package activity

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"familiar/model"
	"familiar/model/wordlist"
	"familiar/ward/ledger"
	"familiar/ward/store"
)

const (
	// maxWeighed is how many of a session's latest calls, and of its latest stops, are read.
	maxWeighed    = 1000
	maxHighlights = 8
)

// lasting are the words of commands that leave a mark: on a history, another machine or this one.
const lasting = `commit push merge rebase revert reset tag publish release deploy apply migrate install uninstall
	upgrade rm mv trash delete drop chmod chown kill pkill restart stop sudo systemctl launchctl crontab cron
	ssh scp rsync sendmail mail send post put patch create`

// highlight gives a session its commands and its stops.
func highlight(session *model.Session, view store.View, filter ledger.CallFilter) error {
	filter.Limit = maxWeighed
	calls, err := view.Ledger.Calls(filter)
	if err != nil {
		return err
	}
	commands := folded(slices.DeleteFunc(calls, func(call model.RecordedCall) bool {
		return call.Effect != model.Allow || call.Kind != model.ToolShell || call.Rule == model.RuleReading
	}))
	session.Commands = weightiest(commands, commandWeight)

	filter.Stopped = true
	stops, err := view.Ledger.Calls(filter)
	session.Stopped = weightiest(folded(stops), stopWeight)
	return err
}

// folded keeps the first of the calls that are the same, and counts them. All holds count as one.
func folded(calls []model.RecordedCall) []model.RepeatedCall {
	type sameness struct{ text, outcome string }
	distinct := []model.RepeatedCall{}
	place := map[sameness]int{}
	for _, call := range calls {
		key := sameness{call.Text, call.Outcome()}
		if call.IsHeld() {
			key.text = ""
		}
		if _, seen := place[key]; !seen {
			place[key] = len(distinct)
			distinct = append(distinct, model.RepeatedCall{RecordedCall: call})
		}
		distinct[place[key]].Times++
	}
	return distinct
}

// weightiest keeps the calls that weigh most, the later of equals, and puts them in the order of time.
func weightiest(calls []model.RepeatedCall, weigh func(model.Activity) int) []model.RepeatedCall {
	weights := make(map[int64]int, len(calls))
	for _, call := range calls {
		weights[call.Seq] = weigh(call.Activity)
	}
	slices.SortFunc(calls, func(a, b model.RepeatedCall) int {
		return cmp.Or(weights[b.Seq]-weights[a.Seq], cmp.Compare(b.Seq, a.Seq))
	})
	calls = calls[:min(len(calls), maxHighlights)]
	slices.SortFunc(calls, func(a, b model.RepeatedCall) int { return cmp.Compare(a.Seq, b.Seq) })
	return calls
}

func commandWeight(call model.Activity) int {
	// Later lines are mostly a script or a message, whose words say nothing of the command.
	first, _, _ := strings.Cut(strings.ToLower(call.Text), "\n")
	parts := strings.FieldsFunc(first, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(";&|(", r)
	})
	switch {
	case call.Item != "":
		return 2
	case slices.ContainsFunc(parts, func(word string) bool { return wordlist.Among(word, lasting) }):
		return 1
	}
	return 0
}

func stopWeight(call model.Activity) int {
	if call.IsHeld() {
		return 0
	}
	return 1
}
