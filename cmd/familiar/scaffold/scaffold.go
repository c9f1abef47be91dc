// Package scaffold makes a new familiar, or adds what an existing folder lacks.
// Plan works out the changes and Apply writes them; Create does both.
package scaffold

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"familiar/model"
	"familiar/model/openclaw"
	"familiar/ward"
)

//go:embed all:files
var templates embed.FS

const maxNameLength = 200

// The errors of a folder that needs a name or a person, and has none in its files.
var (
	ErrNoName   = errors.New("the familiar needs a name")
	ErrNoPerson = errors.New("the familiar needs a person")
)

// Options names the familiar and its person. A name that the folder already has is kept.
type Options struct {
	Name, Person string
}

// Result is what init would do to a folder.
type Result struct {
	// Name and Person are those that the folder ends up with.
	Name, Person string
	// Changes create files. Only a ward that needs repair is changed, and only by additions.
	Changes []model.Change
	// Missing is what the contract still wants afterwards, which only the person can write.
	Missing []model.Problem
	// Notes are about a ward that conforms, but will not load or does not hold.
	Notes []model.Problem
	// TooEarly means that the folder must be left as it is, for the reason in Missing.
	TooEarly bool
}

// Create plans and applies in one step.
func Create(dir string, o Options) error {
	result, err := Plan(dir, o)
	if err != nil {
		return err
	}
	if result.TooEarly {
		return model.Errorf("%s", result.Missing[0].Message).WithHint("%s", result.Missing[0].Fix)
	}
	return Apply(dir, result.Changes)
}

// Plan reads dir, which need not exist, and writes nothing.
func Plan(dir string, o Options) (Result, error) {
	if awaitsFirstRun(dir) {
		return Result{TooEarly: true, Missing: []model.Problem{firstRunProblem()}}, nil
	}
	files, err := readCore(dir)
	if err != nil {
		return Result{}, err
	}
	var result Result
	if old := files[model.WardFile]; old != nil {
		if _, problems := ward.Load(old); len(problems) > 0 && problems[0].Field == ward.FieldDialect {
			return Result{}, model.Errorf("%s: %s", model.WardFile, problems[0].Message).WithHint("%s", problems[0].Fix)
		}
		if repaired := ward.Repair(old); !slices.Equal(old, repaired) {
			result.Changes = []model.Change{{Path: model.WardFile, Before: old, After: repaired}}
			files[model.WardFile] = repaired
		}
	}
	w, _ := ward.Load(files[model.WardFile])
	var meta ward.Meta
	if w != nil {
		meta = w.Meta
	}
	id := model.ParseIdentity(string(files[model.SoulFile]), string(files[model.IdentityFile]),
		string(files[model.UserFile]))
	result.Name = cmp.Or(id.Name, spelledAs(meta.Familiar, oneLine(o.Name)))
	result.Person = spelledAs(meta.Person, cmp.Or(oneLine(o.Person), id.Person))
	if err := checkNames(result); err != nil {
		return Result{}, err
	}

	heading, _ := ward.SoulName(files[model.SoulFile])
	fill := filler(result.Name, cmp.Or(heading, result.Name), result.Person)
	surface := ward.NewSurface(w, model.MemoryFile)
	openClaw := openclaw.LivesIn(dir)
	inTheWay := map[string]string{}
	for _, name := range templateNames() {
		if other := occupant(dir, name); other != "" {
			inTheWay[name] = other
		} else if surface.Class(name) != model.Ordinary && (!openClaw || !openclaw.HasRetired(name)) {
			files[name] = []byte(fill.Replace(template(name, openClaw)))
			result.Changes = append(result.Changes, model.Change{Path: name, After: files[name]})
		}
	}

	report := ward.Check(func(rel string) []byte { return files[rel] })
	result.Missing = report.Violations
	result.Notes = report.Notes
	for i, problem := range result.Missing {
		result.Missing[i].Fix = strings.ReplaceAll(problem.Fix, "NAME", result.Name)
		if other := inTheWay[problem.File]; problem.Field == "file" && other == problem.File {
			result.Missing[i].Fix = "it is a symlink to nothing: mend or remove the link"
		} else if problem.Field == "file" && other != "" {
			result.Missing[i].Fix = fmt.Sprintf("%s is in its place: rename it, or run `ln -s %[1]s %s`",
				other, problem.File)
		}
	}
	return result, nil
}

