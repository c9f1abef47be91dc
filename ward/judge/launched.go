package judge

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"familiar/model"
	"familiar/ward/judge/options"
	"familiar/ward/judge/patterns"
	"familiar/ward/judge/programs"
	"familiar/ward/judge/shell"
)

// maxLaunchDepth is how many launchers deep a command is looked for.
const maxLaunchDepth = 4

const lineHarness = "wiring/harness"

// launchedLine returns a built-in line that asks about a command which one of the call's launches.
func (m *matcher) launchedLine(budget *shell.Budget, depth int) *rule {
	if depth == maxLaunchDepth {
		return nil
	}
	for _, c := range m.Tracer.Commands() {
		argv := launchedBy(c)
		isAllowed := func(e *entry) bool { return m.Permits(&e.Pattern, c) }
		if len(argv) == 0 || onlyRehearses(c) || slices.ContainsFunc(m.rules.lifted, isAllowed) {
			continue
		}
		if !budget.Spend(shell.FileCost / 16) {
			return nil
		}
		inner := m.launch(argv, c)
		// What would be denied here may be about a container's own harness, so it is only asked about.
		if inner.firstMatch(&m.rules.builtin().refusing) != nil {
			inner.raised = []string{lineHarness}
		}
		if r := cmp.Or(inner.askingLine(), inner.launchedLine(budget, depth+1)); r != nil {
			return r
		}
	}
	return nil
}

// launch follows the command that c launches, apart from the call.
func (m *matcher) launch(argv []string, c *programs.Command) *matcher {
	inner := m.judge.newExamination(model.Call{Tool: m.Call.Tool, Kind: model.ToolShell, Cwd: c.Dirs[0]})
	// The policy's questions do not reach in here, so none can take over a built-in one.
	rules := *m.rules
	rules.asked = nil
	inner.matcher.rules = &rules
	sh := inner.tracer.Shell()
	sh.State.Stdin = &shell.Pipe{}
	if c.Stdin != nil {
		sh.State.Stdin.Text = m.Tracer.Shell().Drain(c.Stdin)
		sh.State.Stdin.File = c.Stdin.File
	}
	if len(argv) == 1 {
		sh.TryScript(shell.Plain(argv[0]))
	} else {
		sh.Run(argv, nil)
	}
	// What it changes may be a container's own files, and no loss to the person.
	inner.found = findings{Uses: patterns.Uses{Reads: inner.found.Reads, Busy: true}}
	inner.matcher.raised = nil
	return &inner.matcher
}

// launch is how a program names the command that it runs in a container, on a server or in an
// environment of its own. The tracer does not follow these, as their files may not be this machine's.
type launch struct {
	// verbs are the operands after which the command comes; with none it comes at once.
	verbs []string
	// targets is how many operands, such as a container's name, stand before it.
	targets int
}

func launchOf(program string) (launch, bool) {
	switch program {
	case "docker", "podman", "nerdctl", "docker-compose", "podman-compose", "kubectl", "oc", "lxc", "incus":
		return launch{verbs: []string{"exec", "run", "rsh"}, targets: 1}, true
	case "direnv", "aws-vault", "chamber", "dokku":
		return launch{verbs: []string{"exec", "run"}, targets: 1}, true
	case "heroku", "railway", "doppler", "op", "infisical", "dotenvx", "conda", "mamba", "micromamba", "pipx",
		"hatch", "pixi", "rye", "devbox", "mise", "asdf", "rbenv", "pyenv", "fnm", "volta", "foreman",
		"composer", "kamal", "devcontainer", "bun":
		return launch{verbs: []string{"run", "run:detached", "exec", "x"}}, true
	case "dotenv", "dotenv-cli", "env-cmd", "cross-env", "sail", "ddev", "lando", "spring", "symfony", "pnpx",
		"pnpm", "yarn", "minikube", "microk8s", "k3s":
		return launch{}, true
	}
	return launch{}, false
}

