package enforcer_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"familiar/model"
	"familiar/ward/enforcer"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

// child describes an enforcer in a process of its own.
type child struct {
	Paths model.Paths
	// Limits are resource limits by their numbers. User is a uid to become.
	Limits map[int]uint64
	User   int
	// At, if set, is where its clock stands.
	At time.Time
}

const childVariable = "FAMILIAR_TEST_ENFORCER"

func TestMain(m *testing.M) {
	var c child
	if json.Unmarshal([]byte(os.Getenv(childVariable)), &c) != nil {
		os.Exit(m.Run())
	}
	var err error
	for resource, limit := range c.Limits {
		err = errors.Join(err, syscall.Setrlimit(resource, &syscall.Rlimit{Cur: limit, Max: limit}))
	}
	if c.User != 0 {
		err = errors.Join(err, syscall.Setuid(c.User))
	}
	options := enforcer.Options{Paths: c.Paths, Listening: func() { fmt.Println("listening") }}
	if !c.At.IsZero() {
		options.Now = func() time.Time { return c.At }
	}
	if err == nil {
		fmt.Println("starting")
		err = enforcer.Serve(context.Background(), options)
	}
	fmt.Println(err)
	os.Exit(1)
}

// spawn starts the enforcer as a process. r.stop kills it.
func (r *rig) spawn(c child) {
	r.Helper()
	r.ok(r.launch(c)())
}

// launch is spawn, but leaves it to the caller to wait until the enforcer listens.
func (r *rig) launch(c child) (listening func() error) {
	r.Helper()
	c.Paths = r.Paths
	description, _ := json.Marshal(c)
	cmd := exec.Command(os.Args[0])
	cmd.Env = []string{childVariable + "=" + string(description), "HOME=" + os.Getenv("HOME")}
	cmd.Stderr = os.Stderr
	out, err := cmd.StdoutPipe()
	r.ok(errors.Join(err, cmd.Start()))
	r.stop = sync.OnceFunc(func() { _ = cmd.Process.Kill(); _ = cmd.Wait() })
	lines := bufio.NewReader(out)
	says := func(want string) error {
		if line, _ := lines.ReadString('\n'); line != want {
			return fmt.Errorf("the enforcer said %q, want %q", line, want)
		}
		return nil
	}
	r.ok(says("starting\n"))
	return func() error { return says("listening\n") }
}

func TestFullDisk(t *testing.T) {
	r := warded(t)
	r.overview()
	// No file may grow past this, which is how a full disk looks to a writer.
	r.spawn(child{Limits: map[int]uint64{syscall.RLIMIT_FSIZE: 300 << 10}})
	var err error
	var before string
	for i := 0; err == nil; i++ {
		before = r.read("MEMORY.md")
		_, err = try(r.person, wire.Promote, promotion(fmt.Sprint("fact ", i)))
	}
	r.has(err.Error(), "ledger", "disk may be full")
	equal(r, "MEMORY.md", r.read("MEMORY.md"), before)
	for calls := 0; r.judge("s", "ls").Effect == model.Allow; calls++ {
		if call(r, r.person, wire.Activity, wire.None{}); calls > 100 {
			t.Fatal("calls still pass, unrecorded")
		}
	}
	r.has(r.judge("s", "ls").Reason, "disk may be full")
	r.stop()
	r.start().nothingWaits()
	equal(r, "with room again", r.judge("s", "ls").Effect, model.Allow)
}

func TestReadOnlyFolder(t *testing.T) {
	r := warded(t)
	r.write("skills/a/SKILL.md", "old\n")
	var c child
	if os.Getuid() == 0 { // root writes anywhere
		c.User = 65534
		r.ok(os.Chmod(filepath.Dir(r.Paths.Workspace), 0o755))
		r.ok(exec.Command("chown", "-R", "65534", r.Paths.Workspace, r.Paths.StateRoot).Run())
	}
	r.spawn(c)
	id := r.propose(retryTwice(), put("skills/a/SKILL.md", "new\n")).ID
	r.ok(os.Chmod(r.abs("skills/a"), 0o555))
	refused(r, wire.Decide, wire.DecideParams{ID: id, Approve: true}, "skills/a/SKILL.md, so nothing was changed")
	r.has(r.read("TOOLS.md"), "retries: 1")
	r.ok(os.Chmod(r.abs("skills/a"), 0o755))
	r.approve(r.only(model.KindProposal).ID)

	r.ok(os.Chmod(r.abs("MEMORY.md"), 0o200))
	refused(r, wire.Promote, promotion("a fact"), "cannot be read")
	r.nothingWaits()
}

