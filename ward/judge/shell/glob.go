package shell

import (
	"path"
	"slices"
	"strings"
)

// Locate returns the absolute paths that a word can name: one for each folder that
// the shell may be in, and for each match of its wildcards.
func (d *Disk) Locate(name string) []string {
	var found []string
	for _, dir := range d.state.Dirs {
		abs := Absolute(dir, name)
		if !d.budget.Spend(len(abs)) {
			break
		}
		if HasWildcard(abs) && !IsUnknown(abs) {
			found = append(found, d.glob(abs)...)
		} else {
			found = append(found, abs)
		}
		if strings.HasPrefix(name, "/") {
			break
		}
	}
	return found
}

// ExpandWildcards expands the wildcards of words as the shell would, keeping relative names relative.
func (d *Disk) ExpandWildcards(words []string) []string {
	var names []string
	for _, word := range words {
		if !HasWildcard(word) || IsUnknown(word) {
			names = append(names, word)
			continue
		}
		for _, abs := range d.Locate(word) {
			if word[0] != '/' {
				abs = strings.TrimPrefix(abs, strings.TrimSuffix(d.state.Dirs[0], "/")+"/")
			}
			names = append(names, abs)
		}
	}
	return names
}

// glob expands an absolute pattern. With no match the word stands for itself, as in the shell.
func (d *Disk) glob(pattern string) []string {
	if len(pattern) > MaxPathBytes {
		return []string{Plain(pattern)}
	}
	found := []string{""}
	expanded := false
	for part := range strings.SplitSeq(pattern[1:], "/") {
		var next []string
		for _, dir := range found {
			switch {
			case !HasWildcard(part):
				if !expanded || d.Exists(dir+"/"+part) {
					next = append(next, dir+"/"+part)
				}
			case part == AnyRun+AnyRun:
				next = append(append(next, d.guardedFolders(dir)...), d.matchesIn(dir, AnyRun)...)
			default:
				next = append(next, d.matchesIn(dir, part)...)
			}
		}
		found = next
		expanded = expanded || HasWildcard(part)
		if !d.budget.Spend(StepCost * len(found)) {
			return nil
		}
	}
	if len(found) == 0 {
		return []string{Plain(pattern)}
	}
	return found
}

// guardedFolders stands in for a walk of dir under "**": only these folders can matter.
func (d *Disk) guardedFolders(dir string) []string {
	folders := []string{dir}
	clean := path.Clean(dir + "/")
	for _, file := range d.env.Guarded {
		if rel, ok := Below(clean, path.Dir(file)); ok && rel[0] != '.' {
			folders = append(folders, dir+"/"+rel)
		}
	}
	return slices.Compact(folders)
}

func (d *Disk) matchesIn(dir, pattern string) []string {
	var matches []string
	syntax := globSyntax(pattern)
	for _, entry := range d.entries(dir + "/") {
		name := entry.Name()
		hidden := name[0] == '.' && pattern[0] != '.' && !d.state.DotGlob
		if matched, _ := path.Match(syntax, name); !matched || hidden {
			continue
		}
		if match := dir + "/" + name; len(matches) < maxMatches || d.env.Matters(path.Clean(match)) {
			matches = append(matches, match)
		}
	}
	return matches
}

// globSyntax writes a word for path.Match.
func globSyntax(word string) string {
	for _, special := range [...]string{`\`, "*", "?", "["} {
		word = strings.ReplaceAll(word, special, `\`+special)
	}
	return Plain(strings.ReplaceAll(word, anyOfSet+"!", anyOfSet+"^"))
}
