package start

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/cmd/familiar/internal/service"
	"familiar/memory/notes"
	"familiar/model"
	"familiar/model/redact"
	"familiar/model/words"
	"familiar/ward/connect"
	"familiar/ward/wire"
)

// mostProblems is how many problems fit in a status that is read at a glance.
const mostProblems = 8

// StatusReport is `status --json`.
type StatusReport struct {
	model.Identity
	Workspace   string             `json:"workspace"`
	State       string             `json:"state_dir"`
	Ward        wire.WardState     `json:"ward"`
	Enforcer    wire.Mode          `json:"enforcer"`
	PID         int                `json:"pid,omitempty"`
	AgentSocket string             `json:"agent_socket"`
	Waiting     int                `json:"waiting"`
	Kinds       map[model.Kind]int `json:"waiting_by_kind"`
	Connected   []string           `json:"connected"`
	Callers     []wire.LastCall    `json:"callers"`
	Problems    []model.Problem    `json:"problems"`
	Secrets     []model.Problem    `json:"secrets"`
	Memory      notes.Budget       `json:"memory"`
}

// Status is `familiar status`.
func Status(env *cli.Env) *cobra.Command {
	var prompt bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Say who the familiar is and what waits",
		Long:  "Say who the familiar is, whether an enforcer runs, and what waits for you. It starts nothing.",
		Example: `  familiar status
  PS1='$(familiar status --prompt) \$ '                       in a shell prompt
  set -g status-right '#(familiar -C ~/wren status --prompt)'  in tmux`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if prompt {
				return printPrompt(cmd.Context(), env)
			}
			paths, err := env.Paths()
			if err != nil {
				return err
			}
			now, err := wire.Overview.Call(cmd.Context(), env.PersonAt(paths), wire.None{})
			if err != nil {
				return err
			}
			now.Problems = append(service.Outdated(cmd.Context(), paths, env.Version), now.Problems...)
			exposed, err := wire.Exposed.Call(cmd.Context(), env.PersonAt(paths), wire.None{})
			if err != nil {
				env.Out.Note("familiar: warning: the guarded files were not searched for secrets: %v", err)
			}
			budget := cli.MemoryBudget(cmd.Context(), env.PersonAt(paths), now)
			if !env.Out.WantsJSON {
				now.Problems = append(now.Problems, exposed...)
				printStatus(env, now, budget, service.WouldRevive(paths))
				return nil
			}
			return env.Out.JSON(StatusReport{
				Identity: now.Identity, Workspace: paths.Workspace, State: paths.State, Ward: now.Ward,
				Enforcer: now.Enforcer, PID: now.PID, AgentSocket: paths.AgentSocket,
				Waiting: len(now.Items), Kinds: countKinds(now.Items),
				Connected: output.OrEmpty(now.Connected), Callers: output.OrEmpty(now.Callers),
				Problems: output.OrEmpty(now.Problems), Secrets: output.OrEmpty(exposed), Memory: budget,
			})
		},
	}
	cmd.Flags().BoolVar(&prompt, "prompt", false, "print one short line, or nothing when nothing needs you")
	return cmd
}

func printStatus(env *cli.Env, now wire.Snapshot, budget notes.Budget, revives bool) {
	who := cmp.Or(now.Identity.Emoji, "✦") + " " + cmp.Or(now.Identity.Name, "A familiar with no name yet")
	if now.Identity.Person != "" {
		who += " · belongs to " + now.Identity.Person
	}
	env.Out.SayIn(output.Bold, "%s", redact.SafeLine(who))
	rows := [][]string{
		{"workspace", now.Workspace},
		{"ward", describeWard(now)},
		{"enforcer", describeEnforcer(now, revives)},
	}
	for _, caller := range now.Callers {
		how := "unconfined"
		if caller.Confined {
			how = "confined"
		}
		called := fmt.Sprintf("%s called %s, %s", caller.Harness, output.Ago(caller.At), how)
		rows = append(rows, []string{"agent", called})
	}
	waiting := "nothing"
	if len(now.Items) > 0 {
		waiting = describeWaiting(now.Items) + "; see `familiar inbox`"
	}
	env.Out.Fields(append(rows, []string{"waiting", waiting}))
	if budget.FirstLost > 0 {
		env.Out.SayIn(output.Yellow, "! %s is %s; see `familiar memory fit`", now.MemoryFile, cli.DescribeCut(budget))
	}
	for _, problem := range now.Problems[:min(len(now.Problems), mostProblems)] {
		env.Out.SayIn(output.Yellow, "! %s", problem.Error())
	}
	if more := len(now.Problems) - mostProblems; more > 0 {
		env.Out.SayIn(output.Yellow, "! and %d more; `familiar status --json` lists them all", more)
	}
}

