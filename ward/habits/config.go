package habits

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"familiar/model"
)

// Config is the habits, constitution and policy in force. It is never changed once loaded.
type Config struct {
	// Habits are in the order of their files' names.
	Habits []model.Habit
	// Rules are in the order of the layers: habits, constitution, policy.
	Rules []model.Rule
	// Allowed are the patterns that the person allowed from now on. They lift an ask, never a deny.
	Allowed []string
	// HoldEvery is zero when there are too few habits for holds.
	HoldEvery int
	// RequiredAcks is how many acknowledgments lift a hold, and Window how many of the latest
	// habits have to rest. Both are cut to what the number of habits can satisfy.
	RequiredAcks int
	Window       int
	// AuditChars is how much of a call the activity record keeps.
	AuditChars int
	// Hash changes whenever a file does; it is the kit's character_hash.
	Hash string
	// Problems are files that do not load, so this Config is incomplete.
	Problems []model.Problem
	// Notes are lines that have no effect.
	Notes []model.Problem
	// Slips are the Notes about a guard that is not written as it should be.
	Slips []model.Problem

	settings  settings
	character character
	// byKey finds a habit's place in Habits by its nameKey.
	byKey map[string]int
}

// IsFile reports whether Load reads the file at this workspace-relative path.
func IsFile(rel string) bool {
	return isHabitFile(rel) ||
		strings.EqualFold(rel, model.ConstitutionFile) || strings.EqualFold(rel, model.PolicyFile)
}

func isHabitFile(rel string) bool {
	dir, name := path.Split(strings.ToLower(rel))
	// Editors and macOS leave hidden twins beside the real files.
	return dir == model.HabitsDir+"/" && !strings.HasPrefix(name, ".") &&
		(path.Ext(name) == ".yaml" || path.Ext(name) == ".yml")
}

// Load reads files, keyed by workspace-relative path. Nil content is a missing
// file, and paths that are not IsFile are passed over.
func Load(files map[string][]byte) *Config {
	c := &Config{settings: defaultSettings(), byKey: map[string]int{}}
	// Each habit's rules are kept at its place, since a later habit of that name replaces it.
	var habitRules [][]model.Rule
	var constitutionRules, policyRules []model.Rule
	hash := sha256.New()
	for _, rel := range slices.Sorted(maps.Keys(files)) {
		if files[rel] == nil || !IsFile(rel) {
			continue
		}
		fmt.Fprintf(hash, "%s\x00%d\x00%s", rel, len(files[rel]), files[rel])
		f := parseFile(rel, files[rel])
		switch {
		case isHabitFile(rel):
			if habit, rules, ok := readHabit(f); ok {
				place := c.placeHabit(f, habit)
				if place == len(habitRules) {
					habitRules = append(habitRules, nil)
				}
				habitRules[place] = rules
			}
		case strings.EqualFold(rel, model.ConstitutionFile):
			constitutionRules = append(constitutionRules, c.readConstitution(f)...)
		default:
			policyRules = append(policyRules, c.readPolicy(f)...)
		}
		c.Problems = append(c.Problems, f.problems...)
		c.Notes = append(c.Notes, f.notes...)
		c.Slips = append(c.Slips, f.slips...)
	}
	c.Rules = slices.Concat(append(habitRules, constitutionRules, policyRules)...)
	c.Hash = fmt.Sprintf("%x", hash.Sum(nil)[:8])
	c.fitSettings()
	return c
}

// placeHabit adds a habit, or replaces an earlier one of that name, and returns its place.
func (c *Config) placeHabit(f *yamlFile, habit model.Habit) int {
	key := nameKey(habit.Name)
	place, taken := c.byKey[key]
	if !taken {
		c.byKey[key] = len(c.Habits)
		c.Habits = append(c.Habits, habit)
		return len(c.Habits) - 1
	}
	f.note(f.root, "name",
		fmt.Sprintf("this habit replaces the one of the same name in %s", c.Habits[place].File),
		"rename one of them to keep both")
	c.Habits[place] = habit
	return place
}

// Habit finds a habit by name, in any letter case and with any separators.
func (c *Config) Habit(name string) (model.Habit, bool) {
	place, ok := c.byKey[nameKey(name)]
	if !ok {
		return model.Habit{}, false
	}
	return c.Habits[place], true
}
