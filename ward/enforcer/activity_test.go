package enforcer_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"familiar/model"
	"familiar/ward/wire"
)

func TestASessionsWeightiestCommandsAreKept(t *testing.T) {
	r := plain(t, map[string]string{"SOUL.md": "# Soul\n"}).start()
	r.judge("s", "git commit -m first")
	for i := range 20 {
		r.judge("s", fmt.Sprint("make step", i))
		r.judge("s", "make test")
		r.judge("s", "cat notes.txt")
	}
	r.agentEdits(put("notes.txt", "x"))
	sessions := call(r, r.person, wire.Sessions, wire.SessionsParams{}).Sessions
	commands := sessions[0].Commands
	equal(r, "commands", len(commands), 8)
	equal(r, "first", commands[0].Text, "git commit -m first")
	equal(r, "last", fmt.Sprint(commands[7].Times, " ", commands[7].Text), "20 make test")
	equal(r, "files", sessions[len(sessions)-1].NameFiles(3), "notes.txt")
}

func TestCallsPageWithNoGapAndNoRepeat(t *testing.T) {
	r := plain(t, map[string]string{"SOUL.md": "# Soul\n"}).start()
	for i := range 12 {
		r.judge([]string{"even", "odd"}[i%2], fmt.Sprint("echo Élan ", i%3, " n", i))
	}
	r.judge("odd", "rm -rf / n12")
	for want, params := range map[string]wire.CallsParams{
		"n12 n11 n9 n7 n5 n3 n1": {Session: "od"},
		"n0 n2 n4 n6 n8 n10":     {Session: "s-1", OldestFirst: true},
		"n11 n10 n1":             {Match: "éLAN n1"},
		"n12":                    {Stopped: true},
		"":                       {To: time.Unix(1e9, 0)},
	} {
		var got []string
		for params.Limit = 2; ; {
			page := call(r, r.person, wire.Calls, params)
			for _, found := range page.Calls {
				got = append(got, found.Text[strings.LastIndex(found.Text, " ")+1:])
			}
			if page.Next == 0 {
				break
			}
			if params.OldestFirst {
				params.After = page.Next
			} else {
				params.Before = page.Next
			}
		}
		equal(r, fmt.Sprintf("%+v", params), strings.Join(got, " "), want)
	}
	r.judge("other", "ls")
	refused(r, wire.Calls, wire.CallsParams{Session: "o"}, "several sessions")
	refused(r, wire.Calls, wire.CallsParams{Session: "s-9"}, "no session")
}

func TestTheFilesOfAllowedCommandsAreRecorded(t *testing.T) {
	r := plain(t, map[string]string{"SOUL.md": "# Soul\n"}).start()
	r.judge("s", `sort a.txt > b.txt 2>/dev/null && cd docs && touch c.txt "$(date).txt"`)
	equal(r, "verdict", r.judge("s", "touch d.txt; rm -rf /").Effect, model.Deny)
	session := call(r, r.person, wire.Sessions, wire.SessionsParams{Brief: true}).Sessions[0]
	equal(r, "files", session.NameFiles(9), "b.txt, docs/c.txt")
}
