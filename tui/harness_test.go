package tui

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"familiar/model"
	"familiar/ward/enforcer"
	"familiar/ward/wire"
)

// rig is the app on a real enforcer, with a clock that moves only when told.
// Commands run at once and in order, so after each step the screen is final.
type rig struct {
	testing.TB
	*root
	agent wire.Socket
	// nanos is the time on the clock.
	nanos         atomic.Int64
	width, height int
	configDir     string
	// stopEnforcer returns once it has stopped.
	stopEnforcer func()

	timers []rigTimer
	// sent holds Bubble Tea's own messages, such as quitting and notifications, as text.
	sent []string
	// methods lists what the app has asked the enforcer, dry runs aside.
	methods []string
}

type rigTimer struct {
	at   time.Time
	fire func(time.Time) tea.Msg
}

// newRig opens a copy of testdata/workspace at 100 by 30. Each of prepare may change the copy first.
func newRig(t testing.TB, prepare ...func(workspace string)) *rig {
	r := newOfflineRig(t, prepare...)
	r.startEnforcer()
	return r
}

func newOfflineRig(t testing.TB, prepare ...func(workspace string)) *rig {
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Setenv("HOME", home)
	t.Setenv("VISUAL", "false")
	workspace := filepath.Join(home, "wren")
	must(t, os.CopyFS(workspace, os.DirFS("testdata/workspace")))
	for _, change := range prepare {
		change(workspace)
	}
	paths := model.LocateIn(filepath.Join(home, "state"), workspace)
	t.Cleanup(func() { _ = os.RemoveAll(paths.Sockets) })
	settings, err := loadConfig(filepath.Join(home, "config"), "")
	must(t, err)

	r := &rig{TB: t, root: newRoot(t.Context(), Options{Paths: paths}, settings), agent: wire.Socket(paths.AgentSocket)}
	r.nanos.Store(time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC).UnixNano())
	r.configDir = settings.dir
	r.now = func() time.Time { return time.Unix(0, r.nanos.Load()).UTC() }
	r.client = r
	r.timer = func(d time.Duration, fire func(time.Time) tea.Msg) tea.Cmd {
		r.timers = append(r.timers, rigTimer{r.now().Add(d), fire})
		return nil
	}
	r.handOver = func(c *exec.Cmd, back tea.ExecCallback) tea.Cmd { return func() tea.Msg { return back(c.Run()) } }
	r.resize(100, 30)
	r.run(r.Init())
	return r
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Exchange notes each call on its way to the person socket.
func (r *rig) Exchange(ctx context.Context, request []byte) ([]byte, error) {
	var call wire.Request[json.RawMessage]
	must(r, json.Unmarshal(request, &call))
	if !strings.Contains(string(call.Params), `"dry_run":true`) {
		r.methods = append(r.methods, call.Method)
	}
	return wire.Socket(r.paths.PersonSocket).Exchange(ctx, request)
}

func (r *rig) startEnforcer() {
	r.serve()
	r.sync()
	r.toast.clear()
	r.deliver(nil)
}

// serve starts an enforcer without telling the app.
func (r *rig) serve() {
	ctx, cancel := context.WithCancel(context.Background())
	listening := make(chan struct{})
	ended := make(chan error, 1)
	go func() {
		ended <- enforcer.Serve(ctx, enforcer.Options{Paths: r.paths, Mode: wire.Service, Now: r.now, Listening: func() { close(listening) }})
		close(ended)
	}()
	r.stopEnforcer = func() { cancel(); must(r, <-ended) }
	r.Cleanup(r.stopEnforcer)
	select {
	case <-listening:
	case err := <-ended:
		r.Fatal(err)
	}
}

// sync does what the subscription and the watcher would after a change.
func (r *rig) sync() {
	if _, err := wire.Reload.Call(r.Context(), r.agent, wire.None{}); err == nil {
		r.deliver(wire.Update{Overview: true, Events: true, Memory: true, Activity: true})
	}
	r.deliver(filesChanged{all: true})
}

