package programs

import (
	"path"
	"slices"
	"strings"

	"familiar/ward/judge/options"
	"familiar/ward/judge/search"
	"familiar/ward/judge/shell"
)

func find(t *Tracer, c *Command) {
	c.ReadsOnly = true
	starts, expression := findArguments(c.Args)
	for _, start := range starts {
		t.effects.Mention(start)
	}
	if !anyHasPrefix(expression, "-delete", "-exec", "-ok", "-fpr", "-fls") {
		return
	}
	s := trySearch(t, c)
	changeAll(t, s.Deleted, removing)
	t.state.Subshell(func() {
		t.state.Stdin = &shell.Pipe{}
		for at, word := range expression {
			switch word {
			case "-delete":
				t.effects.Work()
			case "-fprint", "-fprint0", "-fprintf", "-fls":
				changeAll(t, expression[at+1:min(at+2, len(expression))], Writing)
			case "-exec", "-execdir", "-ok", "-okdir":
				argv := expression[at+1 : search.EndOfExec(expression, at+1)]
				for _, name := range t.state.WorthFollowing(s.Executed[at]) {
					t.shell.Run(substitute(t, argv, "{}", name), nil)
				}
			}
		}
	})
}

func findArguments(args []string) (starts, expression []string) {
	for len(args) > 0 && slices.Contains([]string{"-H", "-L", "-P", "-E", "-x", "--"}, args[0]) {
		args = args[1:]
	}
	at := slices.IndexFunc(args, func(arg string) bool { return shell.HasAnyPrefix(arg, "-", "(", "!") })
	if at < 0 {
		at = len(args)
	}
	return orElse(args[:at], "."), args[at:]
}

// trySearch tries a find command on the guarded files, and on a few that stand for all others.
func trySearch(t *Tracer, c *Command) *search.Search {
	starts, expression := findArguments(c.Args)
	s := search.New(expression, t.budget)
	for _, start := range t.disk.ExpandWildcards(starts) {
		if start == "" {
			continue
		}
		root := t.state.Abs(start)
		if !strings.HasPrefix(root, shell.Unknown) {
			root, _ = t.disk.Resolve(root, true)
		}
		// An unnamed file stands for all the ordinary ones.
		below := []string{shell.AnyName}
		if !shell.Holds(t.env.Workspace, root) {
			below = append(below, s.SoughtNames()...)
		}
		for _, file := range slices.Concat(t.host.Places.SomeLogs(root), t.host.Landmarks) {
			if rel, ok := strings.CutPrefix(file, strings.TrimSuffix(root, "/")+"/"); ok {
				below = append(below, rel)
			}
		}
		// A start that is not there may be a folder where the agent is.
		isDir := t.disk.IsFolder(root) || !t.disk.Exists(root) && path.Ext(root) == ""
		s.Descend(start, root, isDir, below)
	}
	return s
}

// fd follows fd's --exec as the find command that does the same.
func fd(t *Tracer, c *Command) {
	at := slices.IndexFunc(c.Args, func(arg string) bool {
		return arg == "-x" || arg == "-X" || strings.HasPrefix(arg, "--exec")
	})
	c.ReadsOnly = true
	if at < 0 {
		mentions(t, c)
		return
	}
	query := options.Parse("fd", c.Args[:at])
	argv := append([]string{"find"}, orElse(query.From(1), ".")...)
	argv = append(argv, "-mindepth", "1", "-iregex", ".*"+query.Operand(0)+"[^/]*")
	if extension := query.Value("extension"); extension != "" {
		argv = append(argv, "-iname", "*."+extension)
	}
	t.shell.Run(slices.Concat(argv, []string{"-exec"}, c.Args[at+1:], []string{"{}", ";"}), nil)
}