func readCore(dir string) (map[string][]byte, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, model.Errorf("%s is not a folder", dir).
			WithHint("name a folder, which need not exist yet")
	}
	files := map[string][]byte{}
	for _, name := range []string{model.SoulFile, model.IdentityFile, model.UserFile, model.WardFile} {
		content, err := model.ReadFile(filepath.Join(dir, name), model.MaxDocumentBytes)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, model.Errorf("%w", err).
				WithHint("nothing was changed: make %s a file that you may read, and run it again", name)
		}
		files[name] = content
	}
	if _, err := os.Stat(filepath.Join(dir, model.MemoryFile)); err == nil {
		files[model.MemoryFile] = []byte{} // the contract only asks that it exists
	}
	return files, nil
}

// spelledAs returns the ward's name, in the given spelling if it is the same name.
func spelledAs(inWard, given string) string {
	if inWard == "" || strings.EqualFold(inWard, given) {
		return given
	}
	return oneLine(inWard)
}

// oneLine keeps a name from opening a new heading, key or table, or from controlling a terminal.
func oneLine(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(name, " "), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Bidi_Control) || r == '\ufeff'
	}), " ")
}

func checkNames(r Result) error {
	switch {
	case r.Name == "":
		return ErrNoName
	case r.Person == "":
		return ErrNoPerson
	case len([]rune(r.Name)) > maxNameLength || len([]rune(r.Person)) > maxNameLength:
		return fmt.Errorf("a name is over the limit of %d characters; shorten it", maxNameLength)
	}
	return nil
}

// filler quotes each name for the place where it goes. The heading is not
// escaped, as the contract compares its very characters with meta.familiar.
func filler(name, heading, person string) *strings.Replacer {
	return strings.NewReplacer(
		"{{name}}", model.EscapeMarkdown(name),
		"{{person}}", model.EscapeMarkdown(person),
		"{{heading}}", heading,
		"{{quoted name}}", ward.Quote(name),
		"{{quoted heading}}", ward.Quote(heading),
		"{{quoted person}}", ward.Quote(person),
		"{{name invariant}}", ward.Quote("familiar.name == '"+name+"'"),
		"{{person invariant}}", ward.Quote("familiar.person == '"+person+"'"),
	)
}

func template(name string, forOpenClaw bool) string {
	content, _ := templates.ReadFile("files/" + name)
	if forOpenClaw {
		return strings.Replace(string(content), keepToolNotes, "", 1)
	}
	return string(content)
}

// templateNames lists the top-level files first.
func templateNames() []string {
	var names []string
	for _, glob := range []string{"*.md", "*.toml", model.AgentDir + "/*.yaml", model.HabitsDir + "/*"} {
		found, _ := fs.Glob(templates, "files/"+glob)
		for _, name := range found {
			names = append(names, strings.TrimPrefix(name, "files/"))
		}
	}
	return names
}

// occupant returns what already does a template's job in dir, if anything does.
func occupant(dir, name string) string {
	if memory := model.MemoryPath(dir); name == model.MemoryFile && memory != name {
		return memory // a new, empty MEMORY.md would hide it
	}
	folder := path.Dir(name)
	entries, _ := os.ReadDir(filepath.Join(dir, folder))
	for _, entry := range entries {
		isHabit := folder == model.HabitsDir && slices.Contains([]string{".yaml", ".yml"}, path.Ext(entry.Name()))
		if isHabit || ward.Fold(entry.Name()) == ward.Fold(path.Base(name)) {
			return path.Join(folder, entry.Name())
		}
	}
	return ""
}