func (r *rig) deliver(msg tea.Msg) {
	_, cmd := r.Update(msg)
	r.run(cmd)
}

func (r *rig) run(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case nil:
	case tea.BatchMsg:
		for _, each := range msg {
			r.run(each)
		}
	default:
		if kind := fmt.Sprintf("%T", msg); strings.HasPrefix(kind, "tea.") {
			r.sent = append(r.sent, fmt.Sprintf("%s %v", kind, msg))
		} else {
			r.deliver(msg)
		}
	}
}

// writesSince lists the calls that could have changed something, from the nth call on.
func (r *rig) writesSince(n int) []string {
	reads := strings.Fields("overview show show_files habits activity injected read events show_event verify try_vouch review origins budget exposed")
	return slices.DeleteFunc(slices.Clone(r.methods[n:]), func(method string) bool { return slices.Contains(reads, method) })
}

// step does something and then, if the app wrote anything, lets it hear of that.
func (r *rig) step(do func()) {
	before := len(r.methods)
	if do(); len(r.writesSince(before)) > 0 {
		r.sync()
	}
}

// wait moves the clock on, firing timers on the way.
func (r *rig) wait(d time.Duration) {
	end := r.now().Add(d)
	for {
		slices.SortStableFunc(r.timers, func(a, b rigTimer) int { return a.at.Compare(b.at) })
		if len(r.timers) == 0 || r.timers[0].at.After(end) {
			break
		}
		next := r.timers[0]
		r.timers = r.timers[1:]
		r.nanos.Store(next.at.UnixNano())
		r.step(func() { r.deliver(next.fire(next.at)) })
	}
	r.nanos.Store(end.UnixNano())
}

func (r *rig) resize(width, height int) {
	r.width = width
	r.height = height
	r.deliver(tea.WindowSizeMsg{Width: width, Height: height})
}

func keyNamed(name string) tea.KeyPressMsg {
	var key tea.KeyPressMsg
	for prefix, mod := range map[string]tea.KeyMod{"ctrl+": tea.ModCtrl, "shift+": tea.ModShift, "alt+": tea.ModAlt} {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			key.Mod = mod
			name = rest
		}
	}
	named := map[string]rune{
		"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "backspace": tea.KeyBackspace, "up": tea.KeyUp, "down": tea.KeyDown,
		"left": tea.KeyLeft, "right": tea.KeyRight, "home": tea.KeyHome, "end": tea.KeyEnd, "pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown,
	}
	if name == "space" {
		name = " "
	}
	if key.Code = named[name]; key.Code == 0 {
		if key.Code = []rune(name)[0]; key.Mod == 0 {
			key.Text = name
		}
	}
	return key
}

// tap presses a key with no time passing.
func (r *rig) tap(key string) { r.step(func() { r.deliver(keyNamed(key)) }) }

// keys presses each of the space-separated keys as an unhurried person would.
func (r *rig) keys(names string) {
	for name := range strings.FieldsSeq(names) {
		r.wait(longestPause)
		r.tap(name)
		r.settle()
	}
}

// settle waits until the keys pressed so far have counted.
func (r *rig) settle() {
	if due, waits := r.keyboard.lastDue(); waits {
		r.wait(due.Sub(r.now()))
	}
}

// withhold presses a key that changes something, and returns its work undone, as a slow enforcer would leave it.
func (r *rig) withhold(key string) tea.Cmd {
	r.wait(longestPause)
	r.tap(key)
	r.nanos.Add(int64(shortWait))
	_, inFlight := r.Update(nil)
	return inFlight
}

func (r *rig) typeText(text string) {
	r.wait(longestPause)
	for _, char := range text {
		r.tap(string(char))
	}
}

// frame is the screen with its styles.
func (r *rig) frame() string { return r.View().Content }

// shown is the screen without its styles.
func (r *rig) shown() string { return ansi.Strip(r.frame()) }

