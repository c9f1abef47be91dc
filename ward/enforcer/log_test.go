package enforcer_test

import (
	"os"
	"strings"
	"testing"

	"familiar/ward/enforcer/logfile"
	"familiar/ward/store"
	"familiar/ward/wire"
)

func (r *rig) logged() string {
	text, err := os.ReadFile(logfile.Path(r.Paths))
	r.ok(err)
	return string(text)
}

func TestOrdinaryWorkLogsOnlyTheStartAndTheStop(t *testing.T) {
	r := warded(t).start()
	r.judge("s", "ls")
	r.judge("s", "git push")
	r.promote("a fact")
	r.stop()
	r.has(r.logged(), `"msg":"started"`, `"msg":"stopped"`)
	equal(r, "lines", strings.Count(r.logged(), "\n"), 2)
}

func TestAPanicIsLoggedWithItsStackAndNoSecret(t *testing.T) {
	const password = "Tr0ub4dor-x9Lq7"
	r := warded(t)
	r.write("USER.md", "password: "+password+"\n")
	r.OnStage = func(stage store.Stage) {
		if stage == store.Planned {
			panic("tripped on " + secret + " and " + password)
		}
	}
	r.start()
	refused(r, wire.Promote, promotion("a fact"), "internal error")
	r.has(r.logged(), "a request panicked", "tripped on", "log_test.go")
	for _, private := range []string{secret, password, "a fact"} {
		r.lacks(r.logged(), private)
	}
}
