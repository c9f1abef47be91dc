package habits

import (
	"hash/fnv"
	"math/rand/v2"
)

// ManifestEntry is one habit in the kit's reply to an allowed call.
type ManifestEntry struct {
	Habit  string `json:"habit"`
	Prompt string `json:"prompt"`
}

// Manifest returns the kit's `manifest`, the habits that have a prompt, and its
// `self_verify_defects`, the habits that lack a standard, evidence or logic.
func (c *Config) Manifest() (manifest []ManifestEntry, defects []string) {
	for _, habit := range c.Habits {
		if habit.Prompt != "" {
			manifest = append(manifest, ManifestEntry{habit.Name, habit.Prompt})
		}
		if habit.Assert == "" || len(habit.Evidence) == 0 || habit.Logic == "" {
			defects = append(defects, habit.Name)
		}
	}
	return manifest, defects
}

// PickPrompts returns the next two or three prompts for the kit's pick_prompt.
// Each session goes through all of them in an order of its own.
func (c *Config) PickPrompts(s *Session, sessionID string) []string {
	manifest, _ := c.Manifest()
	seed := fnv.New64a()
	_, _ = seed.Write([]byte(sessionID))
	order := rand.New(rand.NewPCG(seed.Sum64(), 0)).Perm(len(manifest))
	count := 2
	if s.Picks%5 == 2 { // every other time, since two and three make five
		count = 3
	}
	prompts := []string{}
	for i := range min(count, len(manifest)) {
		prompts = append(prompts, manifest[order[(s.Picks+i)%len(order)]].Prompt)
	}
	s.Picks += count
	return prompts
}
