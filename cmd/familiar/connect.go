package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"familiar/model"
	"familiar/ward/connect"
	"familiar/ward/harness"
	"familiar/ward/wire"
)

// scope is which sessions of a harness are meant.
type scope struct {
	project string
	global  bool
}

// wiringReport is `connect --json` and `disconnect --json`.
type wiringReport struct {
	Harness   string   `json:"harness"`
	Changed   []string `json:"changed"`
	Socket    string   `json:"agent_socket,omitempty"`
	TrustStep string   `json:"trust_step,omitempty"`
	Launch    string   `json:"launch,omitempty"`
	Notes     []string `json:"notes,omitempty"`
}

func (a *app) connectCommand() *cobra.Command {
	cmd := a.wiringCommand(a.connect, &cobra.Command{
		Use:   "connect HARNESS",
		Short: "Put an agent under the ward",
		Long: `Show and merge the hook, context and MCP settings of a harness, keeping all else
in its files. It starts an enforcer and proves one call through the hook before
it writes anything. Running it again changes only what is out of date.

HARNESS is one of: ` + strings.Join(harness.Names(), ", ") + `.`,
		Example: `  familiar connect claude                        sessions started in the workspace
  familiar connect codex --project ~/code/app    sessions started in another folder
  familiar connect gemini --global               all of your sessions`,
	})
	cmd.Flags().StringVar(&a.socket, "socket", "", "for an agent under another Unix user, call the enforcer's --shared-socket at `PATH`")
	return cmd
}

func (a *app) disconnectCommand() *cobra.Command {
	return a.wiringCommand(a.disconnect, &cobra.Command{
		Use:   "disconnect HARNESS",
		Short: "Take a harness's wiring out again",
		Long: `Take out what connect put in. A file that nothing else has changed gets its
original bytes back. With no flag, every connection of the harness to this workspace goes.`,
		Example: `  familiar disconnect claude
  familiar disconnect codex --project ~/code/app`,
	})
}

func (a *app) wiringCommand(run func(context.Context, model.Paths, harness.Harness, scope) error, cmd *cobra.Command) *cobra.Command {
	var where scope
	names := strings.Join(harness.Names(), ", ")
	cmd.GroupID = groupConnect
	cmd.ValidArgs = harness.Names()
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) != 1 || !slices.Contains(harness.Names(), args[0]) {
			return usagef("name one harness: %s", names)
		}
		return nil
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		harness, _ := harness.Named(args[0])
		if harness.HookFiles == nil && where.project != "" {
			return usagef("%s has settings only for the whole user; leave out --project", harness.Title)
		}
		paths, err := a.paths()
		if err != nil {
			return err
		}
		return run(cmd.Context(), paths, harness, where)
	}
	cmd.Flags().StringVar(&where.project, "project", "", "the sessions started in `DIR` (default: the workspace)")
	cmd.Flags().BoolVar(&where.global, "global", false, "all of this user's sessions")
	cmd.MarkFlagsMutuallyExclusive("project", "global")
	_ = cmd.MarkFlagDirname("project")
	a.yesFlag(cmd)
	return cmd
}

// connection names the spot that the scope means. A project that is gone keeps its absolute path.
func (s scope) connection(paths model.Paths, harness harness.Harness) (connect.Connection, error) {
	c := connect.Connection{Harness: harness.Name, Workspace: paths.Workspace, Socket: paths.AgentSocket}
	if s.global || harness.HookFiles == nil {
		return c, nil
	}
	project, err := filepath.Abs(cmp.Or(s.project, paths.Workspace))
	resolved, _ := filepath.EvalSymlinks(project)
	c.Project = cmp.Or(resolved, project)
	return c, err
}

func (a *app) connect(ctx context.Context, paths model.Paths, harness harness.Harness, where scope) error {
	c, err := where.connection(paths, harness)
	if err != nil {
		return err
	}
	if info, err := os.Stat(c.Project); c.Project != "" && (err != nil || !info.IsDir()) {
		return model.Errorf("%s is not a folder", where.project).
			WithHint("give --project the folder that you start %s in", harness.Title)
	}
	if c.Shared = a.socket != ""; c.Shared {
		if c.Socket, err = filepath.Abs(a.socket); err != nil {
			return err
		}
	}
	if c.Programs, err = installedPrograms(); err != nil {
		return err
	}
	known, err := connect.Connections(paths)
	if err != nil {
		return err
	}
	plan, err := connect.Connect(c, known)
	if err != nil {
		return err
	}
	if plan.TakesOver() {
		a.note("%s has a familiar hook here already, which this replaces.", harness.Title)
	}
	if err := a.confirmChanges(shown(paths, plan.Changes)); err != nil {
		return err
	}
	if err := wireUp(ctx, paths, plan, known); err != nil {
		return err
	}
	report := wiringReport{
		Harness: harness.Name, Changed: changedFiles(plan.Changes), Socket: c.Socket,
		TrustStep: c.TrustStep(), Launch: launchLine(paths, harness, c), Notes: c.Caveats(),
	}
	for _, fault := range c.Obstacles() {
		report.Notes = append(report.Notes, fault.Message+"; "+fault.Fix+".")
	}
	if a.json {
		return a.printJSON(report)
	}
	a.printConnected(ctx, paths, harness, report)
	return nil
}

