package patterns

import (
	"path"
	"slices"
	"strings"

	"familiar/ward/judge/options"
	"familiar/ward/judge/shell"
)

const (
	// maxAlternatives is how many readings the braces of one pattern may have.
	maxAlternatives = 1024
	// maxInnerWords is the longest command after sudo or xargs that a pattern reads as a command.
	maxInnerWords = 24
)

// Pattern is one reading of a rule's text, with its braces already expanded.
type Pattern struct {
	// text is the whole of it, for a tool's name.
	text string
	// Stages are the commands of a pipeline, or just one.
	Stages []stage
	// Use is set for a pattern such as `Read ~/.ssh/*`, with its paths and exceptions.
	Use           PathUse
	Paths, except []string
	// needles has the needle of each of the paths.
	needles []string
	// Name is set for one word that names a file, a host or a function.
	Name string
	// Phrase is set for SQL, and Literal for shell syntax that no stage can stand for.
	Phrase, Literal string
	// Terms is set for a pattern that begins with `Tool`.
	Terms []toolTerm
	// subcommand is set for one that begins with `Subcommand`.
	subcommand []toolTerm
	// Given is the statement that the last stage or the tool must be given.
	Given *statementPattern
}

// stage is a command in a pattern.
type stage struct {
	Program string
	Words   []string
	options.Arguments
	// without holds the words marked with "!".
	without options.Arguments
	// adjacent is set by a "^": its operands must come first, and next to each other.
	adjacent bool
	// inner is the command after sudo or xargs.
	inner *stage
}

// alternatives expands the braces of a pattern.
func alternatives(text string) []string {
	done := []string{text}
	for i := 0; i < len(done) && len(done) <= maxAlternatives; {
		before, rest, _ := strings.Cut(done[i], "{")
		choices, after, closed := strings.Cut(rest, "}")
		if !closed || !strings.Contains(choices, ",") {
			i++
			continue
		}
		var expanded []string
		for choice := range strings.SplitSeq(choices, ",") {
			expanded = append(expanded, before+strings.TrimSpace(choice)+after)
		}
		done = slices.Replace(done, i, i+1, expanded...)
	}
	return done
}

// Compile returns each reading of a rule's text.
func Compile(text, home string) []Pattern {
	subject, statement, _ := strings.Cut(text, givenMark)
	given := compileStatement(statement)
	if rest, ok := strings.CutPrefix(subject, toolPrefix); ok {
		return []Pattern{{Terms: compileToolTerms(patternWords(rest, home)), Given: given}}
	}
	if rest, ok := strings.CutPrefix(subject, subcommandPrefix); ok {
		anyProgram := []stage{{Program: "*"}}
		return []Pattern{{Stages: anyProgram, subcommand: compileToolTerms(patternWords(rest, home))}}
	}
	var patterns []Pattern
	for _, reading := range alternatives(subject) {
		p := compilePattern(reading, home)
		if p.Given = given; given != nil {
			p.Name = "" // only a program is given statements
		}
		patterns = append(patterns, p)
	}
	return patterns
}

func compilePattern(text, home string) Pattern {
	p := Pattern{text: strings.TrimSpace(text)}
	if strings.HasPrefix(p.text, ">") {
		p.text = "Write " + strings.TrimLeft(p.text, "> ")
	}
	words := patternWords(p.text, home)
	if len(words) == 0 {
		return p
	}
	first := strings.ToLower(words[0])
	switch {
	case len(words) > 1 && pathUseOf(words[0]) != NotAboutPaths:
		p.Use = pathUseOf(words[0])
		for _, word := range words[1:] {
			if exception, ok := strings.CutPrefix(word, "!"); ok {
				p.except = append(p.except, exception)
			} else {
				p.Paths = append(p.Paths, word)
				p.needles = append(p.needles, needleOf(word))
			}
		}
		return p
	case shell.ContainsAny(p.text, ";", "&", "||", ">", "$(", "`"):
		p.Literal = withoutSpaces(p.text)
		return p
	case len(words) == 1 && (strings.ContainsAny(first, "./(") || len(first) > 1 && first[0] == '*'):
		p.Name = words[0]
	case isSQLVerb(first):
		p.Phrase = strings.Join(words, " ")
	case words[0] == "Bash" && len(words) > 1:
		words = words[1:]
	case len(first) > 1 && first[0] == '*' && first[1] != '/':
		// As in "*git push*": a command is found wherever it stands anyway.
		words[0] = words[0][1:]
	}
	for len(words) > 0 {
		end := slices.Index(words, "|")
		if end < 0 {
			end = len(words)
		}
		if end > 0 {
			p.Stages = append(p.Stages, compileStage(words[:end]))
		}
		words = words[min(end+1, len(words)):]
	}
	return p
}

