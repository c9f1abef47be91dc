package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"familiar/ward/wire"
)

func (d *desk) openConnected() *terminal {
	d.t.Helper()
	app := d.open()
	app.sees("Wren", "enforcer embedded")
	return app
}

func TestAnAgentProposesAndThePersonApproves(t *testing.T) {
	d := newDesk(t)
	app := d.openConnected()
	app.press("2")
	const proposed = "# Tools\n\nretries: 2\n"
	d.familiar(proposed, "propose", "TOOLS.md", "--from", "-", "--why", "Three fetches failed and worked later")
	app.sees("Three fetches failed", "retries: 1", "retries: 2", "applies in")
	if d.read("TOOLS.md") == proposed {
		t.Fatal("it applied before the decision")
	}
	app.decide("a", func() bool { return d.read("TOOLS.md") == proposed })
	app.press("q")
	app.leaves()
	d.familiar("", "audit", "verify")
}

func TestAnEntryIsPromotedAndUndone(t *testing.T) {
	d := newDesk(t)
	original := d.read("MEMORY.md")
	app := d.openConnected()
	app.press("4")
	app.sees("phone orders only", "promote")
	app.press("p")
	app.sees("Workshop")
	app.decide("\r", func() bool { return strings.Contains(d.read("MEMORY.md"), "phone orders only") })
	app.sees("Promoted")
	app.decide("z", func() bool { return d.read("MEMORY.md") == original })
}

func TestAHoldAppearsAndLifts(t *testing.T) {
	d := newDesk(t)
	app := d.openConnected()
	app.press("3")
	socket := d.status().AgentSocket
	hold := func(command string) {
		for range 4 {
			if !d.toolCall(socket, "make") {
				t.Fatal("held too early")
			}
		}
		if d.toolCall(socket, command) {
			t.Fatal("the fifth call was not held")
		}
		app.sees(command, "0/2")
	}

	hold("make shelves")
	id := regexp.MustCompile(`h-\d+`).FindString(app.text())
	d.familiar("", "ack", "--hold", id, "Habit: measure_twice because I fixed the length in orders.csv")
	app.sees("1/2")
	d.familiar("", "ack", "--hold", id, "Habit: sweep_up because I removed the stale drafts folder")
	app.until("the hold to lift", func() bool { return !strings.Contains(app.text(), "1/2") })

	hold("make drawers")
	app.decide("a", func() bool { return d.status().Waiting == 0 })
	if !d.toolCall(socket, "make drawers") {
		t.Error("still held after the release")
	}
}

func TestTheAppTakesOverFromAKilledEnforcer(t *testing.T) {
	d := newDesk(t)
	service := d.command("familiar", "enforcer")
	if err := service.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = service.Process.Kill()
		_ = service.Wait()
	})
	d.awaitEnforcer(wire.Service)
	d.familiar("retries: 2\n", "propose", "TOOLS.md", "--from", "-", "--why", "Made before the crash")
	app := d.open()
	app.sees("enforcer service")

	if err := service.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	app.sees("enforcer embedded")
	app.press("2")
	app.sees("Made before the crash")
	if !d.toolCall(d.status().AgentSocket, "make") {
		t.Error("agents are not served again")
	}
}

func TestTheEmbeddedEnforcerEndsWithTheLastApp(t *testing.T) {
	d := newDesk(t)
	first := d.openConnected()
	second := d.openConnected()
	before := d.status()
	first.press("q")
	first.leaves()

	// Suspended, the app still counts, and stops no agent.
	_ = second.cmd.Process.Signal(syscall.SIGSTOP)
	if !d.toolCall(before.AgentSocket, "make") || d.status().PID != before.PID {
		t.Fatal("the enforcer did not outlive the app that started it")
	}
	_ = second.cmd.Process.Signal(syscall.SIGCONT)
	second.press("q")
	second.leaves()
	d.awaitEnforcer(wire.Down)
}

func TestTheAppSaysWhyTheEnforcerCannotStart(t *testing.T) {
	d := newDesk(t)
	if err := os.WriteFile(filepath.Join(d.status().State, "ledger.db"), []byte(strings.Repeat("not a database", 100)), 0o600); err != nil {
		t.Fatal(err)
	}
	app := d.open()
	app.sees("disconnected")
	app.press("2")
	app.sees("damaged")
	app.press("4")
	app.sees("phone orders only")
}

