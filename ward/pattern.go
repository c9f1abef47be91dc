package ward

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Fold returns the spelling under which two names are the same file on some file
// system: letter case, Unicode normalisation and invisible characters do not count.
func Fold(name string) string {
	for i := range len(name) {
		if name[i] >= utf8.RuneSelf {
			visible := strings.Map(func(r rune) rune {
				if unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
					return -1
				}
				return r
			}, name)
			return norm.NFC.String(cases.Fold().String(norm.NFD.String(visible)))
		}
	}
	return strings.ToLower(name)
}

// pattern is one entry of a list of paths. It covers what it names and all below that.
type pattern struct {
	entry string
	// spelled is the part before any glob, as written; base is the same, folded.
	spelled, base string
	// literal is the whole entry, folded; glob is the same if it has a wildcard.
	literal, glob string
	// below matches what is under the folders that glob matches.
	below    string
	segments []string
	// folder means that the entry ends in a slash, so it names no file itself.
	folder bool
	// exact means that it names one file, and nothing below that name.
	exact bool
}

// exactPattern takes a clean path, in which no character is a wildcard.
func exactPattern(file string) pattern {
	folded := Fold(file)
	return pattern{spelled: file, base: folded, literal: folded, exact: true}
}

func newPattern(entry string) pattern {
	clean := path.Clean(entry)
	if clean == "." && entry != "" {
		clean = "**"
	}
	p := pattern{
		entry:   clean,
		spelled: clean,
		literal: Fold(clean),
		folder:  strings.HasSuffix(entry, "/") && clean != "**",
	}
	if wild := strings.IndexAny(clean, `*?[{\`); wild >= 0 {
		p.spelled = clean[:max(strings.LastIndexByte(clean[:wild], '/'), 0)]
		p.glob = p.literal
		p.below = p.literal + "/**/*"
	}
	p.base = Fold(p.spelled)
	p.segments = strings.Split(p.literal, "/")
	return p
}

// under reports whether a path is below a folder, and is not the folder itself.
func under(rel, dir string) bool {
	return len(rel) > len(dir) && rel[len(dir)] == '/' && rel[:len(dir)] == dir
}

// covers reports whether the pattern names a clean, folded path, or a folder above it.
func (p *pattern) covers(rel string) bool {
	if (rel == p.literal && !p.folder) || !p.exact && under(rel, p.literal) {
		return true
	}
	if p.glob == "" || (p.base != "" && !under(rel, p.base)) {
		return false
	}
	return doublestar.MatchUnvalidated(p.below, rel) ||
		(!p.folder && doublestar.MatchUnvalidated(p.glob, rel))
}

// reaches reports whether the pattern could cover a path under this clean, folded folder.
func (p *pattern) reaches(dir string) bool {
	if p.exact {
		return under(p.literal, strings.TrimSuffix(dir, "/"))
	}
	for _, segment := range p.segments {
		if dir == "" || segment == "**" {
			return true
		}
		var name string
		name, dir, _ = strings.Cut(dir, "/")
		if name == segment {
			continue
		}
		if p.glob == "" {
			return false
		}
		// A slash inside braces splits the glob into halves that cannot be judged alone.
		if strings.Count(segment, "{") != strings.Count(segment, "}") {
			return true
		}
		if !doublestar.MatchUnvalidated(segment, name) {
			return false
		}
	}
	return true
}

// patterns is a list of paths, less the entries that lead out of the workspace.
type patterns []pattern

func newPatterns(entries ...string) patterns {
	var list patterns
	for _, entry := range entries {
		if inside(entry) {
			list = append(list, newPattern(entry))
		}
	}
	return list
}

func (list patterns) cover(rel string) bool {
	for i := range list {
		if list[i].covers(rel) {
			return true
		}
	}
	return false
}

func (list patterns) reach(dir string) bool {
	for i := range list {
		if list[i].reaches(dir) {
			return true
		}
	}
	return false
}
