package suggest

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"familiar/model/wordlist"
)

// aspect is what a piece of grammar says of its sentence.
type aspect uint8

const (
	// aspectStanding is the present tense, a modal, a condition or "every": how things are.
	aspectStanding aspect = iota + 1
	// aspectEvent is the past tense or a finished action: what happened once.
	aspectEvent
)

// grammar holds closed classes of words, which say nothing of any subject.
// Marks are for scripts without spaces, and match anywhere. A language that is missing counts as neither.
type grammar struct{ words, endings, marks string }

func standingGrammar() grammar {
	return grammar{
		words: "is are am i'm isn't aren't has does doesn't don't can can't cannot must mustn't should " +
			"shouldn't won't need needs only every each per any anything anyone usually if unless " +
			"whenever otherwise ist sind kann können darf dürfen muss müssen soll sollen will braucht " +
			"nur jede jeden jeder jedes wenn sonst es son tiene tienen puede pueden debe deben hay " +
			"solo sólo cada si cualquier é são tem têm pode podem deve devem só qualquer è sono può " +
			"ogni mai est sont n'est peut peuvent doit doivent faut chaque seulement uniquement это " +
			"можно нельзя нужно нужен нужна надо должен должна должны только каждый каждую каждое " +
			"любой любые обычно если иначе",
		endings: "ет ёт ит ют ят ут тся аем яем уем ать ять ить 한다 는다 된다 이다 하면 으면 해야 마다",
		marks: "必须 只 每 都 不能 不要 不可 需要 应该 如果 否则 才 一律 总是 通常 是 得先 要先 " +
			"ない ず、 必ず だけ のみ しか 毎 場合 ときは 時は なら れば ので ため べき こと いる する できる です である",
	}
}

func eventGrammar() grammar {
	return grammar{
		words: "was were wasn't weren't had hadn't did didn't done been ago again still just began bought " +
			"brought built came caught chose drove fell found gave got held kept left lost made met " +
			"paid ran rang said sat saw sent sold spent spoke stood thought told took went woke wrote " +
			"written war waren wurde wurden hatte hatten habe kam ging wieder noch fue fueron hubo " +
			"hizo dijo estaba estuvo foi foram fez disse estava été était avait j'ai был была было " +
			"были опять снова уже пока",
		endings: "ed ó aron ieron ado ada ados adas ou aram ato ée és ées " +
			"ал ял ил ел ёл ала яла ила ела али яли или ели ило ало лся лась лось лись ан ана аны ано " +
			"ена ены ено лен чен щен ён 했다 었다 았다 했음 었음 았음 했고 됐다 완료",
		marks: "了 已 刚 完成 昨 ました でした った いた した れた えた めた けた んだ 済",
	}
}

// grammarTable is the grammar ready for look-up.
type grammarTable struct {
	words, endings map[string]aspect
	marks          [aspectEvent + 1][]string
}

var grammars = sync.OnceValue(func() *grammarTable {
	table := &grammarTable{words: map[string]aspect{}, endings: map[string]aspect{}}
	for a, g := range map[aspect]grammar{aspectStanding: standingGrammar(), aspectEvent: eventGrammar()} {
		for word := range strings.FieldsSeq(g.words) {
			table.words[word] = a
		}
		for ending := range strings.FieldsSeq(g.endings) {
			table.endings[ending] = a
		}
		table.marks[a] = strings.Fields(g.marks)
	}
	return table
})

// standing runs from -1, for a report of what happened, to 1, for a statement of how things are.
// It is a balance, not a count, so that length gains nothing.
func standing(text string) float64 {
	table := grammars()
	text = strings.ReplaceAll(norm.NFKC.String(text), "’", "'")
	var counts [aspectEvent + 1]float64
	previous := ""
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '\'' && !unicode.IsLetter(r) }) {
		lower := strings.ToLower(word)
		counts[table.aspectOf(previous, lower)]++
		if lower != word && opensOrder(lower) {
			counts[aspectStanding]++
		}
		previous = lower
	}
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana) }) {
		for a, marks := range table.marks {
			for _, mark := range marks {
				counts[a] += float64(strings.Count(text, mark))
			}
		}
	}
	// A lasting fact is often told with the event that brought it up, so events weigh less.
	stands := counts[aspectStanding]
	happened := counts[aspectEvent] * 2 / 3
	return (stands - happened) / (stands + happened + 0.5)
}

// ReportsEvent reports whether a text's grammar is mostly that of what happened.
func ReportsEvent(text string) bool { return standing(text) < 0 }

func (t *grammarTable) aspectOf(previous, word string) aspect {
	a := t.words[word]
	const longestEnding = 4
	at := len(word)
	for letters := 0; a == 0 && letters < longestEnding; letters++ {
		_, size := utf8.DecodeLastRuneInString(word[:at])
		if at -= size; at < 3 { // too little is left for a stem
			break
		}
		a = t.endings[word[at:]]
	}
	switch {
	case a == aspectEvent && slices.Contains([]string{"is", "are", "be", "get", "gets"}, previous):
		return 0 // "is locked" is a state
	case a == 0 && (previous == "is" || previous == "are") && strings.HasSuffix(word, "ing"):
		return aspectEvent // "is running" will be over
	case a == 0 && takesObject(previous, word):
		return aspectStanding
	case a == 0 && len(word) > 5 && strings.HasPrefix(word, "ge") && strings.HasSuffix(word, "t"):
		return aspectEvent // a German participle
	}
	return a
}

// takesObject tells an English verb in -s from a plural, by the word after it.
func takesObject(verb, next string) bool {
	return len(verb) > 3 && strings.HasSuffix(verb, "s") && !strings.HasSuffix(verb, "ss") &&
		wordlist.Among(next, "the a an no it its her his him them their me us our")
}

// opensOrder is true of the words that make a standing order of a sentence that starts with them.
func opensOrder(word string) bool {
	return wordlist.Among(word, "always never immer nie siempre sempre nunca toujours всегда никогда")
}
