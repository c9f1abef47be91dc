package notes

import (
	"math"
	"sync"

	"familiar/memory"
	"familiar/memory/language"
)

// wording is what a document is compared by. Each part is worked out once, when it is first needed.
type wording struct {
	gramsOnce sync.Once
	grams     []language.Grams

	sectionsOnce sync.Once
	sections     sectionGrams
}

// Grams returns those of each note, in order.
func (d Document) Grams() []language.Grams {
	if d.wording == nil {
		return nil
	}
	d.wording.gramsOnce.Do(func() {
		d.wording.grams = make([]language.Grams, len(d.Notes))
		memory.ForEach(len(d.Notes), func(i int) { d.wording.grams[i] = language.GramsOf(d.Notes[i].Text) })
	})
	return d.wording.grams
}

// sectionGrams is the titles and notes of the sections, with a weight for each gram.
// Those that are rare in the file weigh most.
type sectionGrams struct {
	texts []weighedText
	// holders lists, for each gram, the texts that have it.
	holders map[uint32][]int32
	// rarity is the weight of a gram, by how many texts have it.
	rarity []float64
}

// weighedText is a note or a title. It counts so many times for its section.
type weighedText struct {
	section     string
	times, size float64
}

func (d Document) sectionGrams() *sectionGrams {
	const titleWeight = 2
	if d.wording == nil {
		return &sectionGrams{rarity: []float64{0}}
	}
	s := &d.wording.sections
	d.wording.sectionsOnce.Do(func() {
		s.holders = map[uint32][]int32{}
		var sets []language.Grams
		add := func(section string, set language.Grams, times float64) {
			for _, gram := range set {
				s.holders[gram] = append(s.holders[gram], int32(len(sets)))
			}
			sets = append(sets, set)
			s.texts = append(s.texts, weighedText{section: section, times: times})
		}
		for _, name := range d.Targets() {
			add(name, language.GramsOf(Topic(name)), titleWeight)
		}
		for i, set := range d.Grams() {
			add(d.Notes[i].Section, set, 1)
		}
		s.rarity = make([]float64, len(sets)+1)
		for count := range s.rarity {
			s.rarity[count] = math.Pow(math.Log1p(float64(len(s.rarity))/float64(count+1)), 2)
		}
		for i, set := range sets {
			s.texts[i].size = s.sizeOf(set)
		}
	})
	return s
}

func (s *sectionGrams) sizeOf(set language.Grams) (size float64) {
	for _, gram := range set {
		size += s.rarity[len(s.holders[gram])]
	}
	return size
}

// fits returns, for each section, the cosine between wanted and all of it, title included, plus
// that with its closest note.
func (s *sectionGrams) fits(wanted language.Grams) map[string]float64 {
	type sums struct{ size, shared, closest float64 }
	sections := map[string]*sums{}
	owners := make([]*sums, len(s.texts))
	for i, text := range s.texts {
		if sections[text.section] == nil {
			sections[text.section] = &sums{}
		}
		owners[i] = sections[text.section]
		owners[i].size += text.times * text.size
	}
	shared := make([]float64, len(s.texts))
	counts := map[*sums]float64{}
	for _, gram := range wanted {
		weight := s.rarity[len(s.holders[gram])]
		clear(counts)
		for _, i := range s.holders[gram] {
			shared[i] += weight
			counts[owners[i]] += s.texts[i].times
		}
		for section, count := range counts {
			section.shared += math.Sqrt(count) * weight
		}
	}
	own := s.sizeOf(wanted)
	for i, text := range s.texts {
		owners[i].closest = max(owners[i].closest, shared[i]/max(math.Sqrt(text.size*own), 1))
	}
	fits := make(map[string]float64, len(sections))
	for name, section := range sections {
		fits[name] = section.closest + section.shared/max(math.Sqrt(section.size*own), 1)
	}
	return fits
}
