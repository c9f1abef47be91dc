package search

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"familiar/model"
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

// Search is the expression of one find command, and what it has done with the files tried so far.
type Search struct {
	expression         []string
	minDepth, maxDepth int
	budget             *shell.Budget
	printed            []string
	// Deleted are the files for -delete.
	Deleted []string
	// Executed holds the files for the -exec at each place in the expression.
	Executed map[int][]string
	// matched are the files for which the whole expression may be true.
	matched []string

	// These change with each file that is tried.
	at, nesting   int
	file, abs     string
	isDir, pruned bool
}

// New returns a search that has tried no file.
func New(expression []string, budget *shell.Budget) *Search {
	s := &Search{expression: expression, maxDepth: shell.MaxPathBytes, budget: budget}
	s.Executed = map[int][]string{}
	for i, word := range expression[:max(0, len(expression)-1)] {
		switch word {
		case "-mindepth":
			s.minDepth, _ = strconv.Atoi(expression[i+1])
		case "-maxdepth":
			s.maxDepth, _ = strconv.Atoi(expression[i+1])
		}
	}
	return s
}

// Printed returns the names that the command prints. The last stands for those that were not tried.
func (s *Search) Printed() []string {
	acts := func(word string) bool { return shell.HasAnyPrefix(word, "-print", "-exec", "-delete") }
	if slices.ContainsFunc(s.expression, acts) {
		return append(s.printed, shell.UnknownNotEmpty)
	}
	return append(s.matched, shell.UnknownNotEmpty)
}

// EndOfExec returns where the command that starts at a place in the expression ends.
func EndOfExec(expression []string, at int) int {
	for at < len(expression) && expression[at] != ";" && (expression[at] != "+" || expression[at-1] != "{}") {
		at++
	}
	return at
}

// SoughtNames makes up a file for each name that an expression asks for, and one inside a folder of that
// name. A search by size or by a regular expression may find any file.
func (s *Search) SoughtNames() []string {
	expression := s.expression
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

// Descend tries the start, and each step of the way from it to each file.
func (s *Search) Descend(start, root string, isDir bool, files []string) {
	pruned := map[string]bool{}
	try := func(rel string, depth int, isDir bool) bool {
		// A made-up name is tried both as a file and as a folder.
		key := rel
		if isDir {
			key += "/"
		}
		_, tried := pruned[key]
		if !tried && depth >= s.minDepth && s.budget.Spend(shell.StepCost*len(s.expression)) {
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
	if !try("", 0, isDir) || !isDir {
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

func (s *Search) peek() string {
	if s.at < len(s.expression) {
		return shell.Plain(s.expression[s.at])
	}
	return ""
}

func (s *Search) next() string {
	word := s.peek()
	s.at++
	return word
}

// either reads "a -o b". Reached says whether find would get this far with the file.
func (s *Search) either(reached truth) truth {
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

func (s *Search) both(reached truth) truth {
	result := yes
	for s.at < len(s.expression) && !slices.Contains([]string{"-o", "-or", ",", ")"}, s.peek()) {
		result = min(result, s.term(min(reached, result)))
	}
	return result
}

func (s *Search) term(reached truth) truth {
	s.nesting++
	if s.nesting > model.MaxCommandDepth {
		s.at = len(s.expression)
		s.Deleted = append(s.Deleted, s.file)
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
		s.Deleted = s.add(s.Deleted, reached)
	case "-print", "-print0":
		s.printed = s.add(s.printed, reached)
	case "-exec", "-execdir", "-ok", "-okdir":
		s.Executed[at] = s.add(s.Executed[at], reached)
		s.at = EndOfExec(s.expression, s.at) + 1
		return perhaps
	case "-maxdepth", "-mindepth":
		s.at++
	case "-a", "-and", "-depth", "-xdev", "-mount", "-true", "-ls":
	default:
		return s.test(word)
	}
	return yes
}

func (s *Search) add(files []string, reached truth) []string {
	if reached == no {
		return files
	}
	return append(files, s.file)
}

func (s *Search) test(word string) truth {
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
		if len(source) > shell.MaxRegexpBytes || strings.HasSuffix(s.file, someFile) {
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
