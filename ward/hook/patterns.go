package hook

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Braces multiply, so a search's patterns are bounded before and after they are spelled out.
const (
	mostPatterns     = 1000
	mostPatternBytes = 4096
)

// chosenFiles turns the patterns by which a search picks files into paths with a shell's wildcards,
// from each of the search's folders.
func chosenFiles(folders, patterns []string) ([]string, error) {
	if folders == nil {
		folders = []string{""}
	}
	var paths []string
	for seen := 0; len(patterns) > 0; seen++ {
		pattern := patterns[0]
		patterns = patterns[1:]
		if (seen+len(patterns))*len(folders) > mostPatterns || len(pattern) > mostPatternBytes {
			return nil, fmt.Errorf("it has over %d file patterns, or one of over %d bytes; search with fewer",
				mostPatterns, mostPatternBytes)
		}
		if choices := spellBraces(pattern); choices != nil {
			patterns = append(choices, patterns...)
			continue
		}
		paths = append(paths, pathsOf(folders, pattern)...)
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// spellBraces returns a pattern for each choice in the innermost braces, or nil if there are none.
func spellBraces(pattern string) []string {
	open := strings.LastIndexByte(pattern, '{')
	inside, after, closed := strings.Cut(pattern[open+1:], "}")
	if open < 0 || !closed {
		return nil
	}
	var patterns []string
	for choice := range strings.SplitSeq(inside, ",") {
		patterns = append(patterns, pattern[:open]+choice+after)
	}
	return patterns
}

// pathsOf reads a pattern in each way that some harness does: whole or as a list, and with ** as any depth.
func pathsOf(folders []string, pattern string) []string {
	listed := strings.FieldsFunc(pattern, func(r rune) bool { return r == ',' || r == ' ' })
	var paths []string
	for _, one := range slices.Compact(append(listed, pattern)) {
		if strings.HasPrefix(one, "!") {
			continue
		}
		for _, folder := range folders {
			path := one
			if !isRooted(one) {
				path = filepath.Join(folder, one)
			}
			paths = append(paths, path)
			if shallow := strings.ReplaceAll(path, "**/", ""); shallow != path {
				paths = append(paths, shallow)
			}
		}
	}
	return paths
}

func isRooted(path string) bool { return filepath.IsAbs(path) || strings.HasPrefix(path, "~") }
