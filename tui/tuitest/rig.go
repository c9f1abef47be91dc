package tuitest

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/tui"
	"familiar/tui/config"
	"familiar/tui/core"
	"familiar/ward/enforcer"
	"familiar/ward/wire"
)

//go:embed all:testdata/workspace
var fixture embed.FS

// Rig is the app on a real enforcer, with a clock that moves only when told.
// Commands run at once and in order, so after each step the screen is final.
type Rig struct {
	testing.TB
	*tui.Model
	Agent wire.Socket
	// nanos is the time on the clock.
	nanos         atomic.Int64
	Width, Height int
	ConfigDir     string
	// StopEnforcer returns once it has stopped.
	StopEnforcer func()

	Timers []rigTimer
	// Sent holds Bubble Tea's own messages, such as quitting and notifications, as text.
	Sent []string
	// Methods lists what the app has asked the enforcer, dry runs aside.
	Methods []string
}

type rigTimer struct {
	At   time.Time
	fire func(time.Time) tea.Msg
}

// New opens a copy of testdata/workspace at 100 by 30. Each of prepare may change the copy first.
func New(t testing.TB, prepare ...func(workspace string)) *Rig {
	r := NewOffline(t, prepare...)
	r.StartEnforcer()
	return r
}

// NewOffline is New with no enforcer started.
func NewOffline(t testing.TB, prepare ...func(workspace string)) *Rig {
	home, err := filepath.EvalSymlinks(t.TempDir())
	Must(t, err)
	t.Setenv("HOME", home)
	t.Setenv("VISUAL", "false")
	workspace := filepath.Join(home, "wren")
	files, err := fs.Sub(fixture, "testdata/workspace")
	Must(t, err)
	Must(t, os.CopyFS(workspace, files))
	for _, change := range prepare {
		change(workspace)
	}
	paths := model.LocateIn(filepath.Join(home, "state"), workspace)
	t.Cleanup(func() { _ = os.RemoveAll(paths.Sockets) })
	r := &Rig{TB: t, Agent: wire.Socket(paths.AgentSocket), ConfigDir: filepath.Join(home, "config")}
	r.nanos.Store(time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC).UnixNano())
	r.launch(paths, 100, 30)
	t.Cleanup(func() { r.Searcher.Close() })
	return r
}

// Restart opens the app anew on the same workspace and state, and lets it settle.
func (r *Rig) Restart() {
	r.Searcher.Close()
	r.Timers = nil
	r.launch(r.Paths, r.Width, r.Height)
	r.Wait(time.Second)
}

func (r *Rig) launch(paths model.Paths, width, height int) {
	settings, err := config.Load(r.ConfigDir, "")
	Must(r, err)
	r.Model = tui.NewModel(r.Context(), tui.Options{Paths: paths}, settings)
	r.Now = func() time.Time { return time.Unix(0, r.nanos.Load()).UTC() }
	r.Client = r
	r.Timer = func(d time.Duration, fire func(time.Time) tea.Msg) tea.Cmd {
		r.Timers = append(r.Timers, rigTimer{r.Now().Add(d), fire})
		return nil
	}
	r.HandOver = func(c *exec.Cmd, back tea.ExecCallback) tea.Cmd { return func() tea.Msg { return back(c.Run()) } }
	r.Resize(width, height)
	r.Run(r.Init())
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Exchange notes each call on its way to the person socket.
func (r *Rig) Exchange(ctx context.Context, request []byte) ([]byte, error) {
	var call wire.Request[json.RawMessage]
	Must(r, json.Unmarshal(request, &call))
	if !strings.Contains(string(call.Params), `"dry_run":true`) {
		r.Methods = append(r.Methods, call.Method)
	}
	return wire.Socket(r.Paths.PersonSocket).Exchange(ctx, request)
}

// StartEnforcer starts an enforcer and connects the app to it.
func (r *Rig) StartEnforcer() {
	r.Serve()
	r.Sync()
	r.Toast.Clear()
	r.Deliver(nil)
}

// Serve starts an enforcer without telling the app.
func (r *Rig) Serve() {
	ctx, cancel := context.WithCancel(context.Background())
	listening := make(chan struct{})
	ended := make(chan error, 1)
	go func() {
		ended <- enforcer.Serve(ctx, enforcer.Options{
			Paths: r.Paths, Mode: wire.Service, Now: r.Now, Listening: func() { close(listening) },
		})
		close(ended)
	}()
	r.StopEnforcer = func() { cancel(); Must(r, <-ended) }
	r.Cleanup(r.StopEnforcer)
	select {
	case <-listening:
	case err := <-ended:
		r.Fatal(err)
	}
}

// Sync does what the subscription and the watcher would after a change.
func (r *Rig) Sync() {
	if _, err := wire.Reload.Call(r.Context(), r.Agent, wire.None{}); err == nil {
		r.Deliver(wire.Update{Overview: true, Events: true, Memory: true, Activity: true})
	}
	r.Deliver(core.FilesChanged{All: true})
}

// Deliver gives the app a message and runs all that follows from it.
func (r *Rig) Deliver(msg tea.Msg) {
	_, cmd := r.Update(msg)
	r.Run(cmd)
}

// Run runs a command and all that follows from it.
func (r *Rig) Run(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case nil:
	case tea.BatchMsg:
		for _, each := range msg {
			r.Run(each)
		}
	default:
		if kind := fmt.Sprintf("%T", msg); strings.HasPrefix(kind, "tea.") {
			r.Sent = append(r.Sent, fmt.Sprintf("%s %v", kind, msg))
		} else {
			r.Deliver(msg)
		}
	}
}

// WritesSince lists the calls that could have changed something, from the nth call on.
func (r *Rig) WritesSince(n int) []string {
	reads := strings.Fields("overview show show_files habits activity injected read events show_event verify " +
		"try_vouch review origins budget exposed digest sessions calls explain shortfalls")
	return slices.DeleteFunc(slices.Clone(r.Methods[n:]), func(method string) bool {
		return slices.Contains(reads, method)
	})
}

// Step does something and then, if the app wrote anything, lets it hear of that.
func (r *Rig) Step(do func()) {
	before := len(r.Methods)
	do()
	if len(r.WritesSince(before)) > 0 {
		r.Sync()
	}
}

// Wait moves the clock on, firing timers on the way.
func (r *Rig) Wait(d time.Duration) {
	end := r.Now().Add(d)
	for {
		slices.SortStableFunc(r.Timers, func(a, b rigTimer) int { return a.At.Compare(b.At) })
		if len(r.Timers) == 0 || r.Timers[0].At.After(end) {
			break
		}
		next := r.Timers[0]
		r.Timers = r.Timers[1:]
		r.nanos.Store(next.At.UnixNano())
		r.Step(func() { r.Deliver(next.fire(next.At)) })
	}
	r.nanos.Store(end.UnixNano())
}

// Resize changes the size of the terminal.
func (r *Rig) Resize(width, height int) {
	r.Width = width
	r.Height = height
	r.Deliver(tea.WindowSizeMsg{Width: width, Height: height})
}

// Timeout only bounds a failing test; a passing one never waits it out.
const Timeout = 20 * time.Second
