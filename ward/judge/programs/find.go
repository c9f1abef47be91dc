package programs

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"familiar/model"
	"familiar/ward/judge/options"
	"familiar/ward/judge/shell"
)

// truth is the answer to a test of find's that may depend on what cannot be known.
type truth int

const (
	no truth = iota
	perhaps
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

// search is a find command tried on the guarded files and on a few that stand for all others, and never
// on the disk.
type search struct {
	expression         []string
	minDepth, maxDepth int
	printed, deleted   []string
	// executed holds the files for the -exec at each place in the expression.
	executed map[int][]string
	// matched are the files for which the whole expression may be true.
	matched []string

	// These change with each file that is tried.
	at, nesting   int
	file, abs     string
	isDir, pruned bool
}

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
	changeAll(t, s.deleted, removing)
	t.state.Subshell(func() {
		t.state.Stdin = &shell.Pipe{}
		for at, word := range expression {
			switch word {
			case "-delete":
				t.effects.Work()
			case "-fprint", "-fprint0", "-fprintf", "-fls":
				changeAll(t, expression[at+1:min(at+2, len(expression))], Writing)
			case "-exec", "-execdir", "-ok", "-okdir":
				argv := expression[at+1 : endOfExec(expression, at+1)]
				for _, name := range t.state.WorthFollowing(s.executed[at]) {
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

func endOfExec(expression []string, at int) int {
	for at < len(expression) && expression[at] != ";" && (expression[at] != "+" || expression[at-1] != "{}") {
		at++
	}
	return at
}

func trySearch(t *Tracer, c *Command) *search {
	starts, expression := findArguments(c.Args)
	s := &search{expression: expression, maxDepth: shell.MaxPathBytes, executed: map[int][]string{}}
	for i, word := range expression[:max(0, len(expression)-1)] {
		switch word {
		case "-mindepth":
			s.minDepth, _ = strconv.Atoi(expression[i+1])
		case "-maxdepth":
			s.maxDepth, _ = strconv.Atoi(expression[i+1])
		}
	}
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
			below = append(below, soughtNames(expression)...)
		}
		for _, file := range slices.Concat(t.host.Places.SomeLogs(root), t.host.Landmarks) {
			if rel, ok := strings.CutPrefix(file, strings.TrimSuffix(root, "/")+"/"); ok {
				below = append(below, rel)
			}
		}
		descend(t, s, start, root, below)
	}
	if !anyHasPrefix(expression, "-print", "-exec", "-delete") {
		s.printed = s.matched
	}
	s.printed = append(s.printed, shell.UnknownNotEmpty)
	return s
}

// soughtNames makes up a file for each name that an expression asks for, and one inside a folder of that
// name. A search by size or by a regular expression may find any file.
func soughtNames(expression []string) []string {
	var names []string
	for i, word := range expression[:max(0, len(expression)-1)] {
		name := strings.ReplaceAll(shell.Plain(expression[i+1]), "*", shell.UnknownNotEmpty)
		switch {
		case i > 0 && (expression[i-1] == "!" || expression[i-1] == "-not"):
		case word == "-name" || word == "-iname":
			names = append(names, name, name+"/"+shell.AnyName)
		case word == "-path" || word == "-ipath":
			names = append(names, shell.UnknownNotEmpty+"/"+path.Base(path.Dir(name))+"/"+path.Base(name))
		case word == "-size" || word == "-regex" || word == "-iregex" && !slices.Contains(expression, "-iname"):
			names = append(names, someFile)
		}
	}
	return names
}

// someFile stands for the files that pass a test which no made-up name can.
const someFile = shell.UnknownNotEmpty + "." + shell.UnknownNotEmpty

// descend tries the start, and each step of the way from it to each file.
func descend(t *Tracer, s *search, start, root string, files []string) {
	pruned := map[string]bool{}
	try := func(rel string, depth int, isDir bool) bool {
		// A made-up name is tried both as a file and as a folder.
		key := rel
		if isDir {
			key += "/"
		}
		_, tried := pruned[key]
		if !tried && depth >= s.minDepth && t.budget.Spend(shell.StepCost*len(s.expression)) {
			s.file = start
			s.abs = path.Join(root, rel)
			s.isDir = isDir
			s.pruned = false
			s.at = 0
			if rel != "" {
				s.file = strings.TrimSuffix(start, "/") + "/" + rel
			}
			if s.either(yes) != no {
				s.matched = append(s.matched, s.file)
			}
			pruned[key] = s.pruned
		}
		return !pruned[key] && depth < s.maxDepth
	}
	if isDir := t.disk.IsFolder(root) || !t.disk.Exists(root) && path.Ext(root) == ""; !try("", 0, isDir) || !isDir {
		return
	}
	for _, file := range files {
		parts := strings.Split(file, "/")
		for depth := 1; depth <= len(parts); depth++ {
			if !try(strings.Join(parts[:depth], "/"), depth, depth < len(parts)) {
				break
			}
		}
	}
}

func (s *search) peek() string {
	if s.at < len(s.expression) {
		return shell.Plain(s.expression[s.at])
	}
	return ""
}

func (s *search) next() string {
	word := s.peek()
	s.at++
	return word
}

// either reads "a -o b". Reached says whether find would get this far with the file.
func (s *search) either(reached truth) truth {
	result := s.both(reached)
	for word := s.peek(); word == "-o" || word == "-or" || word == ","; word = s.peek() {
		s.at++
		if word == "," {
			result = no
		}
		result = max(result, s.both(min(reached, yes-result)))
	}
	return result
}

func (s *search) both(reached truth) truth {
	result := yes
	for s.at < len(s.expression) && !slices.Contains([]string{"-o", "-or", ",", ")"}, s.peek()) {
		result = min(result, s.term(min(reached, result)))
	}
	return result
}

func (s *search) term(reached truth) truth {
	s.nesting++
	if s.nesting > model.MaxCommandDepth {
		s.at = len(s.expression)
		s.deleted = append(s.deleted, s.file)
		return perhaps
	}
	defer func() { s.nesting-- }()
	at := s.at
	switch word := s.next(); word {
	case "!", "-not":
		return yes - s.term(reached)
	case "(":
		defer s.next()
		return s.either(reached)
	case "-prune":
		s.pruned = s.pruned || reached == yes
	case "-delete":
		s.deleted = s.add(s.deleted, reached)
	case "-print", "-print0":
		s.printed = s.add(s.printed, reached)
	case "-exec", "-execdir", "-ok", "-okdir":
		s.executed[at] = s.add(s.executed[at], reached)
		s.at = endOfExec(s.expression, s.at) + 1
		return perhaps
	case "-maxdepth", "-mindepth":
		s.at++
	case "-a", "-and", "-depth", "-xdev", "-mount", "-true", "-ls":
	default:
		return s.test(word)
	}
	return yes
}

func (s *search) add(files []string, reached truth) []string {
	if reached == no {
		return files
	}
	return append(files, s.file)
}

func (s *search) test(word string) truth {
	switch word {
	case "-name", "-iname":
		pattern := s.next()
		name := path.Base(s.file)
		if word == "-iname" {
			pattern = strings.ToLower(pattern)
			name = strings.ToLower(name)
		}
		matched, _ := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), name)
		return truthOf(matched)
	case "-path", "-ipath", "-wholename":
		return truthOf(shell.MatchText(s.next(), s.file))
	case "-regex", "-iregex":
		source := strings.NewReplacer(`\(`, "(", `\)`, ")", `\|`, "|").Replace(s.next())
		if len(source) > maxExpressionBytes || strings.HasSuffix(s.file, someFile) {
			return perhaps
		}
		if expression, err := regexp.Compile("(?i)^(?:" + source + ")$"); err == nil {
			return truthOf(expression.MatchString(s.file))
		}
	case "-type", "-xtype":
		kinds := s.next()
		return truthOf(s.isDir && strings.Contains(kinds, "d") || !s.isDir && strings.Contains(kinds, "f"))
	case "-empty":
		info, err := os.Stat(s.abs)
		return truthOf(err == nil && !s.isDir && info.Size() == 0)
	case "-size":
		// No guarded file is measured in megabytes.
		if size := s.next(); strings.HasPrefix(size, "+") && strings.ContainsAny(size, "MG") {
			return truthOf(strings.HasSuffix(s.file, someFile))
		}
	}
	return perhaps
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