func describeWard(now wire.Snapshot) string {
	if slices.ContainsFunc(now.Problems, func(p model.Problem) bool { return p.Field == connect.HookField }) {
		return "not in force: the hook here calls another enforcer"
	}
	switch now.Ward {
	case wire.WardNone:
		return "none; `familiar init` adds one"
	case wire.WardDrifted:
		return "drifted; the committed one stays in force"
	case wire.WardBroken:
		return "broken; proposals are refused until `familiar edit ward.toml` mends it"
	}
	return string(now.Ward)
}

func describeEnforcer(now wire.Snapshot, revives bool) string {
	switch {
	case now.Enforcer != wire.Down:
		return fmt.Sprintf("%s, pid %d", now.Enforcer, now.PID)
	case revives:
		return "down; the next call of a connected agent starts it"
	case len(now.Connected) > 0:
		return "down, so " + strings.Join(now.Connected, " and ") + " cannot work; start it with `familiar enforcer`"
	}
	return "down; `familiar` or `familiar enforcer` starts one"
}

// printPrompt runs for every prompt in every folder, so it neither complains nor creates a ledger.
func printPrompt(ctx context.Context, env *cli.Env) error {
	paths, err := env.Paths()
	switch {
	case errors.Is(err, model.ErrNoWorkspace):
		return nil
	case err != nil:
		return err
	case !cli.HasLedger(paths):
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, cli.ShellTimeout)
	defer cancel()
	now, err := wire.Overview.Call(ctx, env.QuickPersonAt(paths), wire.None{})
	if err != nil {
		env.Out.Say("✦ see familiar status")
		return nil
	}
	waiting := 0
	for _, item := range now.Items {
		if item.NeedsAttention(time.Now()) {
			waiting++
		}
	}
	var needs []string
	if now.Enforcer == wire.Down && (len(now.Connected) > 0 || service.WouldRevive(paths)) {
		needs = append(needs, "enforcer down")
	}
	if waiting > 0 {
		needs = append(needs, fmt.Sprintf("%d waiting", waiting))
	}
	if budget := cli.MemoryBudget(ctx, env.QuickPersonAt(paths), now); budget.FirstLost > 0 {
		needs = append(needs, fmt.Sprintf("memory cut (%d/%d)", budget.Used, budget.Limit))
	}
	if len(needs) > 0 {
		who := strings.TrimSpace("✦ " + ansi.Truncate(output.Inert(now.Identity.Name), 20, "…"))
		env.Out.Say("%s %s", who, strings.Join(needs, ", "))
	}
	return nil
}

func countKinds(items []model.Item) map[model.Kind]int {
	counts := map[model.Kind]int{}
	for _, item := range items {
		counts[item.Kind]++
	}
	return counts
}

func describeWaiting(items []model.Item) string {
	counts := countKinds(items)
	for _, item := range items {
		if item.IsBurst() {
			counts[item.Kind] += len(item.Files) - 1
		}
	}
	var parts []string
	for _, kind := range []struct {
		model.Kind
		noun string
	}{
		{model.KindProposal, "proposal"}, {model.KindAction, "action"}, {model.KindDrift, "drifted file"},
		{model.KindBlocked, "blocked attempt"}, {model.KindHold, "hold"}, {model.KindLoss, "lost file"},
	} {
		if n := counts[kind.Kind]; n > 0 {
			parts = append(parts, words.Count(n, kind.noun))
		}
	}
	return strings.Join(parts, ", ")
}
