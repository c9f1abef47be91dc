package language

import (
	"math"
	"slices"
	"strings"

	"familiar/memory"
	"familiar/model/mdscan"
)

const (
	// NearDuplicate is the likeness from which two texts say the same thing.
	NearDuplicate = 0.6
	// leastContained is the fewest grams that make one text inside another mean something.
	leastContained = 16
	// maxGramBytes is how much of a text is compared.
	maxGramBytes = 4096
)

// Words returns the folded letters and digits of text, with one space for whatever parted them.
func Words(text string) string {
	return strings.Join(strings.FieldsFunc(Fold(text), func(r rune) bool { return !mdscan.IsWordRune(r) }), " ")
}

// Grams is the sorted set of a text's hashed character n-grams. They need no
// word boundaries, so they work alike in every script.
type Grams []uint32

// GramsOf returns the grams of a text, or of the start of a long one.
func GramsOf(text string) Grams { return FoldedGrams(Fold(text[:min(len(text), maxGramBytes)])) }

// FoldedGrams takes three letters at a time, or two where a character is a word or a syllable.
func FoldedGrams(folded string) Grams {
	const firstDense = 0x2E80
	set := make(Grams, 0, len(folded)+1)
	first := rune(0)
	second := ' '
	for _, r := range folded[:min(len(folded), maxGramBytes)] + " " {
		if !mdscan.IsWordRune(r) {
			r = ' '
		}
		switch {
		case r == ' ' && (second == ' ' || second >= firstDense):
			continue
		case r >= firstDense:
			first = 1
		}
		if first != 0 {
			set = append(set, uint32(Mix(uint64(first)<<42|uint64(second)<<21|uint64(r))))
		}
		first = second
		second = r
	}
	slices.Sort(set)
	return slices.Compact(set)
}

// Mix scatters the bits of x, as a hash does.
func Mix(x uint64) uint64 {
	x = (x ^ x>>31) * 0x9E3779B97F4A7C15
	x = (x ^ x>>29) * 0xBF58476D1CE4E5B9
	return x ^ x>>32
}

func (g Grams) shared(other Grams) int {
	count := 0
	for i, j := 0, 0; i < len(g) && j < len(other); {
		a := g[i]
		b := other[j]
		if a == b {
			count++
		}
		if a <= b {
			i++
		}
		if b <= a {
			j++
		}
	}
	return count
}

// Dice is the share of their grams that two texts have in common, from 0 to 1.
func (g Grams) Dice(other Grams) float64 {
	return 2 * float64(g.shared(other)) / float64(max(len(g)+len(other), 1))
}

// Likeness is Dice, but also high when one text is inside the other, as a note is inside a draft with a heading.
func (g Grams) Likeness(other Grams) float64 {
	const containedWeight = 0.8
	shared := float64(g.shared(other))
	smaller := min(len(g), len(other))
	score := 2 * shared / float64(max(len(g)+len(other), 1))
	if smaller >= leastContained && 4*smaller >= max(len(g), len(other)) {
		score = max(score, containedWeight*shared/float64(smaller))
	}
	return score
}

// Cluster returns, for each set, the index of the earlier set that leads its group, or its own.
// Sets meet only if they share a MinHash band, and a band remembers few, so the time is linear.
func Cluster(sets []Grams, threshold float64, bands int) []int {
	const remembered = 4
	keys := make([]uint64, len(sets)*bands)
	signs := make([]signature, len(sets))
	memory.ForEach(len(sets), func(i int) {
		for band := range bands {
			keys[i*bands+band] = sets[i].band(band)
		}
		for _, gram := range sets[i] {
			signs[i].add(bitOf(gram))
		}
	})
	// A bucket holds indexes plus one, the latest first.
	buckets := make(map[uint64][remembered]int32, len(sets))
	leaders := make([]int, len(sets))
	compared := make([]int, len(sets))
	for i, set := range sets {
		leaders[i] = i
		if len(set) == 0 {
			continue
		}
		best := threshold
		own := keys[i*bands:][:bands]
		for _, key := range own {
			for _, member := range buckets[key] {
				other := int(member) - 1
				if other < 0 || compared[other] == i {
					continue
				}
				mayDiffer := (1 - best) * float64(len(set)+len(sets[other]))
				if float64(signs[i].distance(&signs[other])) > mayDiffer {
					continue
				}
				compared[other] = i
				if score := set.Dice(sets[other]); score >= best {
					best = score
					leaders[i] = leaders[other]
				}
			}
		}
		for _, key := range own {
			if bucket := buckets[key]; leaders[i] == i || bucket[0] == 0 {
				copy(bucket[1:], bucket[:])
				bucket[0] = int32(i + 1)
				buckets[key] = bucket
			}
		}
	}
	return leaders
}

// band hashes the least gram under each of three orderings. Like sets tend to agree on it.
func (g Grams) band(number int) uint64 {
	seed := Mix(uint64(number) + 1)
	x := uint32(seed) | 1
	y := uint32(seed>>32) | 1
	z := uint32(Mix(seed)) | 1
	var a, b, c uint32 = math.MaxUint32, math.MaxUint32, math.MaxUint32
	for _, gram := range g {
		a = min(a, gram*x)
		b = min(b, gram*y)
		c = min(c, gram*z)
	}
	return Mix(Mix(seed^uint64(a)<<32^uint64(b)) ^ uint64(c))
}