func TestOpeningAWorkspaceWritesNothingIntoIt(t *testing.T) {
	d := newDesk(t)
	for _, name := range []string{"ward.toml", ".agent"} {
		if err := os.RemoveAll(filepath.Join(d.workspace, name)); err != nil {
			t.Fatal(err)
		}
	}
	listing := func() (lines []string) {
		_ = filepath.Walk(d.workspace, func(path string, info fs.FileInfo, err error) error {
			lines = append(lines, fmt.Sprintln(path, info.Mode(), info.Size(), info.ModTime(), err))
			return nil
		})
		return lines
	}
	before := listing()
	app := d.openConnected()
	for pane, name := range []string{"Soul", "Proposals", "Holds", "Logs", "Memory", "History"} {
		app.press(fmt.Sprint(pane + 1))
		app.sees(fmt.Sprintf("▸%d %s", pane+1, name))
	}
	app.press("q")
	app.leaves()
	d.awaitEnforcer(wire.Down)
	if after := listing(); !slices.Equal(before, after) {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}
}

func TestTheDemoRestoresTheTerminalAndCleansUp(t *testing.T) {
	for name, end := range map[string]func(*terminal){
		"q":       func(app *terminal) { app.press("q") },
		"ctrl+c":  func(app *terminal) { app.press("\x03") },
		"SIGINT":  func(app *terminal) { _ = app.cmd.Process.Signal(syscall.SIGINT) },
		"SIGTERM": func(app *terminal) { _ = app.cmd.Process.Signal(syscall.SIGTERM) },
		"SIGHUP":  func(app *terminal) { _ = app.cmd.Process.Signal(syscall.SIGHUP) },
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			app := d.open("tui", "--demo")
			app.sees("Fennel", "demo", "ward sealed")
			if app.currentModes() == app.modes {
				t.Error("the terminal's modes never changed, so restoring them proves nothing")
			}
			end(app)
			app.leaves()
			if left, _ := os.ReadDir(d.home); len(left) != 1 {
				t.Errorf("want only the person's own workspace in HOME and TMPDIR: %v", left)
			}
		})
	}
}

func TestCommandsAskOnATerminal(t *testing.T) {
	d := newDesk(t)
	d.openConnected()
	d.familiar("- the calendar\n", "propose", "GRANTS.md", "--from", "-", "--why", "To see deliveries")
	approve := d.open("approve", "p-1")
	approve.sees("Why do you approve it?")
	approve.press("We agreed on Tuesday\r")
	approve.leaves()
	if events := string(d.familiar("", "audit", "--last", "1", "--json")); !strings.Contains(events, "We agreed on Tuesday") {
		t.Errorf("the rationale was not recorded: %s", events)
	}

	// The editor breaks the ward the first time, and mends its own line the second.
	d.env = append(d.env, `EDITOR=edit() { if grep -q '^oops' "$1"; then sed 's/^oops/# mended/' "$1" > "$1.new" && mv "$1.new" "$1"; else echo oops >> "$1"; fi; }; edit`)
	edit := d.open("edit", "ward.toml")
	edit.sees("Edit it again?")
	edit.press("y\r")
	edit.leaves()
	if ward := d.read("ward.toml"); !strings.HasSuffix(ward, "# mended\n") {
		t.Errorf("the edit was lost:\n%s", ward)
	}
}

func TestWithNoWorkspaceItOffersToCreateOne(t *testing.T) {
	d := newDesk(t)
	if err := os.RemoveAll(d.workspace); err != nil {
		t.Fatal(err)
	}
	d.workspace = d.home
	app := d.open()
	app.sees("demo", "Create")
	app.press("j\r")
	app.sees("what it will be called")
	app.press("Pip\rSam\r\r")
	app.sees("Pip · belongs to Sam", "ward sealed")
	app.press("q")
	app.leaves()
	app.sees("Pip lives in")
	d.familiar("", "validate", "pip")
}

func TestRevisedItemIsShownAndConfirmedOnATerminal(t *testing.T) {
	d := newDesk(t)
	d.familiar("", "status")
	revise := func(text string) {
		if err := os.WriteFile(filepath.Join(d.workspace, "USER.md"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		d.familiar("", "inbox")
	}
	revise("first\n")
	revise("second\n")
	late := d.open("approve", "d-1")
	late.sees("+second")
	late.sees("Approve 1 item?")
	revise("third\n")
	late.press("y\r")
	late.sees("now at revision 3, not 2")

	approve := d.open("approve", "d-1")
	approve.sees("+third")
	approve.sees("Approve 1 item?")
	approve.press("y\r")
	approve.leaves()
	if inbox := string(d.familiar("", "inbox")); !strings.Contains(inbox, "Nothing waits") {
		t.Errorf("it was not kept: %s", inbox)
	}
}
