package ward

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/mdscan"
)

// Grade is the strictest tier found so far, and the first reason for it.
// The zero value is below every tier.
type Grade struct {
	Tier model.Tier
	Why  string
}

// Raise moves the grade to a tier, if that is stricter.
func (g *Grade) Raise(to model.Tier, why string) {
	if model.Stricter(g.Tier, to) != g.Tier {
		g.Tier = to
		g.Why = why
	}
}

// Classify returns the tier of a change to an editable file, and the reason in words.
func (w *Ward) Classify(change model.Change) (model.Tier, string) {
	if w == nil {
		return model.TierHumanReview, "there is no ward"
	}
	if path.IsAbs(change.Path) {
		return model.TierHumanReview, change.Path + " is loaded from outside the workspace"
	}
	rel := path.Clean(Fold(change.Path))
	var whole []string
	var sections []region
	for _, r := range w.regions {
		switch {
		case !r.files.covers(rel):
		case r.section == "":
			whole = append(whole, r.block)
		default:
			sections = append(sections, r)
		}
	}
	var grade Grade
	blocks, outside := changedSections(sections, change)
	if outside {
		blocks = append(blocks, whole...)
	}
	for _, block := range blocks {
		if of, ok := w.tiers[block]; ok {
			grade.Raise(of, fmt.Sprintf("%s changes %s", change.Path, block))
		} else {
			grade.Raise(model.TierHumanReview,
				fmt.Sprintf("%s changes %s, which is in no tier", change.Path, block))
		}
	}
	if outside && len(whole) == 0 {
		grade.Raise(model.TierHumanReview, change.Path+" changes outside every region")
	}
	if !newPatterns(w.editable...).cover(rel) {
		grade.Raise(model.TierHumanReview,
			change.Path+" is an instruction file that the ward does not list")
	}
	return grade.Tier, grade.Why
}

// changedSections compares the text of each section, not the lines of a diff, so
// that moving, renaming or fencing off a heading counts as a change to what it held.
func changedSections(sections []region, change model.Change) (blocks []string, outside bool) {
	if len(sections) == 0 {
		return nil, true
	}
	before := partition(sections, change.Before)
	after := partition(sections, change.After)
	changed := map[string]bool{}
	for i, r := range sections {
		if !slices.Equal(before[i], after[i]) {
			changed[r.block] = true
		}
	}
	rest := len(sections)
	outside = len(changed) == 0 || !slices.Equal(before[rest], after[rest])
	return slices.Sorted(maps.Keys(changed)), outside
}

// partition returns the lines of each section, and last those of the rest of the file.
func partition(sections []region, content []byte) [][]string {
	parts := make([][]string, len(sections)+1)
	// open holds the level of the heading that each section is under now.
	open := make([]int, len(sections))
	// exact is false where that heading only contains the section's name.
	exact := make([]bool, len(sections))
	for line := range mdscan.Scan(model.Text(content)) {
		if line.Text == "" {
			continue
		}
		claimed := false
		key := ""
		if line.Level > 0 {
			key = headingKey(line.Title)
		}
		for i, r := range sections {
			if line.Level > 0 && line.Level <= open[i] {
				open[i] = 0
			}
			// A section's own heading stays in the rest too: making a lenient section is not lenient.
			claimed = claimed || (open[i] > 0 && exact[i])
			// "Extra grants" counts as Grants, but can only make the tier stricter.
			if line.Level > 0 && open[i] == 0 && strings.Contains(key, r.section) {
				open[i] = line.Level
				exact[i] = key == r.section
			}
			if open[i] > 0 {
				parts[i] = append(parts[i], line.Text)
			}
		}
		if !claimed {
			parts[len(sections)] = append(parts[len(sections)], line.Text)
		}
	}
	return parts
}
