package terms

import (
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"familiar/memory/language"
	"familiar/model/redact"
)

// symbol is a piece of a query that could be part of a date. Its letter is what a date's shape calls it.
type symbol struct {
	letter byte
	value  int
	// unit is set for a word that is a whole date, such as "yesterday". Its value is then the offset.
	unit unit
	redact.Span
}

// The letters of symbols, beside those of units and of punctuation.
const (
	number      = 'n'
	numberWord  = 'c'
	monthName   = 'M'
	maybeMonth  = 'A' // also a name or another word
	monthSign   = 'o' // after a month's number
	weekday     = 'W'
	relative    = 'R'
	last        = 'l'
	this        = 't'
	past        = 'p'
	agoAfter    = '<'
	agoBefore   = '>'
	preposition = 'i'
	since       = 's'
	filler      = '_'
	other       = 'x'
)

// dateWords has the words of dates in nine languages, folded. In its lists "+" stands for a space.
var dateWords = sync.OnceValue(func() map[string]symbol {
	words := map[string]symbol{}
	add := func(s symbol, list string) {
		for word := range strings.FieldsSeq(language.Fold(list)) {
			words[strings.ReplaceAll(word, "+", " ")] = s
		}
	}
	count := func(letter byte, lists string) {
		for i, list := range strings.Split(lists, ",") {
			add(symbol{letter: letter, value: i + 1}, list)
		}
	}
	count(monthName, `january januar enero janeiro janvier январь января январе,
		february februar febrero fevereiro février февраль февраля феврале, march märz maerz marzo март марте,
		april abril avril апрель апреля апреле, mayo maio май мая мае, june juni junio junho juin июнь июня июне,
		july juli julho juillet июль июля июле, august agosto août август августа августе,
		september septiembre setembro septembre сентябрь сентября сентябре,
		october oktober octubre outubro octobre октябрь октября октябре,
		november noviembre novembro novembre ноябрь ноября ноябре,
		december dezember diciembre dezembro décembre декабрь декабря декабре`)
	count(maybeMonth, `jan, feb, mar mars março марта, apr, may mai, jun, jul julio, aug,
		sep sept, oct okt, nov, dec dez`)
	count(weekday, `monday montag lunes segunda-feira lundi понедельник 周一 週一 星期一 月曜日 월요일,
		tuesday dienstag martes terça-feira terça mardi вторник 周二 週二 星期二 火曜日 화요일,
		wednesday mittwoch miércoles quarta-feira mercredi среду 周三 週三 星期三 水曜日 수요일,
		thursday donnerstag jueves quinta-feira jeudi четверг 周四 週四 星期四 木曜日 목요일,
		friday freitag viernes sexta-feira vendredi пятницу 周五 週五 星期五 金曜日 금요일,
		saturday samstag sábado samedi субботу 周六 週六 星期六 土曜日 토요일,
		sunday sonntag domingo dimanche воскресенье 周日 週日 星期日 星期天 日曜日 일요일`)
	count(numberWord, `a an one einem einer un una um uma une один одну 一 한,
		two couple zwei dos dois duas deux два две пару 二 两 兩 두, three few drei tres trois три 三 세,
		four vier cuatro quatro quatre четыре 四, five fünf cinco cinq пять 五, six sechs seis шесть 六,
		seven sieben siete sete семь 七, eight acht ocho oito huit восемь 八,
		nine neun nueve nove neuf девять 九, ten zehn diez dix десять 十, eleven 十一, twelve 十二`)
	for letter, list := range map[byte]string{
		byte(days): "day days tag tage tagen día días jour jours день дня дней 天 日 号 號 일",
		byte(weeks): `week weeks woche wochen semana semanas semaine semaines неделю неделе недели недель
			周 週 週間 星期 个星期 個星期 주 주일`,
		byte(weekends): "weekend week-end wochenende fin+de+semana fim+de+semana выходные выходных 周末 週末 주말",
		byte(months): `month months monat monate monaten mes meses mois месяц месяце месяца месяцев
			个月 個月 ヶ月 か月 カ月 개월 달`,
		byte(years): "year years jahr jahre jahren año años ans année год году года лет 年 년",
		monthSign:   "月 월",
		last: `last previous letzte letzten letztes letzter vorige vorigen pasado pasada passado passada dernier dernière
			прошлой прошлом прошлый прошлую прошлых прошлое 지난 저번`,
		this:      "this diese diesen dieses dieser diesem este esta neste nesta essa ce cette этой этом эти 이번",
		past:      "past últimos últimas derniers dernières последние 最近 过去 過去 최근",
		agoAfter:  "ago atrás назад 前 전",
		agoBefore: "vor hace há il+y+a",
		preposition: `in on during early late mid end im am anfang mitte ende en em no na в во начале конце
			principios finales início final début fin`,
		since:  "since seit desde depuis",
		filler: "the of de del le el st nd rd th er го ,",
	} {
		add(symbol{letter: letter}, list)
	}
	for s, list := range map[symbol]string{
		{unit: days}: `today tonight this+morning this+afternoon this+evening heute hoy hoje aujourd'hui сегодня
			今天 今日 今朝 오늘`,
		{unit: days, value: -1}: `yesterday last+night gestern ayer anoche ontem hier вчера
			昨天 昨日 昨晚 昨夜 어제`,
		{unit: days, value: -2}: `day+before+yesterday vorgestern anteayer anteontem avant-hier позавчера
			前天 一昨日 おととい 그저께`,
		{unit: weeks}:               "今週 本周 本週 这周 這週 这星期 這星期 这个星期 這個星期",
		{unit: weeks, value: -1}:    "先週 上周 上週 上星期 上个星期 上個星期",
		{unit: months}:              "今月 本月 这个月 這個月",
		{unit: months, value: -1}:   "先月 上月 上个月 上個月",
		{unit: years}:               "今年 올해",
		{unit: years, value: -1}:    "去年 昨年 작년 지난해",
		{unit: weekends, value: -1}: "先週末 上周末 上週末",
	} {
		s.letter = relative
		add(s, list)
	}
	return words
})

