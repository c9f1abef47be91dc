package terms

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"

	"familiar/memory/language"
	"familiar/model/wordlist"
)

// tongue is what we know of a language that puts spaces between its words.
type tongue struct {
	script   *unicode.RangeTable
	snowball func(*snowballstem.Env) bool
	// always means that any query is read in this language, whichever other it shows.
	always bool
	// telling and common are its stop words. A telling one shows the language by itself.
	telling, common string
	// signs says of each stop word how much it shows the language.
	signs map[string]int
	// accented are the endings that its stemmer knows only with their accents, which a term has lost.
	// unaccented are the same, folded.
	accented, unaccented []string
	// respelled are the last letters of a stem that its word may lack.
	respelled string
	// irregular has the forms of one word between each two commas.
	irregular string
	// derive returns the regular forms of a word that its stemmer would not connect with it.
	derive func(term string) []string
}

// enoughSigns is how many signs of a language show that a query is in it.
const enoughSigns = 2

var tongues = sync.OnceValue(func() []*tongue {
	all := []*tongue{
		{
			script: unicode.Latin, snowball: english.Stem, always: true, common: englishCommon,
			respelled: "eil", irregular: englishIrregular,
		},
		{
			script: unicode.Latin, snowball: german.Stem, telling: germanTelling, common: germanCommon,
			irregular: germanIrregular, derive: germanRelatives,
		},
		{
			script: unicode.Latin, snowball: spanish.Stem, telling: spanishTelling, common: spanishCommon,
			accented: []string{"ción"}, irregular: spanishIrregular,
		},
		{
			script: unicode.Latin, snowball: portuguese.Stem, telling: portugueseTelling, common: portugueseCommon,
			accented:  []string{"ção", "ções", "ência", "ências", "ável", "ível"},
			irregular: portugueseIrregular, derive: portugueseRelatives,
		},
		{
			script: unicode.Latin, snowball: french.Stem, telling: frenchTelling, common: frenchCommon,
			accented: []string{"ée", "ées", "ière", "ières"}, respelled: "il", irregular: frenchIrregular,
		},
		{
			script: unicode.Cyrillic, snowball: russian.Stem, always: true, common: russianCommon,
			accented: []string{"ай", "ей", "ой", "уй", "ый", "яй"}, irregular: russianIrregular,
			derive: russianRelatives,
		},
	}
	for _, t := range all {
		t.signs = map[string]int{}
		for word := range strings.FieldsSeq(language.Fold(t.common)) {
			t.signs[word] = 1
			if t.always && len(word) > 2 {
				t.signs[word] = enoughSigns
			}
		}
		for word := range strings.FieldsSeq(language.Fold(t.telling)) {
			t.signs[word] = enoughSigns
		}
		t.irregular = language.Fold(t.irregular)
		for _, ending := range t.accented {
			t.unaccented = append(t.unaccented, language.Fold(ending))
		}
	}
	return all
})

func (t *tongue) writes(letter rune) bool { return unicode.Is(t.script, letter) }

// IsStop reports whether a term is a stop word in any language.
func IsStop(term string) bool {
	return slices.ContainsFunc(tongues(), func(t *tongue) bool { return t.isStopWord(term) })
}

func (t *tongue) isStopWord(term string) bool { return t.signs[term] > 0 }

func (t *tongue) stem(term string) string {
	for i, ending := range t.unaccented {
		if rest, ok := strings.CutSuffix(term, ending); ok {
			term = rest + t.accented[i]
			break
		}
	}
	env := snowballstem.NewEnv(term)
	t.snowball(env)
	return language.Fold(env.Current())
}

// relatives returns the forms of a word that have another stem.
func (t *tongue) relatives(term string) []string {
	var found []string
	stem := t.stem(term)
	for group := range strings.SplitSeq(t.irregular, ",") {
		// The first form is the regular one, so "buying" is in the group of "buy".
		group = strings.TrimSpace(group)
		base, _, _ := strings.Cut(group, " ")
		if wordlist.Among(term, group) || base[0] == term[0] && t.stem(base) == stem {
			found = slices.AppendSeq(found, strings.FieldsSeq(group))
		}
	}
	if t.derive != nil {
		found = append(found, t.derive(term)...)
	}
	return found
}

// germanRelatives connects "löschen" with "gelöscht", and "Mueller" with "Müller".
func germanRelatives(term string) []string {
	found := []string{strings.NewReplacer("ae", "a", "oe", "o", "ue", "u").Replace(term)}
	for _, ending := range []string{"eten", "ete", "ten", "te", "et", "en", "t"} {
		root, ok := strings.CutSuffix(strings.TrimPrefix(term, "ge"), ending)
		if ok && len(root) >= shortestPart {
			found = append(found, root+"en", root+"t", "ge"+root+"t", "ge"+root+"et", "ge"+root+"en")
		}
	}
	return found
}

// portugueseRelatives connects "versão" with "versões", and "papel" with "papéis".
func portugueseRelatives(term string) []string {
	var found []string
	for _, number := range [][2]string{{"ao", "oes"}, {"al", "ais"}, {"el", "eis"}, {"em", "ens"}} {
		for i, ending := range number {
			if root, ok := strings.CutSuffix(term, ending); ok {
				found = append(found, root+number[1-i])
			}
		}
	}
	return found
}

// russianRelatives connects "ошибка" with "ошибок", whose last vowel comes and goes.
func russianRelatives(term string) []string {
	const vowels, finals = "аеиоуыэюя", "клмнц"
	letters := []rune(strings.TrimRight(term, vowels))
	last := len(letters) - 1
	if last < 3 || !strings.ContainsRune(finals, letters[last]) {
		return nil
	}
	root := string(letters[:last-1])
	final := string(letters[last])
	switch before := letters[last-1]; {
	case before == 'ь':
		return []string{root + "е" + final}
	case !strings.ContainsRune(vowels, before):
		return []string{root + string(before) + "о" + final, root + string(before) + "е" + final}
	case (before == 'о' || before == 'е') && strings.HasSuffix(term, final):
		return []string{root + final + "а", root + "ь" + final + "а"}
	}
	return nil
}

// reading is a language in which a query is read, and how well a form of a word in it matches.
type reading struct {
	tongue *tongue
	match  float64
}

// readingsOf tells a query's language by its stop words. A few keywords show none, and are read in all.
func readingsOf(words []typed) []reading {
	signs := make([]int, len(tongues()))
	for i, t := range tongues() {
		for _, w := range words {
			signs[i] += t.signs[w.term]
		}
	}
	most := slices.Max(signs)
	var readings []reading
	for i, t := range tongues() {
		if t.always || signs[i] >= max(most-1, enoughSigns) {
			readings = append(readings, reading{t, Inflected})
		} else if most < enoughSigns {
			readings = append(readings, reading{t, Foreign})
		}
	}
	return readings
}
