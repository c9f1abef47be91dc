package loaded

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"familiar/model"
	"familiar/model/mdscan"
	"familiar/ward"
)

const (
	// MaxHops is how far harnesses follow imports of imports.
	MaxHops = 5
	// maxImports bounds the imports of one file, as each costs a little in every verdict.
	maxImports = 256
)

// WithImports returns the places, and the files that their instruction files import. files are the
// guarded ones, and mentions returns the [Mentions] of the version in force of any file.
func (p Places) WithImports(files iter.Seq[string], mentions func(name string) []string) ward.Loaded {
	var round []string
	for name := range files {
		if p.mayImport(name) {
			round = append(round, name)
		}
	}
	found := map[string]bool{}
	all := p.Loaded
	for range MaxHops {
		var next []string
		for _, importer := range round {
			for _, mention := range mentions(importer) {
				if name, ok := p.resolve(importer, mention); ok && !found[name] {
					found[name] = true
					next = append(next, name)
				}
			}
		}
		all.Imports = append(all.Imports, next...)
		round = next
	}
	slices.Sort(all.Imports)
	return all
}

func (p Places) mayImport(name string) bool {
	return slices.ContainsFunc(p.importers, func(entry string) bool {
		if strings.HasSuffix(entry, "/") {
			return strings.HasPrefix(name, entry) && model.IsMarkdown(name)
		}
		return strings.EqualFold(name, entry) || !filepath.IsAbs(name) && filepath.Base(name) == entry
	})
}

// resolve returns the surface's name for a file that another mentions. Outside the workspace only
// prose counts, so that no line of text can have a key file copied into the ledger.
func (p Places) resolve(importer, mention string) (name string, ok bool) {
	mention = model.ExpandHome(mention, p.home)
	if !filepath.IsAbs(importer) {
		importer = filepath.Join(p.workspace, importer)
	}
	if !filepath.IsAbs(mention) {
		mention = filepath.Join(filepath.Dir(importer), mention)
	}
	if name = p.name(filepath.Clean(mention)); filepath.IsAbs(name) {
		name = p.name(filepath.Join(realPath(filepath.Dir(name)), filepath.Base(name)))
	}
	return name, !filepath.IsAbs(name) || model.IsMarkdown(name) || filepath.Ext(name) == ".txt"
}

// Mentions returns the paths that a text imports with @, as they are written. Code imports nothing.
func Mentions(content []byte) []string {
	var paths []string
	for line := range mdscan.Scan(model.Text(content)) {
		if line.Kind == mdscan.Code || line.Kind == mdscan.Comment || !strings.Contains(line.Text, "@") {
			continue
		}
		for word := range strings.FieldsSeq(strings.ReplaceAll(withoutCode(line.Text), `\ `, "\x00")) {
			for _, path := range pathsIn(strings.ReplaceAll(word, "\x00", " ")) {
				if len(paths) < maxImports && !slices.Contains(paths, path) {
					paths = append(paths, path)
				}
			}
		}
	}
	return paths
}

// pathsIn returns the path in a word such as **@docs/a.md#top**. Harnesses differ on whether
// the punctuation after one belongs to it, so that gives two.
func pathsIn(word string) []string {
	path, isImport := strings.CutPrefix(strings.TrimLeft(word, "*_([>"), "@")
	path, _, _ = strings.Cut(path, "#")
	first, _ := utf8.DecodeRuneInString(path)
	if !isImport || !unicode.IsLetter(first) && !unicode.IsDigit(first) && !strings.ContainsRune("./~_-", first) {
		return nil
	}
	paths := slices.Compact([]string{path, strings.TrimRight(path, "*_)].,;:!?")})
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// withoutCode blanks what stands between backticks.
func withoutCode(line string) string {
	parts := strings.Split(line, "`")
	for i := 1; i < len(parts)-1; i += 2 {
		parts[i] = ""
	}
	return strings.Join(parts, " ")
}
