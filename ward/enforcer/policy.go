package enforcer

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward"
	"familiar/ward/habits"
	"familiar/ward/judge"
	"familiar/ward/ledger"
)

// beginning is set once, at the first sight of a workspace.
const beginning ledger.Setting[origin] = "origin"

type origin struct {
	Workspace string `json:"workspace"`
	// Manifest is this ledger's part in ward_hash.
	Manifest [16]byte `json:"manifest"`
	// Since is the first day in the review queue.
	Since string `json:"since"`
}

// policy is what the committed versions say. It never changes; a commit makes a new one.
type policy struct {
	origin    origin
	committed map[string]string
	// texts holds the committed files that policy and identity are read from, the core files under their usual names.
	texts      map[string][]byte
	memoryFile string
	identity   model.Identity

	// ward is nil when there is none, or when wardProblems keep it from loading.
	ward         *ward.Ward
	wardProblems []model.Problem
	surface      *ward.Surface

	// Most commands need none of these.
	habits  func() *habits.Config
	judge   func() *judge.Judge
	allowed func() encoded
}

func (e *enforcer) newPolicy(old *policy, committed map[string]string, content func(hash string) ([]byte, error)) (*policy, error) {
	p := &policy{origin: old.origin, committed: committed, texts: map[string][]byte{}}
	names := []string{model.WardFile, model.SoulFile, model.IdentityFile, model.UserFile}
	for path := range committed {
		if habits.IsFile(path) {
			names = append(names, path)
		}
	}
	for _, name := range names {
		hash := committed[p.path(name)]
		text := old.texts[name]
		if hash == "" {
			continue
		}
		if text == nil || old.committed[old.path(name)] != hash {
			var err error
			if text, err = content(hash); err != nil {
				return nil, err
			}
		}
		p.texts[name] = text
	}
	p.memoryFile = e.findMemoryFile(committed)
	if text, ok := p.texts[model.WardFile]; ok {
		p.ward, p.wardProblems = ward.Load(text)
	}
	p.surface = ward.NewSurface(p.ward, p.memoryFile)
	p.identity = model.ParseIdentity(p.text(model.SoulFile), p.text(model.IdentityFile), p.text(model.UserFile))
	if p.ward != nil {
		p.identity.Name = cmp.Or(p.identity.Name, p.ward.Meta.Familiar)
		p.identity.Person = cmp.Or(p.identity.Person, p.ward.Meta.Person)
	}
	p.habits = sync.OnceValue(func() *habits.Config { return e.loadHabits(p) })
	p.judge = sync.OnceValue(func() *judge.Judge { return e.newJudge(p) })
	p.allowed = sync.OnceValue(func() encoded { return kitAllowance(p.habits()) })
	return p, nil
}

// findMemoryFile stays with a committed file, so that deleting it cannot promote another.
func (e *enforcer) findMemoryFile(committed map[string]string) string {
	for _, name := range model.MemoryNames() {
		if path := spelled(committed, name); committed[path] != "" {
			return path
		}
	}
	return model.MemoryPath(e.Paths.Workspace)
}

func (e *enforcer) loadHabits(p *policy) *habits.Config {
	config := habits.Load(p.texts)
	if e.Getenv != nil {
		config = config.WithEnv(e.Getenv)
	}
	return config
}

func (e *enforcer) newJudge(p *policy) *judge.Judge {
	var programs []string
	if self, err := os.Executable(); err == nil {
		programs = []string{self, filepath.Join(filepath.Dir(self), "familiar-hook")}
	}
	return judge.New(judge.Config{
		Paths: e.Paths, Home: homeDir(), Programs: programs, PID: os.Getpid(),
		Class: p.surface.Class, Below: p.surface.Below,
		MemoryFile: p.memoryFile, MemoryFree: !p.hasWard(),
		Guarded: slices.DeleteFunc(slices.Sorted(maps.Keys(p.committed)), func(path string) bool { return !p.guards(path) }),
		Rules:   p.habits().Rules, Allowed: p.habits().Allowed,
	})
}

func (p *policy) path(name string) string { return spelled(p.committed, name) }

func (p *policy) text(path string) string { return model.Text(p.texts[path]) }

// hasWard is also true of a ward that does not load.
func (p *policy) hasWard() bool { return p.texts[model.WardFile] != nil }

func (p *policy) guards(path string) bool { return p.surface.Class(path) != model.Ordinary }

func (p *policy) familiarID() string {
	if p.ward != nil {
		return p.ward.Meta.Familiar
	}
	return cmp.Or(redact.Mask(p.identity.Name), "familiar")
}

func (p *policy) person() string {
	if p.ward != nil {
		return p.ward.Meta.Person
	}
	return cmp.Or(redact.Mask(p.identity.Person), "person")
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

// wardSeal returns the version and ward_hash of a committed state.
func wardSeal(manifest [16]byte, committed map[string]string, content func(hash string) ([]byte, error)) (version, hash string, err error) {
	text, err := content(committed[spelled(committed, model.WardFile)])
	if err != nil {
		return "", "", err
	}
	w, _ := ward.Load(text)
	if w == nil {
		return "none", ward.Hash("", manifest, nil), nil
	}
	protected := map[string][]byte{}
	for _, path := range w.ProtectedFiles() {
		if protected[path], err = content(committed[spelled(committed, path)]); err != nil {
			return "", "", err
		}
	}
	return w.Meta.Version, ward.Hash("principal:"+w.Meta.Person, manifest, protected), nil
}