func TestUnusableLedgerIsLeftAlone(t *testing.T) {
	for words, spoil := range map[string]func(r *rig, path string){
		"is damaged": func(r *rig, path string) { r.ok(os.WriteFile(path, []byte(strings.Repeat("rubbish ", 999)), 0o600)) },
		"damaged:":   func(r *rig, path string) { r.ok(os.Truncate(path, 9000)) },
		"newer":      func(r *rig, _ string) { r.ok(r.sql(fmt.Sprint("PRAGMA user_version = ", ledger.Format+1))) },
	} {
		t.Run(words, func(t *testing.T) {
			r := warded(t)
			r.promote("a fact")
			path := filepath.Join(r.Paths.State, ledger.FileName)
			spoil(r, path)
			stored := r.stateText()
			memory := r.read("MEMORY.md")
			refused(r, wire.Promote, promotion("another"), words)
			r.has(enforcer.Serve(t.Context(), r.Options).Error(), words, path)
			equal(r, "untouched", r.stateText() == stored && r.read("MEMORY.md") == memory, true)
		})
	}
}

func TestManyWritersAtOnce(t *testing.T) {
	const agents, holdEvery, notes = 50, 4, 30
	r := holdingEvery(t, holdEvery)
	proposal := r.propose(swap("TOOLS.md", "- retries: 1", "- retries: 1\n- added once")).ID
	var all sync.WaitGroup
	var approvals atomic.Int64
	passed := make([]atomic.Int64, agents)
	for i := range 3 * agents { // three calls of each session are in flight at a time
		all.Go(func() {
			for range holdEvery {
				if verdict, _ := try(r.agent, wire.Check, shell(fmt.Sprint(i%agents), "make")); verdict.Effect == model.Allow {
					passed[i%agents].Add(1)
				}
			}
		})
	}
	for tui := range 2 {
		all.Go(func() {
			if _, err := try(r.person, wire.Decide, wire.DecideParams{ID: proposal, Approve: true}); err == nil {
				approvals.Add(1)
			}
			for i := range notes / 2 {
				if _, err := try(r.person, wire.Promote, promotion(fmt.Sprintf("ours %d.", 2*i+tui))); err != nil {
					t.Error(err)
				}
			}
		})
	}
	all.Go(func() {
		for i := range notes {
			file, _ := os.OpenFile(r.abs("MEMORY.md"), os.O_WRONLY|os.O_APPEND, 0)
			_, _ = try(r.agent, wire.Check, shell("writer", "ls")) // leaves the file open across our writes
			fmt.Fprintf(file, "- theirs %d.\n", i)
			_ = file.Close()
			_, _ = try(r.agent, wire.Reload, wire.None{})
		}
	})
	all.Wait()

	holds := slices.DeleteFunc(r.overview().Items, func(item model.Item) bool { return item.Kind != model.KindHold })
	equal(r, "holds", len(holds), agents)
	for i := range passed {
		equal(r, "calls that passed", passed[i].Load(), holdEvery-1)
	}
	equal(r, "approvals", approvals.Load(), 1)
	equal(r, "applied", strings.Count(r.read("TOOLS.md"), "added once"), 1)
	for i := range notes {
		for _, whose := range []string{"ours", "theirs"} {
			equal(r, fmt.Sprint(whose, i), strings.Count(r.read("MEMORY.md"), fmt.Sprintf("- %s %d.", whose, i)), 1)
		}
	}
}

func TestStalledAndFloodingClientsDelayNoOne(t *testing.T) {
	r := warded(t).start()
	connect := func(socket string) net.Conn {
		conn, err := net.Dial("unix", socket)
		r.ok(err)
		t.Cleanup(func() { _ = conn.Close() })
		return conn
	}
	fmt.Fprint(connect(r.Paths.AgentSocket), `{"method":"check","params":{"tool":"half a li`)
	fmt.Fprintln(connect(r.Paths.PersonSocket), `{"method":"subscribe"}`)
	flood := strings.Repeat(`{"method":"execute_tool","params":{"tool":"Bash","command":"ls"}}`+"\n", 20_000)
	deaf := connect(r.Paths.AgentSocket)
	greedy := connect(r.Paths.AgentSocket)
	go fmt.Fprint(deaf, flood)
	go fmt.Fprint(greedy, flood)
	go func() { _, _ = io.Copy(io.Discard, greedy) }()

	r.approve(r.propose(retryTwice()).ID)
	equal(r, "verdict", r.judge("s", "make").Effect, model.Allow)
}
