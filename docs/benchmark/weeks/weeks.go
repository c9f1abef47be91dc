package weeks

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Place is some lines of a file.
type Place struct {
	File    string
	Line    int
	EndLine int `json:"end_line"`
}

// Overlaps reports whether it shares a line with any of the others.
func (p Place) Overlaps(others ...Place) bool {
	return slices.ContainsFunc(others, func(o Place) bool {
		return p.File == o.File && p.Line <= max(o.Line, o.EndLine) && o.Line <= max(p.Line, p.EndLine)
	})
}

// Keeper is a fact that is worth keeping and not yet kept, with every place that states it.
type Keeper struct {
	Grade  string
	Places []Place
}

// Must reports whether the owner would mind its loss.
func (k Keeper) Must() bool { return k.Grade == "must" }

// Week is the labels of some days of one workspace.
type Week struct {
	// Name is that of the workspace's folder, which is at Workspace.
	Name, Workspace string
	Days, Files     []string
	Keepers         []Keeper
	// Known would be keepers, were they not said already.
	Known    []Place
	Outdated []struct{ Note Place }
}

// Read returns the weeks in data/weeks/part. Those of "tune-earlier" are of the workspaces in data/tune.
func Read(data, part string) ([]Week, error) {
	files, err := filepath.Glob(filepath.Join(data, "weeks", part, "*.json"))
	if err != nil {
		return nil, err
	}
	folder, _, _ := strings.Cut(part, "-")
	all := make([]Week, len(files))
	for i, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal(content, &all[i]); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		all[i].Name = strings.TrimSuffix(filepath.Base(file), ".json")
		all[i].Workspace = filepath.Join(data, folder, all[i].Name)
	}
	return all, nil
}

// Card is what is marked of a digest's card. Note is the one that it replaces or retires.
type Card struct {
	Text    string
	Note    Place
	Sources []Place
}

// Marks count cards and what they hold.
type Marks struct{ Cards, Right, Musts, Covered int }

// Add adds another week's marks.
func (m *Marks) Add(other Marks) {
	m.Cards += other.Cards
	m.Right += other.Right
	m.Musts += other.Musts
	m.Covered += other.Covered
}

// Mark counts a card as right if it is the first for some keeper, or for some outdated note.
func (w Week) Mark(cards []Card) Marks {
	marks := Marks{Cards: len(cards)}
	held := make([]bool, len(w.Keepers))
	mended := make([]bool, len(w.Outdated))
	for _, card := range cards {
		right := false
		for i, k := range w.Keepers {
			if !held[i] && slices.ContainsFunc(card.Sources, func(p Place) bool { return p.Overlaps(k.Places...) }) {
				held[i] = true
				right = true
			}
		}
		for i, o := range w.Outdated {
			if !mended[i] && card.Note.Overlaps(o.Note) {
				mended[i] = true
				right = true
			}
		}
		if right {
			marks.Right++
		}
	}
	for i, k := range w.Keepers {
		if k.Must() {
			marks.Musts++
			if held[i] {
				marks.Covered++
			}
		}
	}
	return marks
}