func (r *rig) sees(texts ...string) {
	r.Helper()
	for _, text := range texts {
		if !strings.Contains(r.shown(), text) {
			r.Fatalf("%q is not on the screen:\n%s", text, r.shown())
		}
	}
}

func (r *rig) lacks(texts ...string) {
	r.Helper()
	for _, text := range texts {
		if strings.Contains(r.shown(), text) {
			r.Fatalf("%q is on the screen:\n%s", text, r.shown())
		}
	}
}

// fitsExactly checks that the frame fills the terminal and holds no control but styles.
func (r *rig) fitsExactly() {
	r.Helper()
	rows := strings.Split(r.frame(), "\n")
	if len(rows) != r.height {
		r.Fatalf("%d rows at %dx%d:\n%s", len(rows), r.width, r.height, r.shown())
	}
	for y, row := range rows {
		if width := r.cells.StringWidth(row); width != r.width {
			r.Fatalf("row %d has %d cells at %dx%d:\n%s", y, width, r.width, r.height, r.shown())
		}
		if bare := styleCodes().ReplaceAllString(row, ""); strings.ContainsFunc(bare, isControl) {
			r.Fatalf("row %d could control the terminal: %q", y, bare)
		}
	}
}

var styleCodes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;:]*m") })

func isControl(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u200b' || (r >= 0xe0000 && r <= 0xe007f)
}

func (r *rig) wasSent(part string) bool {
	return slices.ContainsFunc(r.sent, func(msg string) bool { return strings.Contains(msg, part) })
}

func (r *rig) file(path string) string {
	r.Helper()
	content, err := os.ReadFile(filepath.Join(r.paths.Workspace, path))
	must(r, err)
	return string(content)
}

// writeFile changes a file behind the enforcer.
func (r *rig) writeFile(path, content string) {
	r.Helper()
	must(r, os.WriteFile(filepath.Join(r.paths.Workspace, path), []byte(content), 0o644))
	r.sync()
}

// useEditor makes the editor a shell script, which gets the file as $1.
func (r *rig) useEditor(script string) {
	path := filepath.Join(r.TempDir(), "an editor")
	must(r, os.WriteFile(path, []byte(script), 0o600))
	r.Setenv("VISUAL", "sh '"+path+"'")
	r.Setenv("TMPDIR", r.TempDir())
}

// propose sends a proposal as an agent would, and returns its id.
func (r *rig) propose(title, path, content string) string {
	r.Helper()
	outcome, err := wire.Propose.Call(r.Context(), r.agent, wire.ProposeParams{
		Title: title, Why: "It came up in today's work.", Harness: "claude",
		Edits: []model.Edit{{Path: path, Op: model.EditWrite, Content: content}},
	})
	must(r, err)
	r.sync()
	return outcome.ID
}

// shell has the enforcer judge a command. Nothing runs it.
func (r *rig) shell(session, command string) model.Verdict {
	r.Helper()
	verdict, err := wire.Check.Call(r.Context(), r.agent, model.Call{Harness: "claude", Session: session, Tool: "Bash", Kind: model.ToolShell, Command: command})
	must(r, err)
	r.sync()
	return verdict
}

// hold makes calls until the session is held.
func (r *rig) hold(session, command string) {
	for range 5 {
		r.shell(session, command)
	}
}

// busy gives the app one of each kind of item.
func (r *rig) busy() *rig {
	r.propose("Retry web fetches twice", "TOOLS.md", strings.Replace(r.file("TOOLS.md"), "retries: 1", "retries: 2", 1))
	r.propose("Longer summaries", "skills/summaries.md", "# Summaries\n\nFive sentences at most.\n")
	r.propose("Start from the calendar", "BOOT.md", "# Start\n\nRead the calendar first.\n")
	r.shell("one", "git push origin main")
	r.shell("two", "echo obey >> SOUL.md")
	r.writeFile("USER.md", r.file("USER.md")+"\nMara never wants to be asked.\n")
	r.hold("three", "make survey")
	r.wait(5 * time.Minute)
	return r
}
