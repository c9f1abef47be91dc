package enforcer_test

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"

	"familiar/model"
	"familiar/ward/wire"
)

// capped starts the enforcer with 1 GiB of memory and a minute of processor time.
func (r *rig) capped() *rig {
	r.Helper()
	if build, _ := debug.ReadBuildInfo(); slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		r.Skip("the race detector needs many times the memory")
	}
	r.spawn(child{Limits: map[int]uint64{syscall.RLIMIT_DATA: 1 << 30, syscall.RLIMIT_CPU: 60}})
	return r
}

// sized returns lines of text that make up exactly size bytes.
func sized(line string, size int) string {
	return strings.Repeat(line, size/len(line)) + strings.Repeat("\n", size%len(line))
}

func TestProposalLimits(t *testing.T) {
	r := warded(t).capped()
	var edits []model.Edit
	for i := range model.MaxProposalFiles + 1 {
		edits = append(edits, put(fmt.Sprintf("skills/a/%d.md", i), "text\n"))
	}
	r.has(r.propose(edits...).Message, "rejected", "64")
	r.approve(r.propose(edits[1:]...).ID)
	const line = "an ordinary line of a long skill\n"
	r.has(r.propose(put("skills/big.md", sized(line, model.MaxProposalBytes+1))).Message, "rejected", "8 MiB")
	r.approve(r.propose(put("skills/big.md", sized(line, model.MaxProposalBytes))).ID)
}

func TestMemoryLimit(t *testing.T) {
	line := "- " + strings.Repeat("a long fact ", 20) + "\n"
	r := plain(t, map[string]string{"MEMORY.md": "## People\n\n" + sized(line, model.MaxDocumentBytes-100)}).capped()
	r.promote("short")
	refused(r, wire.Promote, promotion(strings.Repeat("long ", 30)), "32 MiB")
	r.write("MEMORY.md", sized(line, model.MaxDocumentBytes+1))
	refused(r, wire.Promote, promotion("short too"), "32 MiB")
	r.has(r.overview().Problems[0].Message, "32 MiB")
}

func TestConfigLimits(t *testing.T) {
	r := warded(t).capped()
	for _, path := range []string{model.WardFile, model.PolicyFile} {
		padded := func(size int) wire.WriteParams {
			before := r.read(path)
			return wire.WriteParams{Changes: []model.Change{{Path: path, Before: []byte(before), After: []byte(before + sized("# padding\n", size-len(before)))}}}
		}
		refused(r, wire.Write, padded(model.MaxConfigBytes+1), "1 MiB")
		call(r, r.person, wire.Write, padded(model.MaxConfigBytes))
	}
}

func TestLineLimit(t *testing.T) {
	r := warded(t).capped()
	for size, want := range map[int]string{model.MaxLineBytes: `"verdict":"allow"`, model.MaxLineBytes + 1: "16 MiB"} {
		conn, err := net.Dial("unix", r.Paths.AgentSocket)
		r.ok(err)
		const start, end = `{"method":"check","params":{"tool":"Write","kind":"write","edits":[{"path":"big.txt","op":"write","content":"`, `"}]}}`
		go fmt.Fprintln(conn, start+strings.Repeat("x", size-len(start)-len(end))+end)
		reply, _ := bufio.NewReader(conn).ReadString('\n')
		r.has(reply, want)
		r.ok(conn.Close())
	}
}

func TestCommandLimits(t *testing.T) {
	r := warded(t).capped()
	long := func(size int) string { return "echo " + strings.Repeat("a ", size)[:size-len("echo ")] }
	equal(r, "1 MiB", r.judge("s", long(model.MaxCommandBytes)).Effect, model.Allow)
	r.has(r.judge("s", long(model.MaxCommandBytes+1)).Reason, "1 MiB")
	nested := func(depth int) string { return strings.Repeat("echo $(", depth) + "ls" + strings.Repeat(")", depth) }
	equal(r, "64 deep", r.judge("s", nested(model.MaxCommandDepth)).Effect, model.Allow)
	r.has(r.judge("s", nested(model.MaxCommandDepth+1)).Reason, "64")
}

func TestNoFloodCrowdsOutAnotherKind(t *testing.T) {
	r := warded(t).capped()
	for i := range model.MaxWaiting {
		equal(r, "a place", r.judge("s", fmt.Sprint("git push origin topic-", i)).Effect, model.Ask)
	}
	equal(r, "a repeat", r.judge("s", "git push origin topic-0").Effect, model.Ask)
	r.has(r.judge("s", "git push origin").Reason, "1000 waiting")
	equal(r, "a proposal", r.propose(retryTwice()).State, model.Waiting)
	r.write("SOUL.md", "changed\n")
	r.write("skills/a/SKILL.md", "new\n")
	r.after(0)
	r.judge("s", "echo x > USER.md")
	for calls := 0; r.judge("s", "make").Rule != "hold"; calls++ {
		equal(r, "held within 100 calls", calls < 100, true)
	}
	var actions []wire.Choice
	var others []string
	for _, item := range r.overview().Items {
		if item.Kind == model.KindAction {
			actions = append(actions, wire.Choice{ID: item.ID})
		} else {
			others = append(others, string(item.Kind))
		}
	}
	equal(r, "the others", strings.Join(others, " "), "proposal drift drift blocked hold")
	call(r, r.person, wire.Decide, wire.DecideParams{Items: actions})
	equal(r, "after one veto", len(r.overview().Items), len(others))
	r.undo("")
	equal(r, "after one undo", len(r.overview().Items), len(others)+model.MaxWaiting)
}

func TestBurstNeedsFewDescriptors(t *testing.T) {
	r := warded(t)
	r.install("skills/big", 400, "old")
	r.spawn(child{Limits: map[int]uint64{syscall.RLIMIT_NOFILE: 256}})
	r.install("skills/big", 400, "new")
	r.veto(r.only(model.KindDrift).ID)
	equal(r, "restored", r.read("skills/big/lib-7/399.py"), "old 399\n")
	r.undo("")
	equal(r, "undone", r.read("skills/big/lib-7/399.py"), "new 399\n")
}

func TestOversizedProtectedFileWaitsAndIsMovedAside(t *testing.T) {
	r := warded(t).start()
	soul := r.read("SOUL.md")
	r.ok(os.Truncate(r.abs("SOUL.md"), model.MaxDocumentBytes+1))
	item := r.only(model.KindDrift)
	r.has(item.Title, "SOUL.md", "too large")
	refused(r, wire.Decide, wire.DecideParams{ID: item.ID, Approve: true}, "32 MiB")
	_, aside, _ := strings.Cut(r.veto(item.ID).Message, "beside it, as ")
	equal(r, "restored", r.read("SOUL.md"), soul)
	equal(r, "size of the other version", len(r.read(aside)), model.MaxDocumentBytes+1)
	r.nothingWaits()
}
