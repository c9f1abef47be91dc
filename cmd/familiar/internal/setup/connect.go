package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/cmd/familiar/internal/service"
	"familiar/model"
	"familiar/model/words"
	"familiar/ward/connect"
	"familiar/ward/enforcer"
	"familiar/ward/harness"
	"familiar/ward/wire"
)

// Connect is `familiar connect`.
func Connect(env *cli.Env) *cobra.Command {
	var sharedSocket string
	run := func(ctx context.Context, paths model.Paths, h harness.Harness, where scope) error {
		return runConnect(ctx, env, paths, h, where, sharedSocket)
	}
	cmd := wiringCommand(env, run, &cobra.Command{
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
	cmd.Flags().StringVar(&sharedSocket, "socket", "",
		"for an agent under another Unix user, call the enforcer's --shared-socket at `PATH`")
	return cmd
}

func runConnect(
	ctx context.Context, env *cli.Env, paths model.Paths, h harness.Harness, where scope, sharedSocket string,
) error {
	c, err := where.connection(paths, h)
	if err != nil {
		return err
	}
	if info, err := os.Stat(c.Project); c.Project != "" && (err != nil || !info.IsDir()) {
		return model.Errorf("%s is not a folder", where.project).
			WithHint("give --project the folder that you start %s in", h.Title)
	}
	if c.Shared = sharedSocket != ""; c.Shared {
		if c.Socket, err = filepath.Abs(sharedSocket); err != nil {
			return err
		}
	} else if paths.Sockets != paths.State {
		c.State = paths.State
	}
	if c.Programs, err = service.InstalledPrograms(); err != nil {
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
		env.Out.Note("%s has a familiar hook here already, which this replaces.", h.Title)
	}
	if err := confirmWiring(env, paths, h, plan); err != nil {
		return err
	}
	if err := wireUp(ctx, paths, plan, known); err != nil {
		return err
	}
	report := wiringReport{
		Harness: h.Name, Changed: changedFiles(plan.Changes), Socket: c.Socket,
		TrustStep: c.TrustStep(), Launch: launchLine(paths, h, c), Notes: c.Caveats(),
	}
	for _, file := range plan.Connection.Tracked(ctx) {
		report.Notes = append(report.Notes, "git tracks "+file+", which now names paths on this machine; "+
			"untrack it with `git rm --cached`, or disconnect and use --global.")
	}
	for _, fault := range c.Obstacles() {
		report.Notes = append(report.Notes, fault.Message+"; "+fault.Fix+".")
	}
	if env.Out.WantsJSON {
		return env.Out.JSON(report)
	}
	printConnected(ctx, env, paths, h, report)
	return nil
}

// confirmWiring shows the changes, and then what they come to, since the diff fills more than a screen.
func confirmWiring(env *cli.Env, paths model.Paths, h harness.Harness, plan connect.Plan) error {
	if len(plan.Changes) == 0 {
		return nil
	}
	env.Out.Changes(output.ShortPaths(paths, plan.Changes))
	if !env.Yes {
		env.Out.Note("")
		env.Out.Note("%s will ask the enforcer before each tool call,", h.Title)
		env.Out.Note("and get the familiar's context and its tools, such as `remember`.")
		env.Out.Note("To take this out again: %s", cli.CommandFor(paths, "disconnect "+plan.Connection.Arguments()))
		env.Out.Note("")
	}
	return env.Confirm("Make these changes?")
}

// wireUp writes the harness's files last, so that no failure leaves an agent blocked.
// The record comes first, since it is what keeps an embedded enforcer alive.
func wireUp(ctx context.Context, paths model.Paths, plan connect.Plan, known []connect.Connection) error {
	if err := enforcer.CheckProtocol(ctx, paths); err != nil {
		return err
	}
	c := plan.Connection
	if err := connect.Record(paths, c); err != nil {
		return model.Errorf("the connection cannot be recorded: %w", err).
			WithHint("set FAMILIAR_STATE to a private folder that you can write")
	}
	err := service.StartEmbedded(ctx, paths)
	if err == nil {
		if err = service.ProveHook(ctx, paths, c); err != nil {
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

func printConnected(
	ctx context.Context, env *cli.Env, paths model.Paths, h harness.Harness, report wiringReport,
) {
	if len(report.Changed) == 0 {
		env.Out.SayIn(output.Green, "✓ %s is already connected; no file needed a change", h.Title)
	} else {
		env.Out.Say("")
		env.Out.SayIn(output.Green, "✓ %s is connected (%s changed)",
			h.Title, words.Count(len(report.Changed), "file"))
	}
	env.Out.SayIn(output.Green, "✓ the enforcer is running, and a test call passed through the hook")
	now, _ := wire.Overview.Call(ctx, wire.Socket(paths.PersonSocket), wire.None{}) // only for advice
	for _, problem := range append(now.Problems, service.Outdated(ctx, paths, env.Version)...) {
		env.Out.SayIn(output.Yellow, "! %s", problem.Error())
	}
	for _, note := range report.Notes {
		env.Out.SayIn(output.Yellow, "! %s", note)
	}
	if now.Enforcer != wire.Service {
		env.Out.Say("\nAfter a restart, the hook starts the enforcer again. To start it at each login: %s",
			cli.CommandFor(paths, "enforcer install"))
	}
	env.Out.Say("\nYour step: %s.", report.TrustStep)
	env.Out.Say("\nHooks guard against mistakes. To make the ward a boundary, start the agent confined:")
	if runtime.GOOS != "linux" {
		env.Out.Say("  (this needs Linux; here, run it as another user: see `familiar run --help`)")
	}
	env.Out.SayIn(output.Bold, "  %s", report.Launch)
}

func launchLine(paths model.Paths, h harness.Harness, c connect.Connection) string {
	run := "run -- " + words.Shell(append([]string{h.Program}, h.ProgramArgs...)...)
	switch c.Project {
	case "", cli.WorkingFolder():
		return cli.CommandFor(paths, run)
	case paths.Workspace:
		return "cd " + words.Shell(c.Project) + " && familiar " + run
	}
	return "cd " + words.Shell(c.Project) + " && familiar -C " + words.Shell(paths.Workspace) + " " + run
}
