package enforcer_test

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"familiar/model"
	"familiar/ward/enforcer/logfile"
	"familiar/ward/ledger"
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

func TestAFaultThatNoCallerHearsOfIsLogged(t *testing.T) {
	r := warded(t)
	r.write("theirs.log", "not ours\n")
	r.write("ward.toml", r.read("ward.toml")+"\n[audit]\nlog_path = 'theirs.log'\n")
	r.start().promote("a private fact")
	r.has(r.logged(), `"level":"ERROR"`, "not mirrored", "did not create")
	r.lacks(r.logged(), "private fact")
}

func TestAFullDiskIsLoggedWithoutTheCalls(t *testing.T) {
	r := warded(t)
	r.overview()
	r.spawn(child{Limits: map[int]uint64{syscall.RLIMIT_FSIZE: 300 << 10}})
	for r.judge("s", "ls private-folder").Effect == model.Allow {
		call(r, r.person, wire.Activity, wire.None{})
	}
	r.has(r.logged(), "calls were not recorded", "disk may be full")
	r.lacks(r.logged(), "private-folder")
}

func TestAnUpgradeOfTheLedgerIsLoggedOnce(t *testing.T) {
	const kept = "../../testdata/ledgers/1/"
	r := plain(t, nil)
	book, err := os.ReadFile(kept + ledger.FileName)
	r.ok(err)
	r.ok(os.CopyFS(r.Paths.Workspace, os.DirFS(kept+"workspace")))
	r.ok(os.MkdirAll(r.Paths.State, 0o700))
	r.ok(os.WriteFile(store.LedgerPath(r.Paths), book, 0o600))
	r.overview()
	r.serve()
	equal(r, "upgrades", strings.Count(r.logged(), `"msg":"upgraded the ledger","from":1`), 1)
}
