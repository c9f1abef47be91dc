package suggest

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"familiar/docs/benchmark/weeks"
	"familiar/memory"
	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/model"
)

// TestLearn writes weights.json anew from the labelled weeks in the folder that FAMILIAR_WEEKS
// names. It also marks each workspace's cards under weights learned from the other workspaces.
func TestLearn(t *testing.T) {
	data := os.Getenv("FAMILIAR_WEEKS")
	if data == "" {
		t.Skip("FAMILIAR_WEEKS is not set")
	}
	var lessons []lesson
	for _, part := range []string{"tune", "tune-earlier"} {
		labelled, err := weeks.Read(data, part)
		if err != nil || len(labelled) == 0 {
			t.Fatalf("no weeks in %s/weeks/%s: %v", data, part, err)
		}
		for _, week := range labelled {
			lessons = append(lessons, lesson{week, study(inputOf(week))})
		}
	}
	without := map[string]weights{}
	leasts := []float64{0, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5}
	marks := make([]weeks.Marks, len(leasts))
	var known, keepers, knownLeftOut, keepersLeftOut float64
	for _, l := range lessons {
		if _, done := without[l.Name]; !done {
			without[l.Name] = learn(slices.DeleteFunc(slices.Clone(lessons), func(o lesson) bool { return o.Name == l.Name }))
		}
		groups := ranked(l.candidates, without[l.Name])
		for i, least := range leasts {
			marks[i].Add(l.Mark(cardsToMark(cards(groups, least))))
		}
		for _, c := range l.candidates {
			leftOut := flag("", c.like.restates).value
			if keeper, isKnown := l.label(c); keeper > 0 {
				keepers++
				keepersLeftOut += leftOut
			} else if isKnown {
				known++
				knownLeftOut += leftOut
			}
		}
	}
	t.Logf("left out as restating a note: %.2f of known entries, %.2f of keepers", knownLeftOut/known, keepersLeftOut/keepers)
	for i, m := range marks {
		t.Logf("from %.2f: %d cards, %.2f right, %.2f of must-keeps", leasts[i], m.Cards,
			float64(m.Right)/float64(m.Cards), float64(m.Covered)/float64(m.Musts))
	}
	content, err := json.MarshalIndent(learn(lessons), "", "  ")
	if err == nil {
		err = os.WriteFile("weights.json", append(content, '\n'), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}

type lesson struct {
	weeks.Week
	candidates []*candidate
}

func inputOf(week weeks.Week) Input {
	const earlierDays = 14
	in := Input{Known: Known(notes.LayoutOf(week.Workspace, model.MemoryFile))}
	for _, file := range week.Files {
		log, _ := logs.Read(week.Workspace, file)
		in.Entries = append(in.Entries, log.Entries...)
	}
	days, _ := logs.List(week.Workspace)
	days = slices.DeleteFunc(days, func(day logs.Day) bool { return day.Label >= slices.Min(week.Days) })
	for _, day := range days[:min(len(days), earlierDays)] {
		read, _ := logs.ReadDay(week.Workspace, day)
		for _, log := range read {
			in.Earlier = append(in.Earlier, log.Entries...)
		}
	}
	return in
}

func placeOf(e memory.Entry) weeks.Place {
	return weeks.Place{File: e.File, Line: e.Line, EndLine: e.EndLine}
}

func cardsToMark(suggestions []Suggestion) []weeks.Card {
	marked := make([]weeks.Card, len(suggestions))
	for i, s := range suggestions {
		for _, e := range slices.Concat(s.Passage, s.Repeats) {
			marked[i].Sources = append(marked[i].Sources, placeOf(e))
		}
	}
	return marked
}

// label returns how much an entry counts as a keeper, where a must-keep counts double, and whether it is known.
func (l lesson) label(c *candidate) (keeper float64, known bool) {
	at := placeOf(*c.entry)
	for _, k := range l.Keepers {
		if at.Overlaps(k.Places...) {
			keeper = max(keeper, 1+flag("", k.Must()).value)
		}
	}
	return keeper, at.Overlaps(l.Known...)
}

type example struct {
	signals        []signal
	wanted, weight float64
}

func learn(lessons []lesson) weights {
	var lasting, fresh []example
	for _, l := range lessons {
		// A week of many entries must not drown the others.
		share := min(1, math.Sqrt(200/float64(len(l.candidates))))
		for _, c := range l.candidates {
			keeper, known := l.label(c)
			e := example{c.signals(), flag("", keeper > 0 || known).value, share * max(keeper, 1)}
			lasting = append(lasting, e)
			if e.wanted > 0 && !c.like.restates {
				fresh = append(fresh, example{e.signals, min(keeper, 1), e.weight})
			}
		}
	}
	// The labelled weeks are mostly of work, and have too few of these to learn them from nothing.
	rare := map[string]float64{"personal fact": 1, "preference": 0.5, "correction": 0.5}
	return weights{Lasting: fit(lasting, 10, rare), New: fit(fresh, 8, nil)}
}

// fit is logistic regression by Newton steps on one weight at a time.
// The penalty draws each weight to what is expected of it, or to zero.
func fit(examples []example, penalty float64, expected map[string]float64) map[string]float64 {
	const rounds = 25
	names := examples[0].signals
	fitted := make([]float64, len(names))
	sums := make([]float64, len(examples))
	column := make([][]float64, len(names))
	means := make([]float64, len(names))
	for j := range names {
		for _, e := range examples {
			column[j] = append(column[j], e.signals[j].value)
			if j > 0 { // centred signals converge sooner
				means[j] += e.signals[j].value / float64(len(examples))
			}
		}
	}
	for range rounds {
		for j := range names {
			slope := penalty * (fitted[j] - expected[names[j].name])
			curve := penalty
			for i, e := range examples {
				p := logistic(sums[i])
				x := column[j][i] - means[j]
				slope += e.weight * (p - e.wanted) * x
				curve += e.weight * p * (1 - p) * x * x
			}
			step := max(-0.5, min(slope/curve, 0.5))
			fitted[j] -= step
			for i := range sums {
				sums[i] -= step * (column[j][i] - means[j])
			}
		}
	}
	byName := map[string]float64{}
	for j, s := range slices.Backward(names) {
		fitted[0] -= fitted[j] * means[j]
		byName[s.name] = math.Round(fitted[j]*100) / 100
	}
	return byName
}
