package upkeep

import (
	"slices"
	"strings"

	"familiar/memory/notes"
	"familiar/memory/suggest"
)

const (
	// sameWords is the share of their weight that two notes in other words have in common.
	sameWords = 0.63
	// leastWords is how many words a note needs to be told by them.
	leastWords = 5
	// ownSubject is how many words a note needs to say what it is about without its heading.
	ownSubject = 4
)

// Duplicates returns the groups of notes that say the same, also in other words, in the file's order.
// A line too short to have a subject of its own, such as "Status: active", takes its section's.
func Duplicates(d notes.Document) [][]notes.Note {
	var weights rarity
	words := make([][]string, len(d.Notes))
	places := make(map[string]int, len(d.Notes))
	for i, note := range d.Notes {
		words[i] = wordsOf(clausesOf(note.Text))
		weights.count(words[i])
		places[note.ID] = i
	}
	leaders := paraphrases(words, &weights)
	for _, alike := range suggest.Duplicates(d) {
		firstIn := map[string]int{}
		for _, note := range alike {
			at := places[note.ID]
			scope := ""
			if len(words[at]) < ownSubject {
				scope = note.Section + "\n" + strings.Join(words[at], " ")
			}
			if first, ok := firstIn[scope]; ok {
				leaders[at] = first
			} else {
				firstIn[scope] = at
			}
		}
	}
	groups := make([][]notes.Note, len(d.Notes))
	for i, note := range d.Notes {
		leaders[i] = leaders[leaders[i]]
		groups[leaders[i]] = append(groups[leaders[i]], note)
	}
	return slices.DeleteFunc(groups, func(group []notes.Note) bool { return len(group) < 2 })
}

// paraphrases returns, for each set of words, the earlier one that is most like it, or its own index.
func paraphrases(sets [][]string, weights *rarity) []int {
	// A word that many notes have is passed over, which keeps the time linear.
	const mostUses = 30
	leaders := make([]int, len(sets))
	totals := make([]float64, len(sets))
	having := map[string][]int{}
	for i, words := range sets {
		leaders[i] = i
		if len(words) < leastWords {
			continue
		}
		totals[i] = weights.sum(words)
		shared := map[int]float64{}
		for _, word := range words {
			if weights.uses[word] <= mostUses {
				weight := weights.of(word)
				for _, earlier := range having[word] {
					shared[earlier] += weight
				}
				having[word] = append(having[word], i)
			}
		}
		best := sameWords
		for earlier, weight := range shared {
			if share := 2 * weight / (totals[i] + totals[earlier]); share > best || share == best && earlier < leaders[i] {
				best = share
				leaders[i] = earlier
			}
		}
	}
	return leaders
}

// duplicates flags the last note of each group, unless the person has confirmed it.
func (m Memory) duplicates() (found []Finding) {
	confirmed := m.confirmations()
	for _, group := range Duplicates(m.Doc) {
		last := len(group) - 1
		if confirmed[group[last].ID] == "" {
			found = append(found, Finding{
				Kind: KindDuplicate, Note: group[last], Sources: asEntries(group[:last]),
				Score: doubtfulScore, Reason: "another note says much the same",
			})
		}
	}
	return found
}
