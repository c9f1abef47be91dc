package store

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"familiar/model"
	"familiar/model/openclaw"
	"familiar/model/redact"
	"familiar/ward"
	"familiar/ward/habits"
	"familiar/ward/judge"
	"familiar/ward/ledger"
	"familiar/ward/loaded"
)

// originSetting is set once, at the first sight of a workspace.
const originSetting ledger.Setting[origin] = "origin"

type origin struct {
	Workspace string `json:"workspace"`
	// Manifest is this ledger's part in ward_hash.
	Manifest [16]byte `json:"manifest"`
	// Since is the first day in the review queue.
	Since string `json:"since"`
}

// Policy is what the committed versions say. It never changes; a commit makes a new one.
type Policy struct {
	origin  origin
	reading loaded.Reading
	// Committed has the hash of each file's version in force.
	Committed map[string]string
	// Texts holds the files that policy and identity are read from, the core ones under their usual names.
	Texts      map[string][]byte
	MemoryFile string
	Identity   model.Identity
	// Ward is nil when there is none, or when WardProblems keep it from loading.
	Ward         *ward.Ward
	WardProblems []model.Problem
	Surface      *ward.Surface

	// Habits and Judge are worked out at their first use, as most commands need neither.
	Habits func() *habits.Config
	Judge  func() *judge.Judge
}

func (s *Store) newPolicy(old *Policy, committed map[string]string, content contentOf) (*Policy, error) {
	p := &Policy{origin: old.origin, Committed: committed, Texts: map[string][]byte{}}
	names := []string{model.WardFile, model.SoulFile, model.IdentityFile, model.UserFile}
	for path := range committed {
		if habits.IsFile(path) {
			names = append(names, path)
		}
	}
	for _, name := range names {
		hash := committed[p.Path(name)]
		text := old.Texts[name]
		if hash == "" {
			continue
		}
		if text == nil || old.Committed[old.Path(name)] != hash {
			var err error
			if text, err = content(hash); err != nil {
				return nil, err
			}
		}
		p.Texts[name] = text
	}
	p.MemoryFile = s.memoryFile(committed)
	if text, ok := p.Texts[model.WardFile]; ok {
		p.Ward, p.WardProblems = ward.Load(text)
	}
	var err error
	if p.reading, err = old.reading.Next(committed, content); err != nil {
		return nil, err
	}
	p.Surface = p.reading.Loaded.Surface(p.Ward, p.MemoryFile)
	p.Identity = model.ParseIdentity(p.Text(model.SoulFile), p.Text(model.IdentityFile), p.Text(model.UserFile))
	if p.Ward != nil {
		p.Identity.Name = cmp.Or(p.Identity.Name, p.Ward.Meta.Familiar)
		p.Identity.Person = cmp.Or(p.Identity.Person, p.Ward.Meta.Person)
	}
	p.Habits = sync.OnceValue(func() *habits.Config { return s.loadHabits(p) })
	p.Judge = sync.OnceValue(func() *judge.Judge { return s.newJudge(p) })

	return p, nil
}

func (s *Store) loadHabits(p *Policy) *habits.Config {
	config := habits.Load(p.Texts)
	if s.options.Getenv != nil {
		config = config.WithEnv(s.options.Getenv)
	}
	return config
}

func (s *Store) newJudge(p *Policy) *judge.Judge {
	var programs []string
	if self, err := os.Executable(); err == nil {
		programs = []string{self, filepath.Join(filepath.Dir(self), "familiar-hook")}
	}
	guarded := slices.DeleteFunc(slices.Sorted(maps.Keys(p.Committed)), func(path string) bool {
		return !p.Guards(path)
	})
	return judge.New(judge.Config{
		Paths: s.options.Paths, Home: homeDir(), Programs: programs, PID: os.Getpid(),
		Class: p.Surface.Class, Below: p.Surface.Below,
		MemoryFile: p.MemoryFile, MemoryFree: !p.HasWard(),
		HarnessMemory: p.Surface.IsHarnessMemory, ReadOnce: ward.IsReadOnce,
		Guarded: guarded, ConfigDir: model.ConfigDir(), Wiring: p.reading.Loaded.Wiring,
		Rules: p.Habits().Rules, Allowed: p.Habits().Allowed, Fingerprint: s.fingerprint,
		People: openclaw.People,
	})
}

// firstPolicy is what comes before any version is committed.
func (s *Store) firstPolicy(start origin) *Policy {
	return &Policy{origin: start, reading: loaded.Reading{Places: loaded.Find(s.options.Paths)}}
}

// Path returns a file's name as it is committed, in whatever letter case.
func (p *Policy) Path(name string) string { return spelled(p.Committed, name) }

// Text returns one of Texts as text.
func (p *Policy) Text(path string) string { return model.Text(p.Texts[path]) }

// HasWard reports whether a ward is committed, even one that does not load.
func (p *Policy) HasWard() bool { return p.Texts[model.WardFile] != nil }

// Guards reports whether a file is protected or editable.
func (p *Policy) Guards(path string) bool { return p.Surface.Class(path) != model.Ordinary }

func (p *Policy) familiarID() string {
	if p.Ward != nil {
		return p.Ward.Meta.Familiar
	}
	return cmp.Or(redact.Mask(p.Identity.Name), "familiar")
}

func (p *Policy) person() string {
	if p.Ward != nil {
		return p.Ward.Meta.Person
	}
	return cmp.Or(redact.Mask(p.Identity.Person), "person")
}

// problemsOf returns why content would not load as the file at path.
func problemsOf(path string, content []byte) []model.Problem {
	switch {
	case content == nil:
	case isWard(path):
		_, problems := ward.Load(content)
		return problems
	case habits.IsFile(path):
		return habits.Load(map[string][]byte{path: content}).Problems
	}
	return nil
}

// WardSeal returns the version and ward_hash of a committed state.
func (v View) WardSeal(committed map[string]string) (version, hash string, err error) {
	manifest := v.Policy.origin.Manifest
	text, err := v.Content(committed[spelled(committed, model.WardFile)])
	if err != nil {
		return "", "", err
	}
	w, _ := ward.Load(text)
	if w == nil {
		return "none", ward.Hash("", manifest, nil), nil
	}
	protected := map[string][]byte{}
	for _, path := range w.ProtectedFiles() {
		if protected[path], err = v.Content(committed[spelled(committed, path)]); err != nil {
			return "", "", err
		}
	}
	return w.Meta.Version, ward.Hash("principal:"+w.Meta.Person, manifest, protected), nil
}

// spelled returns the name under which a file is committed, in whatever letter
// case. The exact name wins, and stands for a file that is not committed.
func spelled(committed map[string]string, name string) string {
	if committed[name] != "" {
		return name
	}
	var found string
	for path := range committed {
		if strings.EqualFold(path, name) && (found == "" || path < found) {
			found = path
		}
	}
	return cmp.Or(found, name)
}

func isWard(path string) bool { return strings.EqualFold(path, model.WardFile) }

func isPolicy(path string) bool { return isWard(path) || habits.IsFile(path) }

func homeDir() string {
	home, _ := os.UserHomeDir()
	return home
}

// ReviewSince returns the first day in the review queue.
func (p *Policy) ReviewSince() string { return p.origin.Since }

// contentOf returns the version with a hash.
type contentOf func(hash string) ([]byte, error)

func (s *Store) memoryFile(committed map[string]string) string {
	return model.MemoryPath(s.options.Paths.Workspace, slices.Collect(maps.Keys(committed))...)
}
