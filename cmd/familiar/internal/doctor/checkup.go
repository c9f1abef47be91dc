package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/cmd/familiar/internal/service"
	"familiar/model"
	"familiar/model/words"
	"familiar/ward/connect"
	"familiar/ward/enforcer"
	"familiar/ward/harness"
	"familiar/ward/hook"
	"familiar/ward/sandbox"
	"familiar/ward/wire"
)

// health is how one of doctor's checks came out. Only a fault fails the command.
type health string

const (
	healthOK      health = "ok"
	healthWarning health = "warning"
	healthFault   health = "fault"
)

type finding struct {
	Check   string `json:"check"`
	Status  health `json:"status"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
	// Path is the file that a finding points to.
	Path string `json:"path,omitempty"`
}

// checkup gathers doctor's findings about one workspace.
type checkup struct {
	paths    model.Paths
	version  string
	findings []finding
	// now is empty when neither an enforcer nor the ledger could be asked.
	now     wire.Snapshot
	running bool
}

func (c *checkup) add(check string, status health, message, fix string) {
	c.findings = append(c.findings, finding{Check: check, Status: status, Message: message, Fix: fix})
}

// addError adds a finding whose fix is the error's own hint, if it has one.
func (c *checkup) addError(check string, status health, err error, fix string) {
	explained := model.Explain(err)
	hint := words.OneLine(strings.ReplaceAll(strings.TrimSpace(explained.Hint), "\n", "; "))
	c.add(check, status, explained.Message, cmp.Or(hint, fix))
}

// addProblem adds a finding whose fix is the problem's own, if it has one.
func (c *checkup) addProblem(check string, status health, problem model.Problem, fix string) {
	fix = cmp.Or(problem.Fix, fix)
	problem.Fix = ""
	c.add(check, status, problem.Error(), fix)
}

func (c *checkup) command(rest string) string { return "`" + cli.CommandFor(c.paths, rest) + "`" }

func (c *checkup) run(ctx context.Context, person wire.Caller) {
	probe, cancel := context.WithTimeout(ctx, hook.Deadline)
	defer cancel()
	status, unreached := wire.KitStatus.Call(probe, wire.Socket(c.paths.AgentSocket), wire.None{})
	c.running = unreached == nil
	// The replies of an enforcer of another protocol would be misread.
	foreign := c.running && status.CheckProtocol() != nil
	if hung := errors.Is(unreached, context.DeadlineExceeded); !hung && !foreign {
		c.checkFiles(ctx, person)
	}
	connections, err := connect.Connections(c.paths)
	c.checkEnforcer(ctx, status, unreached, len(connections) > 0)
	c.checkLog()
	if err != nil {
		c.addError("harness", healthFault, err, "")
	}
	c.checkHarnesses(ctx, connections)
	if err := sandbox.Available(ctx); err != nil {
		c.addError("sandbox", healthWarning, err, "see `familiar run --help`")
	} else {
		c.add("sandbox", healthOK, "`familiar run` can confine an agent here", "")
	}
}

func (c *checkup) checkFiles(ctx context.Context, person wire.Caller) {
	var err error
	if c.now, err = wire.Overview.Call(ctx, person, wire.None{}); err != nil {
		c.addError("ledger", healthFault, err, "check that "+c.paths.State+" is yours, writable and has room")
		return
	}
	c.add("workspace", healthOK,
		cmp.Or(c.now.Identity.Name, "a familiar with no name yet")+", in "+c.paths.Workspace, "")
	misdirected := false
	for _, problem := range c.now.Problems {
		misdirected = misdirected || problem.Field == connect.HookField
		if problem.Field == connect.HookField || problem.Field == connect.WiringField {
			continue // checkHarnesses has more to say of these
		}
		c.addProblem("workspace", healthFault, problem, "mend it with "+c.command("edit "+words.Shell(problem.File)))
	}
	c.checkMemory()
	c.checkBudget(ctx, person)
	c.checkOpenClaw()
	c.checkSecrets(ctx, person)
	c.checkWard(misdirected)
	c.checkLedger(ctx, person)
}

// checkWard checks the ward and its drift. misdirected means that a hook here calls another enforcer.
func (c *checkup) checkWard(misdirected bool) {
	switch c.now.Ward {
	case wire.WardNone:
		c.add("ward", healthWarning, "there is none, so every proposal waits for you", c.command("init")+" adds one")
	case wire.WardBroken:
		c.add("ward", healthFault, "it does not load, so proposals are refused",
			"mend it with "+c.command("edit ward.toml"))
	case wire.WardSealed:
		if misdirected {
			c.add("ward", healthWarning, "it is not in force for a harness whose hook calls another enforcer", "")
		} else {
			c.add("ward", healthOK, "sealed", "")
		}
	}
	for _, item := range c.now.Items {
		if item.Kind == model.KindDrift {
			c.add("drift", healthWarning, item.Title,
				"see "+c.command("show "+item.ID)+"; approve keeps it, veto restores the file")
		}
		if item.Kind == model.KindLoss {
			c.add("loss", healthWarning, item.Title,
				"see "+c.command("show "+item.ID)+"; veto restores what was lost, approve lets it go")
		}
	}
}

func (c *checkup) checkLedger(ctx context.Context, person wire.Caller) {
	defer output.Busy("Checking the ledger")()
	switch verified, err := wire.Verify.Call(ctx, person, wire.None{}); {
	case err != nil:
		c.addError("ledger", healthFault, err, "see "+c.command("audit verify"))
	case !verified.OK:
		c.add("ledger", healthFault, strings.TrimPrefix(verified.BadEvent+": "+verified.Problem, ": "),
			"put back a backup with `familiar backup --restore FILE`, or move "+c.paths.State+
				" aside to start a new ledger from the files on disk")
	default:
		c.add("ledger", healthOK, words.Count(verified.Events, "event")+", chain intact, in "+c.paths.State, "")
	}
}

func (c *checkup) checkEnforcer(ctx context.Context, status wire.KitStatusReply, unreached error, needed bool) {
	definition := connect.ServiceFor(runtime.GOOS, c.paths)
	installed, _ := definition.Installed() // one that cannot be read is as good as none
	start := "start it with " + c.command("enforcer") + ", or at each login with " + c.command("enforcer install")
	down := errors.Is(unreached, wire.ErrDown)
	var outdated []model.Problem
	if c.running {
		outdated = service.Outdated(ctx, c.paths, c.version)
	}
	switch found := enforcer.Processes(ctx, c.paths); {
	case unreached != nil && len(found) > 0:
		c.add("enforcer", healthFault,
			fmt.Sprintf("process %d runs, but does not answer for this workspace", found[0].PID),
			"run "+c.command("enforcer stop"))
	case unreached != nil && !down:
		c.addError("enforcer", healthFault, unreached, "run "+c.command("enforcer stop")+", then "+start)
	case down && installed != nil:
		c.add("enforcer", healthFault, "its service is installed, but not running",
			"see `"+definition.Logs+"`, then run "+c.command("enforcer install"))
	case down && service.WouldRevive(c.paths):
		c.add("enforcer", healthWarning, "not running; the next call of a connected agent starts it", start)
	case down && needed:
		c.add("enforcer", healthFault, "not running, so every tool call of a connected agent is refused", start)
	case down:
		c.add("enforcer", healthOK, "not running; no harness needs it yet", "")
	case status.CheckProtocol() != nil:
		c.addError("enforcer", healthFault, status.CheckProtocol(), "")
	case outdated != nil:
		c.add("enforcer", healthWarning, outdated[0].Message, outdated[0].Fix)
	case c.now.Enforcer == "":
		c.add("enforcer", healthFault, fmt.Sprintf("process %d runs, but cannot use the ledger", status.PID), "")
	case c.now.Enforcer == wire.Embedded && needed && !service.WouldRevive(c.paths):
		c.add("enforcer", healthWarning,
			fmt.Sprintf("embedded, pid %d; after a restart, agents are blocked until one runs", status.PID),
			"start it at each login with "+c.command("enforcer install"))
	default:
		c.add("enforcer", healthOK, fmt.Sprintf("%s, pid %d", c.now.Enforcer, status.PID), "")
	}
}

func (c *checkup) checkHarnesses(ctx context.Context, connections []connect.Connection) {
	strays := connect.Strays(c.paths, connections)
	for _, stray := range strays {
		c.add(stray.Harness, healthFault,
			"the workspace has a hook that was not connected for this folder and state, as after a move",
			"run "+c.command("connect "+stray.Harness)+", or "+c.command("disconnect "+stray.Harness))
	}
	if len(connections)+len(strays) == 0 {
		c.add("harness", healthWarning, "none is connected",
			"run "+c.command("connect HARNESS")+" with one of: "+strings.Join(harness.Names(), ", "))
	}
	for _, connection := range connections {
		c.checkConnection(ctx, connection)
	}
}

func (c *checkup) checkConnection(ctx context.Context, connection connect.Connection) {
	name := connection.Harness
	reconnect := "run " + c.command(connection.Again())
	if _, err := os.Stat(cmp.Or(connection.Project, "/")); err != nil {
		c.add(name, healthWarning, "it was connected in "+connection.Project+", which is gone",
			"run "+c.command("disconnect "+connection.Arguments()))
		return
	}
	faults := append(connection.Faults(c.paths), connection.Obstacles()...)
	for _, fault := range faults {
		c.add(name, healthFault, fault.Message, cmp.Or(fault.Fix, reconnect))
	}
	if faults != nil {
		return
	}
	if connection.IsOutdated() {
		c.add(name, healthWarning, connect.OutdatedMessage, reconnect)
		return
	}
	wired := "wired for all of your sessions"
	if connection.Project != "" {
		wired = "wired in " + connection.Project
	}
	if c.running {
		if err := service.ProveHook(ctx, c.paths, connection); err != nil {
			c.addError(name, healthFault, err, "mend what it names, or "+reconnect)
			return
		}
		wired += "; a test call passed"
	}
	last := slices.IndexFunc(c.now.Callers, func(call wire.LastCall) bool { return call.Harness == name })
	switch {
	case connection.Untrusted(c.paths.Workspace):
		c.add(name, healthWarning, wired+", but it is not trusted yet, so the hook is skipped", connection.TrustStep())
	case c.now.Enforcer == "": // who has called in is not known
		c.add(name, healthOK, wired, "")
	case last < 0:
		c.add(name, healthWarning, wired+", but it has never called in", connection.TrustStep())
	default:
		c.add(name, healthOK, wired+"; it last called in "+output.Ago(c.now.Callers[last].At), "")
	}
}

func (c *checkup) checkSecrets(ctx context.Context, person wire.Caller) {
	exposed, err := wire.Exposed.Call(ctx, person, wire.None{})
	if err != nil {
		c.addError("secrets", healthWarning, err, "restart the enforcer")
	}
	for _, problem := range exposed {
		c.addProblem("secrets", healthWarning, problem, "")
	}
}
