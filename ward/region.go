package ward

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"familiar/model"
)

// region is the files, or one Markdown section of them, that a block stands for.
type region struct {
	block   string
	files   pattern
	section string
}

// builtinRegions binds the block names of the contract's own examples.
func builtinRegions(block string) []string {
	switch block {
	case "system_prompt.execution":
		return instructionFiles()
	case "system_prompt.recovery":
		return []string{"AGENTS.md#Recovery", "TOOLS.md#Recovery"}
	case "tool_defaults":
		return []string{"TOOLS.md"}
	case "tool_grants":
		return []string{"TOOLS.md#Grants", "TOOLS.md#Permissions"}
	case "output_formats":
		return []string{"TOOLS.md#Output formats", "output-format.json"}
	case "heartbeat_schedule":
		return []string{"HEARTBEAT.md"}
	case "skill_config":
		return []string{"skills/"}
	case "skill_activations":
		return []string{"TOOLS.md#Skills", "skills/*/SKILL.md#Activation"}
	case "subagent_templates":
		return []string{"roles/"}
	case "memory_conventions":
		return []string{"AGENTS.md#Memory", "TOOLS.md#Memory conventions"}
	case "session_introduction":
		return []string{"BOOT.md", "AGENTS.md#Every session", "AGENTS.md#Session startup"}
	}
	return nil
}

// splitSection cuts "TOOLS.md#Grants". A # that starts a name, as in "notes/#archive/", is part of the path.
func splitSection(place string) (file, section string) {
	for i := 1; i < len(place); i++ {
		if place[i] == '#' && place[i-1] != '/' {
			return place[:i], place[i+1:]
		}
	}
	return place, ""
}

func newRegion(block, place string) region {
	file, section := splitSection(place)
	return region{block, newPattern(file), headingKey(section)}
}

// headingKey is a heading's words, each between spaces, so that "🔑 **Grants**:" is "Grants".
func headingKey(heading string) string {
	heading = strings.NewReplacer("*", "", "`", "").Replace(Fold(norm.NFKC.String(heading)))
	words := strings.FieldsFunc(heading, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) })
	if len(words) == 0 {
		return heading
	}
	return " " + strings.Join(words, " ") + " "
}

// Classify returns the tier of a change to an editable file, and the reason in words.
func (w *Ward) Classify(change model.Change) (model.Tier, string) {
	if w == nil {
		return model.TierHumanReview, "there is no ward"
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
	tier := model.Tier("")
	why := ""
	raise := func(to model.Tier, reason string) {
		if model.Stricter(tier, to) != tier {
			tier = to
			why = reason
		}
	}
	blocks, outside := changedSections(sections, change)
	if outside {
		blocks = append(blocks, whole...)
	}
	for _, block := range blocks {
		if of, ok := w.tiers[block]; ok {
			raise(of, fmt.Sprintf("%s changes %s", change.Path, block))
		} else {
			raise(model.TierHumanReview, fmt.Sprintf("%s changes %s, which is in no tier", change.Path, block))
		}
	}
	if outside && len(whole) == 0 {
		raise(model.TierHumanReview, change.Path+" changes outside every region")
	}
	if !newPatterns(w.editable...).cover(rel) {
		raise(model.TierHumanReview, change.Path+" is an instruction file that the ward does not list")
	}
	return tier, why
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
	exact := make([]bool, len(sections))
	for line := range outline(model.Text(content)) {
		claimed := false
		key := ""
		if line.level > 0 {
			key = headingKey(line.heading)
		}
		for i, r := range sections {
			if line.level > 0 && line.level <= open[i] {
				open[i] = 0
			}
			// A section's own heading stays in the rest too: making a lenient section is not lenient.
			claimed = claimed || (open[i] > 0 && exact[i])
			// "Extra grants" counts as Grants, but can only make the tier stricter.
			if line.level > 0 && open[i] == 0 && strings.Contains(key, r.section) {
				open[i] = line.level
				exact[i] = key == r.section
			}
			if open[i] > 0 {
				parts[i] = append(parts[i], line.text)
			}
		}
		if !claimed {
			parts[len(sections)] = append(parts[len(sections)], line.text)
		}
	}
	return parts
}