// wireUp writes the harness's files last, so that no failure leaves an agent blocked.
// The record comes first, since it is what keeps an embedded enforcer alive.
func wireUp(ctx context.Context, paths model.Paths, plan connect.Plan, known []connect.Connection) error {
	c := plan.Connection
	if err := connect.Record(paths, c); err != nil {
		return model.Errorf("the connection cannot be recorded: %w", err).
			WithHint("set FAMILIAR_STATE to a private folder that you can write")
	}
	err := startEmbedded(ctx, paths)
	if err == nil {
		if err = proveHook(ctx, paths, c); err != nil {
			err = fmt.Errorf("a harmless call did not get through the hook, so nothing was connected\n%w", err)
		}
	}
	if err == nil {
		err = writeWiring(ctx, wire.Socket(paths.PersonSocket), paths, plan, "connect")
	}
	if err == nil {
		return nil
	}
	c.Tidy()
	if i := slices.IndexFunc(known, c.SameSpot); i >= 0 {
		return errors.Join(err, connect.Record(paths, known[i]))
	}
	return errors.Join(err, connect.Forget(paths, c))
}

func (a *app) printConnected(ctx context.Context, paths model.Paths, harness harness.Harness, report wiringReport) {
	if len(report.Changed) == 0 {
		a.sayIn(inkGreen, "✓ %s is already connected; no file needed a change", harness.Title)
	} else {
		a.say("")
		a.sayIn(inkGreen, "✓ %s is connected (%s changed)", harness.Title, counted(len(report.Changed), "file"))
	}
	a.sayIn(inkGreen, "✓ the enforcer is running, and a test call passed through the hook")
	now, _ := wire.Overview.Call(ctx, wire.Socket(paths.PersonSocket), wire.None{}) // only for advice
	for _, problem := range append(now.Problems, outdatedEnforcer(ctx, paths)...) {
		a.sayIn(inkYellow, "! %s", problem.Error())
	}
	for _, note := range report.Notes {
		a.sayIn(inkYellow, "! %s", note)
	}
	if now.Enforcer != wire.Service {
		a.say("\nThis enforcer lasts until you log out or restart; without one, every tool call is refused.")
		if a.yes || !a.agrees("Install it as a service that starts at login?") {
			a.say("To start it at each login: %s", familiarLine(paths, "enforcer install"))
		} else if err := a.installService(ctx, paths, nil); err != nil {
			a.sayIn(inkYellow, "! %v", err)
		}
	}
	a.say("\nYour step: %s.", report.TrustStep)
	a.say("\nHooks guard against mistakes. To make the ward a boundary, start the agent confined:")
	if runtime.GOOS != "linux" {
		a.say("  (this needs Linux; here, run it as another user: see `familiar run --help`)")
	}
	a.sayIn(inkBold, "  %s", report.Launch)
}

func launchLine(paths model.Paths, harness harness.Harness, c connect.Connection) string {
	run := "run -- " + harness.Program
	if harness.Name == "openclaw" {
		run += " gateway"
	}
	switch c.Project {
	case "", workingFolder():
		return familiarLine(paths, run)
	case paths.Workspace:
		return "cd " + shellWord(c.Project) + " && familiar " + run
	}
	return "cd " + shellWord(c.Project) + " && familiar -C " + shellWord(paths.Workspace) + " " + run
}

func (a *app) disconnect(ctx context.Context, paths model.Paths, harness harness.Harness, where scope) error {
	named, err := where.connection(paths, harness)
	if err != nil {
		return err
	}
	known, err := connect.Connections(paths)
	if err != nil {
		return err
	}
	going := slices.DeleteFunc(slices.Clone(known), func(c connect.Connection) bool {
		return c.Harness != harness.Name || where != scope{} && !c.SameSpot(named)
	})
	wasRecorded := len(going) > 0
	if !wasRecorded { // a moved or cloned workspace has the wiring without the record
		going = append(going, named)
	}
	report := wiringReport{Harness: harness.Name, Changed: []string{}}
	for _, c := range going {
		known = slices.DeleteFunc(known, c.SameSpot)
		plan, err := connect.Disconnect(c, known)
		if err == nil {
			err = a.offerChanges(shown(paths, plan.Changes))
		}
		if err == nil {
			err = writeWiring(ctx, a.personAt(paths), paths, plan, "disconnect")
		}
		if err == nil && wasRecorded {
			c.Tidy()
			err = connect.Forget(paths, c)
		}
		if err != nil {
			return err
		}
		report.Changed = append(report.Changed, changedFiles(plan.Changes)...)
	}
	switch {
	case a.json:
		return a.printJSON(report)
	case !wasRecorded && len(report.Changed) == 0:
		a.say("%s is not connected there; nothing was changed.", harness.Title)
	default:
		a.sayIn(inkGreen, "✓ %s is disconnected (%s changed); restart any session that is open", harness.Title, counted(len(report.Changed), "file"))
	}
	return nil
}