// needleOf returns text in lower case that is in every path that the glob matches. Looking for it is
// far cheaper than matching.
func needleOf(glob string) (needle string) {
	glob = strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(glob, "./"), "/"))
	if strings.HasPrefix(glob, "/") && strings.HasSuffix(glob, "*") {
		glob = path.Dir(glob) // it may match its own folder
	}
	// The last name tells paths apart best: the first are those of the home folder.
	for part := range strings.FieldsFuncSeq(glob, func(r rune) bool { return strings.ContainsRune("/*?", r) }) {
		if len(part) > 2 || needle == "" {
			needle = part
		}
	}
	return needle
}

// patternWords splits at spaces and pipes outside quotes, and writes out the home folder.
func patternWords(text, home string) []string {
	var words []string
	var word strings.Builder
	endWord := func() {
		if word.Len() > 0 {
			words = append(words, withHome(word.String(), home))
		}
		word.Reset()
	}
	quote := rune(0)
	for _, r := range text {
		switch {
		case r == quote:
			quote = 0
		case quote != 0 || !strings.ContainsRune(" \t\n|\"'", r):
			word.WriteRune(r)
		case r == '"' || r == '\'':
			quote = r
		case r == '|':
			endWord()
			words = append(words, "|")
		default:
			endWord()
		}
	}
	endWord()
	return words
}

func withHome(word, home string) string {
	for _, prefix := range [...]string{"~", "$HOME", "${HOME}"} {
		if rest, ok := strings.CutPrefix(word, prefix); ok && (rest == "" || rest[0] == '/') {
			return home + rest
		}
	}
	return word
}

func compileStage(words []string) stage {
	if strings.HasPrefix(words[0], "-") {
		words = append([]string{"*"}, words...)
	}
	s := stage{Program: words[0]}
	if !strings.ContainsAny(s.Program, "/*") {
		s.Program = options.ProgramName(s.Program)
	}
	var exceptions, excluded []string
	for _, word := range words[1:] {
		switch {
		case word == "^":
			s.adjacent = true
		case len(word) > 1 && word[0] == '!':
			exceptions = append(exceptions, word)
			excluded = append(excluded, word[1:])
		default:
			s.Words = append(s.Words, word)
		}
	}
	s.Arguments = options.Parse(s.Program, s.Words)
	launches := s.Program == "sudo" || s.Program == "doas" || s.Program == "xargs"
	if launches && len(s.Operands) > 0 && len(s.Operands) <= maxInnerWords && s.Operands[0] != "*" {
		inner := compileStage(append(slices.Clip(s.Operands), exceptions...))
		s.inner = &inner
	}
	if s.Program == "git" && len(s.Operands) > 0 {
		// The verb says what the flags mean.
		s.without = options.Parse("git", append(s.Operands[:1:1], excluded...))
		s.without.Operands = s.without.From(1)
	} else {
		s.without = options.Parse(s.Program, excluded)
	}
	return s
}

func withoutSpaces(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(text), ""))
}

func isSQLVerb(word string) bool {
	switch word {
	case "drop", "delete", "truncate", "alter", "grant", "update", "insert", "flushall", "flushdb":
		return true
	}
	return false
}

// PathUse is what a pattern such as `Read ~/.ssh/*` is about.
type PathUse int

const (
	NotAboutPaths PathUse = iota
	Reading
	Writing
	Deleting
)

func pathUseOf(word string) PathUse {
	switch {
	case strings.EqualFold(word, "read"):
		return Reading
	case strings.EqualFold(word, "write"), strings.EqualFold(word, "edit"):
		return Writing
	case word == "Delete": // in any other case it is SQL
		return Deleting
	}
	return NotAboutPaths
}

// ProgramsOf returns the programs that a pattern is about, or nothing unless it is plainly one command.
func ProgramsOf(text string) []string {
	subject, _, _ := strings.Cut(text, givenMark)
	if shell.HasAnyPrefix(text, toolPrefix, subcommandPrefix) || strings.ContainsAny(subject, "|;&>`") {
		return nil
	}
	first, _, _ := strings.Cut(subject, " ")
	if strings.HasPrefix(first, "{") {
		first = subject[:strings.Index(subject, "}")+1]
		if rest := subject[len(first):]; rest != "" && rest[0] != ' ' {
			return nil
		}
	}
	var programs []string
	for _, reading := range alternatives(first) {
		word, _, _ := strings.Cut(reading, " ")
		// With a dot and nothing after it, the word may be a file's name.
		mayBeFile := strings.Contains(word, ".") && first == text
		if mayBeFile || strings.ContainsAny(word, "/*?(") || strings.HasPrefix(word, "-") ||
			pathUseOf(word) != NotAboutPaths || isSQLVerb(strings.ToLower(word)) {
			return nil
		}
		programs = append(programs, options.ProgramName(word))
	}
	slices.Sort(programs)
	return slices.Compact(programs)
}
