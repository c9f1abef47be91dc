package judge

import (
	"io/fs"
	"iter"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"familiar/model"
	"familiar/ward/judge/programs"
	"familiar/ward/judge/shell"
)

// guard holds the effects of one call against the rules that are always on. It is the Effects of
// both earlier stages, and that interface says what each exported method means. This file has what
// is read or named, and changes.go what is changed.
type guard struct {
	config *Config
	places *places
	env    *shell.Env
	found  *findings
	logs   logGuard
	// project is looked for only if the call loses something.
	project func() project

	// These are the shell's. They say what a word names at the step that is being followed.
	budget *shell.Budget
	state  *shell.State
	disk   *shell.Disk
}

func (g *guard) Work() { g.found.Busy = true }

func (g *guard) HasWorked() bool { return g.found.Busy }

func (g *guard) Raise(hazard shell.Hazard, subject string) { g.found.add(objectionTo(hazard), subject) }

func (g *guard) Enter(dir string) {
	if g.places.isPrivate(dir) {
		g.found.add(usesPrivate())
	}
}

// Read judges the reading of whatever the word names.
func (g *guard) Read(name string) {
	if name == "" || name == "-" {
		return
	}
	for _, abs := range g.disk.Locate(name) {
		named := path.Clean(abs)
		g.found.Reads = append(g.found.Reads, named)
		if !strings.HasPrefix(abs, shell.Unknown) {
			if actual, _ := g.disk.Resolve(abs, true); actual != named {
				g.found.Reads = append(g.found.Reads, actual)
			}
		}
		if g.places.isPrivate(named) || g.places.isPrivate(g.found.Reads[len(g.found.Reads)-1]) {
			g.found.add(usesPrivate())
		}
	}
}

// Mention refuses a word that names something private, also after "=" or ":", as in UNIX-CONNECT:/path.
func (g *guard) Mention(word string) {
	if !strings.ContainsAny(word, "/.") && !shell.Holds(g.state.Dirs[0], g.config.Paths.StateRoot) {
		return
	}
	isSeparator := func(r rune) bool { return r == '=' || r == ':' || r == ',' || r == '@' }
	for part := range strings.FieldsFuncSeq(word, isSeparator) {
		// A look at every process is not aimed at ours.
		if shell.HasWildcard(part) && !strings.Contains(part, "/") || g.listsProcesses(part) {
			continue
		}
		for _, abs := range g.disk.Locate(g.env.ExpandHome(part)) {
			if g.places.isPrivate(path.Clean(abs)) {
				g.found.add(usesPrivate())
			}
		}
	}
}

func (g *guard) listsProcesses(word string) bool {
	rest, ok := strings.CutPrefix(word, "/proc/")
	id, inside, _ := strings.Cut(rest, "/")
	return ok && shell.HasWildcard(id) && !shell.HasAnyPrefix(inside, "root/", "cwd/") &&
		!shell.ContainsAny(inside, "environ", "mem")
}

func (g *guard) HandToUnknown(word string, recursive bool) {
	if g.isGuardedFile(word) || recursive && g.places.vital(g.state.Abs(word)) != "" {
		g.Raise(programs.UnknownProgram, word)
	}
}

// Script judges code that cannot be followed by the files that it names.
func (g *guard) Script(code, reach string, mayWrite bool) {
	if g.namesPrivate(code) {
		g.found.add(usesPrivate())
	}
	for name := range pathsIn(code) {
		if strings.Contains(name, "/") {
			g.found.Reads = append(g.found.Reads, g.state.Abs(g.env.ExpandHome(name)))
		}
	}
	for name := range pathsIn(reach) {
		abs := g.state.Abs(g.env.ExpandHome(name))
		rel, class := g.places.classOf(abs)
		// The script may join the workspace's folder on to a bare name.
		bare := strings.TrimPrefix(name, "/")
		if class == model.Ordinary && !strings.HasPrefix(bare, ".") && g.config.Class(bare) == model.Protected {
			rel = bare
			class = model.Protected
		}
		switch {
		case class != model.Ordinary && g.isFreeMemory(rel):
		case class == model.Protected, class == model.Editable && mayWrite:
			g.found.add(scriptNamesGuarded(), rel)
		case mayWrite && (g.places.isWiring(abs) || g.places.isProjectHook(abs)):
			g.found.add(scriptNamesWiring(), name)
		}
	}
}

// namesPrivate reports whether free text spells out a private path.
func (g *guard) namesPrivate(text string) bool {
	if text == "" {
		return false
	}
	for name := range pathsIn(text) {
		if name[0] != '/' && name[0] != '~' {
			name = "~/" + name
		}
		if strings.Contains(name[1:], "/") && g.places.isPrivate(path.Clean(g.env.ExpandHome(name))) {
			return true
		}
	}
	return false
}

// pathsIn yields the words of a text that could be paths.
func pathsIn(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("./_-~", r)
		}) {
			word = strings.TrimRight(word, ".")
			if strings.ContainsAny(word, "./") && len(word) <= shell.MaxPathBytes && !yield(word) {
				return
			}
		}
	}
}

// guardedAs returns the workspace's name for the file that a word leads to, and its class.
func (g *guard) guardedAs(name string) (string, model.Class) {
	rel := ""
	class := model.Ordinary
	if name == "" {
		return rel, class
	}
	for _, abs := range g.disk.Locate(name) {
		actual, info := g.disk.Resolve(abs, true)
		for _, candidate := range [...]string{actual, path.Clean(abs), g.hardLinkOf(info)} {
			if r, c := g.places.classOf(candidate); c > class && !g.isFreeMemory(r) {
				rel = r
				class = c
			}
		}
	}
	return rel, class
}

func (g *guard) isGuardedFile(name string) bool {
	_, class := g.guardedAs(name)
	return class != model.Ordinary
}

func (g *guard) editable(name string) (string, bool) {
	rel, class := g.guardedAs(name)
	return rel, class == model.Editable
}

func (g *guard) isFreeMemory(rel string) bool {
	isHarnesses := g.config.HarnessMemory
	return g.config.MemoryFree && (g.isMemory(rel) || isHarnesses != nil && isHarnesses(rel))
}

func (g *guard) isReadOnce(rel string) bool {
	return g.config.ReadOnce != nil && g.config.ReadOnce(rel)
}

func (g *guard) isMemory(rel string) bool {
	isIt := func(file string) bool { return strings.EqualFold(rel, file) }
	return slices.ContainsFunc(model.MemoryFiles(g.config.MemoryFile), isIt)
}

// hardLinkOf returns the guarded or wiring file that is the same file as info.
func (g *guard) hardLinkOf(info fs.FileInfo) string {
	if info == nil || !info.Mode().IsRegular() {
		return ""
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || stat.Nlink < 2 {
		return ""
	}
	for _, file := range g.places.landmarks {
		other, err := os.Stat(file)
		if g.budget.Spend(shell.DiskCost) && err == nil && os.SameFile(info, other) {
			return file
		}
	}
	return ""
}