// launchedBy returns the command that c has something else run, if there is one.
func launchedBy(c *programs.Command) []string {
	switch c.Name {
	case "python", "php", "ruby", "node":
		if programs.IsTaskScript(options.ProgramName(c.Operand(0))) {
			return c.Operands
		}
		if name := packageOf(c.Operand(0)); name != "" {
			return append([]string{name}, c.Args[slices.Index(c.Args, c.Operand(0))+1:]...)
		}
	case "git":
		if c.Operand(0) == "submodule" && c.Operand(1) == "foreach" {
			return afterOptions(c.Args[slices.Index(c.Args, "foreach")+1:], 0)
		}
	case "fly", "flyctl", "gcloud", "vagrant", "nix", "nix-shell":
		return afterFlag(c.Args, "-C", "-c", "--command", "--run")
	}
	how, launches := launchOf(c.Name)
	if !launches {
		return nil
	}
	args := c.Args
	if how.verbs != nil {
		at := slices.IndexFunc(args, func(arg string) bool { return slices.Contains(how.verbs, arg) })
		if at < 0 && c.Name != "bun" {
			return nil
		}
		args = args[at+1:]
		if at >= 0 && c.Args[at] == "run" && how.targets > 0 {
			if argv := toolImage(args); argv != nil {
				return argv
			}
		}
	}
	return afterOptions(args, how.targets)
}

// packageOf returns the name of the installed Node package that a file belongs to, if any.
func packageOf(file string) string {
	const modules = "node_modules/"
	at := strings.LastIndex(file, modules)
	if at < 0 {
		return ""
	}
	name, rest, _ := strings.Cut(file[at+len(modules):], "/")
	if name == ".bin" || strings.HasPrefix(name, "@") {
		name, _, _ = strings.Cut(rest, "/")
	}
	return name
}

// toolImage returns the command of a `docker run` whose image is a program in itself, so that what
// follows the image are that program's arguments. A checker's image is one, as is any that is given a flag.
func toolImage(args []string) []string {
	argv := afterOptions(args, 0)
	if len(argv) < 2 {
		return nil
	}
	name, _, _ := strings.Cut(path.Base(argv[0]), ":")
	isChecker := shell.ContainsAny(name, "lint", "check", "fmt", "format", "prettier", "semgrep", "trivy", "leaks")
	startsShell := slices.Contains(argv, "--") || slices.Contains(args, "--entrypoint") || argv[1] == "-c"
	if startsShell || !isChecker && !strings.HasPrefix(argv[1], "-") {
		return nil
	}
	return append([]string{name}, argv[1:]...)
}

// afterFlag returns the command that begins with the value of one of the flags.
func afterFlag(args []string, flags ...string) []string {
	for i, arg := range args {
		name, value, attached := strings.Cut(arg, "=")
		switch {
		case !slices.Contains(flags, name):
		case attached:
			return []string{value}
		default:
			return args[i+1:]
		}
	}
	return nil
}

// afterOptions skips a launcher's options, its targets and the variables that it is to set.
func afterOptions(args []string, targets int) []string {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return args[i+1:]
		case strings.HasPrefix(arg, "-"):
			if !strings.Contains(arg, "=") && !isSwitch(arg) && i+1 < len(args) && args[i+1] != "--" {
				i++
			}
		case targets > 0:
			targets--
		case arg == "workspace":
			targets++
		case arg == "exec", strings.Contains(arg, "@"):
		case !strings.Contains(arg, "=") || strings.Contains(arg, " "):
			return args[i:]
		}
	}
	return nil
}

// isSwitch reports whether a launcher's option takes no value. Those are far fewer than the rest.
func isSwitch(option string) bool {
	switch strings.TrimLeft(option, "-") {
	case "rm", "interactive", "tty", "stdin", "detach", "privileged", "init", "build", "quiet", "silent",
		"read-only", "service-ports", "remove-orphans", "exit-code", "recursive", "r", "bun", "reuse":
		return true
	}
	return strings.HasPrefix(option, "--no-") || strings.Trim(option, "-ditTPq") == ""
}
