package hook

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"familiar/model"
	"familiar/ward/harness"
	"familiar/ward/wire"
)

// longestWait bounds --wait.
const longestWait = 24 * time.Hour

// arguments are the hook's command line.
type arguments struct {
	wired  harness.Harness
	socket string
	// state is the folder of connect's record.
	state string
	wait  time.Duration
	part  wire.Part
}

func parseArguments(args []string) (arguments, error) {
	var a arguments
	for i := 0; i < len(args); i++ {
		if a.wired.Name == "" {
			if a.wired, _ = harness.Named(args[i]); a.wired.Name != "" {
				continue
			}
		}
		flag, value, joined := strings.Cut(args[i], "=")
		if !joined && i+1 < len(args) {
			i++
			value = args[i]
		}
		if err := a.set(flag, value); err != nil {
			return a, err
		}
	}
	if a.wired.Name == "" {
		return a, usage("the hook needs the name of a harness")
	}
	return a, nil
}

func (a *arguments) set(flag, value string) error {
	switch {
	case flag == "--socket" && value != "":
		a.socket = value
	case flag == "--state" && value != "":
		a.state = value
	case flag == "--part" && (value == string(wire.MemoryPart) || value == string(wire.RestPart)):
		a.part = wire.Part(value)
	case flag == "--wait":
		seconds, err := strconv.Atoi(value)
		if most := int(longestWait.Seconds()); err != nil || seconds < 0 || seconds > most {
			return usage(fmt.Sprintf("--wait takes 0 to %d seconds, not %q", most, value))
		}
		a.wait = time.Duration(seconds) * time.Second
	case flag == "-h" || flag == "--help":
		return usage("the hook that a harness runs before each tool call")
	default:
		return usage(fmt.Sprintf("the hook cannot use the argument %q", flag))
	}
	return nil
}

func usage(problem string) error {
	const help = "usage: familiar-hook HARNESS [--socket PATH] [--state DIR] [--wait SECONDS] " +
		"[--part memory|rest] < PAYLOAD\n" +
		"HARNESS is one of: %s\n" +
		"A pass is exit status 0. All else, even this help, is status 2 with a reason.\n" +
		"With --wait, a question waits for the person, and a verdict may be the harness's own JSON.\n" +
		"`familiar connect HARNESS` sets it up"
	return model.Errorf("%s", problem).WithHint(help, strings.Join(harness.Names(), ", "))
}

// findEnforcer fills in the socket and the state folder, where the command line leaves them out.
func (a *arguments) findEnforcer() error {
	if a.socket != "" {
		a.state = cmp.Or(a.state, filepath.Dir(filepath.Dir(a.socket)))
		return nil
	}
	var paths model.Paths
	workspace, err := model.FindWorkspace("")
	if err == nil {
		paths, err = model.Locate(workspace)
	}
	if err != nil {
		// Its own hint is left out, being about the flags of the other program.
		return model.Errorf("the hook cannot tell which enforcer to ask: %s", model.Explain(err).Message).
			WithHint("give it --socket PATH, as `familiar connect %s` does", a.wired.Name)
	}
	a.socket = paths.AgentSocket
	a.state = paths.State
	return nil
}