// symbolsIn reads a query as symbols, without its fillers.
func symbolsIn(text string, readings []reading) []symbol {
	folded, origins := language.FoldMapped(text)
	var symbols []symbol
	for at := 0; at < len(folded); {
		s, size := nextSymbol(folded[at:])
		if word := folded[at : at+size]; word == "hier" && isStopWord(word, readings) {
			s.letter = other // "yesterday" in French, but "here" in German
		}
		s.Span = origins.Span(at, at+size)
		at += size
		if s.letter != filler {
			symbols = append(symbols, s)
		}
	}
	return symbols
}

func nextSymbol(folded string) (s symbol, size int) {
	if digits := len(folded) - len(strings.TrimLeft(folded, "0123456789")); digits > 0 {
		value, err := strconv.Atoi(folded[:digits])
		if err != nil {
			return symbol{letter: other}, digits
		}
		return symbol{letter: number, value: value}, digits
	}
	const longestWord = 24
	for size := min(longestWord, len(folded)); size > 0; size-- {
		if s, ok := dateWords()[folded[:size]]; ok && endsWord(folded, size) {
			return s, size
		}
	}
	r, size := utf8.DecodeRuneInString(folded)
	switch {
	case unicode.IsSpace(r):
		return symbol{letter: filler}, size
	case r == '-', r == '.', r == '/':
		return symbol{letter: byte(r)}, size
	case language.IsSpacedLetter(r):
		size = len(folded) - len(strings.TrimLeftFunc(folded, language.IsSpacedLetter))
	}
	return symbol{letter: other}, size
}

// endsWord is false within a spaced word, and within a Hangul syllable, which folding takes apart.
func endsWord(folded string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(folded[:at])
	after, _ := utf8.DecodeRuneInString(folded[at:])
	return kindOf(after) != attached && (!language.IsSpacedLetter(before) || !language.IsSpacedLetter(after))
}
