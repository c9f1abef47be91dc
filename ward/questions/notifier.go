package questions

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"familiar/model"
	"familiar/model/settings"
	"familiar/model/words"
	"familiar/ward/inbox"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

const (
	// A notice waits for a lull, so that what arrives together makes one. With a stopped agent it waits only for
	// gather, and never for longer than longestBurst. rest keeps a flood to a few notices.
	gather       = 500 * time.Millisecond
	lull         = 2 * time.Second
	longestBurst = 20 * time.Second
	rest         = 5 * time.Second
	// holdsEvery is how often to look for a hold that has begun to call for the person.
	holdsEvery     = 30 * time.Second
	commandTimeout = 30 * time.Second
	longestNotice  = 300
)

// failure is how the last run of a command went wrong.
type failure struct {
	// Command is a hash, since the arguments may hold a token.
	Command string `json:"command,omitempty"`
	Reason  string `json:"reason,omitempty"`
}

const lastFailure ledger.Setting[failure] = "notify_failure"

// Notifier runs the person's notify_command when something starts to wait.
type Notifier struct {
	Store *store.Store
	Inbox *inbox.Inbox
	// ConfigDir holds config.toml, which is read at each use. If it is empty, nothing is run.
	ConfigDir string
}

// IsSet reports whether the person has named a command.
func (n *Notifier) IsSet() bool {
	argv, _ := settings.NotifyCommand(n.ConfigDir)
	return len(argv) > 0
}

// Problems says why notices do not go out, if that is so.
func (n *Notifier) Problems() []model.Problem {
	path := filepath.Join(n.ConfigDir, model.SettingsFile)
	argv, _ := settings.NotifyCommand(n.ConfigDir) // whoever loads the settings reports a file that cannot be read
	last, _ := store.Get(n.Store.View(), lastFailure)
	if last.Command != hashOf(argv) {
		return nil
	}
	return []model.Problem{{
		File: path, Field: "notify_command", Message: "notify_command failed: " + last.Reason,
		Fix: "mend it, and try it with a line of text on its standard input",
	}}
}

func hashOf(argv []string) string { return ledger.Hash([]byte(strings.Join(argv, "\x00"))) }

// Run sends notices until ctx ends. The person has been told of known already.
func (n *Notifier) Run(ctx context.Context, known []model.Item) {
	defer n.Store.LogCrash()
	changes := n.Store.Updates().Listen()
	defer changes.Stop()
	told, _ := model.Told{}.News(known, n.Store.Now())
	for model.Pause(ctx, gather) {
		changes.Take()
		argv, _ := settings.NotifyCommand(n.ConfigDir)
		if len(argv) > 0 {
			n.awaitLull(ctx, told)
		}
		var fresh []model.Item
		told, fresh = told.News(n.Inbox.List(), n.Store.Now())
		if len(fresh) > 0 && len(argv) > 0 {
			n.send(ctx, argv, n.notice(fresh))
			model.Pause(ctx, rest)
		}
		untilOverviewChanges(ctx, changes)
	}
}

// awaitLull returns when nothing more has started to wait for a while, or at once if an agent is stopped.
func (n *Notifier) awaitLull(ctx context.Context, told model.Told) {
	count := 0
	quiet := time.Duration(0)
	for range longestBurst / gather {
		_, fresh := told.News(n.Inbox.List(), n.Store.Now())
		quiet += gather
		if len(fresh) > count {
			quiet = gather
		}
		count = len(fresh)
		if count == 0 || fresh[0].StopsAgent() || quiet >= lull || !model.Pause(ctx, gather) {
			return
		}
	}
}

func untilOverviewChanges(ctx context.Context, changes *store.Listener) {
	holds := time.After(holdsEvery)
	for !changes.Take().Overview {
		select {
		case <-changes.Ready():
		case <-holds:
			return
		case <-ctx.Done():
			return
		}
	}
}

// notice names the first item, and counts the rest.
func (n *Notifier) notice(fresh []model.Item) string {
	view := n.Store.View()
	item := fresh[0]
	name := cmp.Or(view.Policy.Identity.Name, "Your familiar")
	line := view.Secrets.Current().SafeLine(fmt.Sprintf("%s %s (%s): %s", name, item.Headline(), item.ID, item.Title))
	line = words.Shorten(line, longestNotice)
	if len(fresh) > 1 {
		line += ", and " + words.Thousands(len(fresh)-1) + " more"
	}
	return line
}

// send runs the command, and keeps how that went.
func (n *Notifier) send(ctx context.Context, argv []string, line string) {
	var outcome failure
	if err := run(ctx, argv, line, n.ConfigDir); err != nil {
		outcome = failure{Command: hashOf(argv), Reason: store.FirstLine(err.Error(), store.MaxListedCall)}
	}
	if last, _ := store.Get(n.Store.View(), lastFailure); last == outcome || ctx.Err() != nil {
		return
	}
	n.Store.LogFault("the outcome of notify_command was not kept", n.Store.UpdateRecords(func(t *store.Tx) error {
		lastFailure.Set(&t.Batch, outcome)
		t.Announce(wire.Update{Overview: true})
		return nil
	}))
}

// run works in dir, so that a relative name never finds a file of the agent's. What the command
// prints is dropped, since it may quote a token from its arguments.
func run(ctx context.Context, argv []string, line, dir string) error {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	home, _ := os.UserHomeDir()
	cmd := exec.CommandContext(ctx, model.ExpandHome(argv[0], home), argv[1:]...)
	cmd.Dir = dir
	cmd.Stdin = strings.NewReader(line + "\n")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	err := cmd.Run()
	if ctx.Err() != nil {
		return fmt.Errorf("it did not end within %s", words.Roughly(commandTimeout))
	}
	return err
}
