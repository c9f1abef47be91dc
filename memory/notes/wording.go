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
	// numbers counts the grams from one. holders lists, by that number, the texts that have each.
	numbers map[uint32]int32
	holders [][]int32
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
		return &sectionGrams{holders: [][]int32{nil}, rarity: []float64{0}}
	}
	s := &d.wording.sections
	d.wording.sectionsOnce.Do(func() {
		var sets []language.Grams
		for _, name := range d.Targets() {
			sets = append(sets, language.GramsOf(Topic(name)))
			s.texts = append(s.texts, weighedText{section: name, times: titleWeight})
		}
		for _, n := range d.Notes {
			s.texts = append(s.texts, weighedText{section: n.Section, times: 1})
		}
		s.weigh(append(sets, d.Grams()...))
	})
	return s
}

// weigh takes the grams of each text.
func (s *sectionGrams) weigh(sets []language.Grams) {
	s.numbers = map[uint32]int32{}
	s.holders = [][]int32{nil}
	for text, set := range sets {
		for _, gram := range set {
			number := s.numbers[gram]
			if number == 0 {
				number = int32(len(s.holders))
				s.numbers[gram] = number
				s.holders = append(s.holders, nil)
			}
			s.holders[number] = append(s.holders[number], int32(text))
		}
	}
	s.rarity = make([]float64, len(sets)+1)
	for count := range s.rarity {
		s.rarity[count] = math.Pow(math.Log1p(float64(len(s.rarity))/float64(count+1)), 2)
	}
	for _, holders := range s.holders {
		for _, text := range holders {
			s.texts[text].size += s.rarity[len(holders)]
		}
	}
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
	own := 0.0
	for _, gram := range wanted {
		holders := s.holders[s.numbers[gram]]
		weight := s.rarity[len(holders)]
		own += weight
		clear(counts)
		for _, i := range holders {
			shared[i] += weight
			counts[owners[i]] += s.texts[i].times
		}
		for section, count := range counts {
			section.shared += math.Sqrt(count) * weight
		}
	}
	for i, text := range s.texts {
		owners[i].closest = max(owners[i].closest, shared[i]/max(math.Sqrt(text.size*own), 1))
	}
	fits := make(map[string]float64, len(sections))
	for name, section := range sections {
		fits[name] = section.closest + section.shared/max(math.Sqrt(section.size*own), 1)
	}
	return fits
}
