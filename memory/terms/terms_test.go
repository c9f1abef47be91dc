package terms_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"familiar/memory/memtest"
	"familiar/memory/terms"
)

func TestMain(m *testing.M) { memtest.Main(m) }

// now is a Wednesday.
func now() time.Time { return time.Date(2026, 4, 15, 23, 30, 0, 0, time.FixedZone("", -5*60*60)) }

func expect(t *testing.T, input, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%q gave %q, want %q", input, got, want)
	}
}

func TestSplit(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"The Café’s Straße won't":             "the cafe strasse wont",
		"wal\u200bnut\u00ads Cafe\u0301 ＷＩＫＩ": "walnuts cafe wiki",
		"~/archive/old_scans.md":              "archive old scans md",
		"getUserName HTTPServer URLs":         "getusername +get +user +name httpserver +http +server urls",
		"v2.4.1, gpt4 and 1,250 or 3,4.":      "v2.4.1 +2.4.1 gpt4 +gpt +4 and 1250 or 3 4",
		"9f3c1a7be2":                          "9f3c1a7be2",
		"Ёлка l'homme":                        "елка l homme",
		"默认字体OK。改":                            "默认 认字 字体 体 ok 改",
		"ｶﾞｲﾄﾞ カ\u3099イト\u3099":               "ガイ イド ド ガイ イド ド",
		"회의는 \u1112\u116c\u110b\u1174":        "회의 의는 는 회의 의",
		strings.Repeat("я", 50):               strings.Repeat("я", 32),
	} {
		var got []string
		for token := range terms.Split(text) {
			if got = append(got, string(token.Term)); token.Part {
				got[len(got)-1] = "+" + got[len(got)-1]
			}
		}
		expect(t, text, strings.Join(got, " "), want)
	}
}

func TestQuestionWordsAreLeftOut(t *testing.T) {
	t.Parallel()
	for query, want := range map[string]string{
		"Why did we switch from Redis?":      "switch redis",
		"Warum haben wir die Tür gestrichen": "tur gestrichen",
		"die cast":                           "die cast",
		"¿Por qué cambiamos el horno?":       "cambiamos horno",
		"Quem mandou o extrato?":             "mandou extrato",
		"Pourquoi l'imprimante est lente":    "imprimante lente",
		"Почему не работает принтер?":        "работает принтер",
		"默认字体是什么":                            "默认 认字 字体",
		"なぜ領収書を減らした":                         "領収 収書 減",
		"우리는 왜 회의를 옮겼어":                      "회의 옮겼 겼어",
		"重要 新着は":                             "重要 重 新着",
		"what did Will say of IT":            "will say it",
		"to be or not to be":                 "to be or not",
		"what did we do yesterday":           "",
	} {
		var got []string
		for _, w := range terms.Parse(query, now()).Words {
			if w.Weight >= 0.5 {
				got = append(got, w.Text)
			}
		}
		expect(t, query, strings.Join(got, " "), want)
	}
}

// match is how well the query's last word matches, as an index would find it.
func match(query, text string) float64 {
	words := terms.Parse(query, now()).Words
	w := words[len(words)-1]
	for token := range terms.Split(text) {
		if slices.ContainsFunc(w.Prefixes, func(p string) bool { return strings.HasPrefix(string(token.Term), p) }) {
			return w.Match(string(token.Term))
		}
	}
	return 0
}

func TestFormsOfAWord(t *testing.T) {
	t.Parallel()
	for want, pairs := range map[float64]string{
		terms.Same: "cafe=Café 猫=猫粮",
		terms.Inflected: `switching=switched studies=study hope=hoping buying=bought went=goes children=child
			принтера=принтер новый=новая людей=человек ошибок=ошибка ошибки=ошибок писем=письма
			 warum+löschen=gelöscht welche+Häuser=Haus wer+Mueller=Müller
			cuál+configuración=configurar qual+versões=versão quem+configuração=configurado quand+arrivée=arriver`,
		terms.Foreign: "Rechnungen=Rechnung facturas=facturar",
		terms.Partial: "port=portugal repository=repo wik=wiki cuál+concentración=concentration",
		0:             "port=exported cat?=catalog 86?=8642 the+plane=plano the+contract=control 字体=字典",
	} {
		for pair := range strings.FieldsSeq(pairs) {
			query, text, _ := strings.Cut(strings.ReplaceAll(pair, "+", " "), "=")
			expect(t, pair, fmt.Sprint(match(query, text)), fmt.Sprint(want))
		}
	}
}

func TestDates(t *testing.T) {
	t.Parallel()
	for want, queries := range map[string]string{
		"2026-03-04": `2026-03-04|on 4 March, 2026|March 4th 2026|4.3.2026|2026年3月4日|20260304|2026년 3월 4일에|
			4 de março de 2026|4 марта 2026|am 4. März 2026`,
		"2026-03-04 yearly":             "3月4日のこと|on Mar 4|the 4th of March|3月4号|le 4 mars",
		"2024-02-29 yearly":             "February 29",
		"2026-03-04, 2026-04-03":        "3/4/2026",
		"2026-03-01..2026-03-31 yearly": "in March|Ende März|в марте|三月|the last week of March|en mars",
		"2025-05-01..2025-05-31 yearly": "in May|last May",
		"2026-03-01..2026-03-31":        "in March 2026|2026-03|last month|el mes pasado|上个月|先月|지난달|vor einem Monat",
		"2025-01-01..2025-12-31":        "in 2025|last year|去年|2025年",
		"2026-04-06..2026-04-12":        "last week|letzte Woche|la semaine dernière|на прошлой неделе|上周|先週|지난주에",
		"2026-04-11..2026-04-12":        "last weekend",
		"2026-04-13..2026-04-19":        "this week|esta semana|今週",
		"2026-04-14":                    "Yesterday|ontem|вчера|昨天做了什么|어제|qui est venu hier",
		"2026-04-12":                    "3 days ago|hace tres días|il y a 3 jours|3天前|3일 전|три дня назад",
		"2026-04-10":                    "last Friday|on Friday|vendredi dernier",
		"2026-04-05..2026-04-15":        "in the last 10 days|最近10天",
		"2026-03-01..2026-04-15":        "since March",
		"": `we may go|port 2022|ask Marco|3 months|"last week"|v1.2.3|warum ist es hier kalt|
			1일차|the last day of school|日本年金|以上日志`,
	} {
		for query := range strings.SplitSeq(queries, "|") {
			var got []string
			for _, p := range terms.Parse(query, now()).Dates {
				text := p.First.Format(time.DateOnly)
				if !p.Last.Equal(p.First) {
					text += ".." + p.Last.Format(time.DateOnly)
				}
				if p.Yearly {
					text += " yearly"
				}
				got = append(got, text)
			}
			expect(t, query, strings.Join(got, ", "), want)
		}
	}
}

func TestDaysOutside(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		query, day string
		want       int
	}{
		{"last week", "2026-04-12", 0}, {"last week", "2026-04-04", -2}, {"last week", "2026-04-15", 3},
		{"in February", "2024-02-29", 0}, {"in December", "2021-01-02", 2}, {"January 1", "2019-12-30", -2},
	} {
		day, _ := time.Parse(time.DateOnly, c.day)
		period := terms.Parse(c.query, now()).Dates[0]
		expect(t, c.query+" "+c.day, fmt.Sprint(period.DaysOutside(day)), fmt.Sprint(c.want))
	}
}

func TestPhrases(t *testing.T) {
	t.Parallel()
	const text = "The wiki listens\non Port 8642. 默认字体改为宋体。"
	for query, want := range map[string]bool{
		`"listens on port"`: true, `“wiki listens” «port 8642»`: true, `「字体改」`: true, `port "wiki`: true,
		`"port 86"`: false, `"wiki port"`: false, `"wiki" "listen"`: false, `"字体宋"`: false,
	} {
		expect(t, query, fmt.Sprint(terms.Parse(query, now()).HasPhrases(text)), fmt.Sprint(want))
	}
}

func TestHighlights(t *testing.T) {
	t.Parallel()
	const text = "We Switched the CAFÉ's getUserName; exported 默认字体和猫粮"
	var got []string
	for _, span := range terms.Parse("why switching cafe user port 默认字体 猫", now()).Highlights(text) {
		got = append(got, text[span.Start:span.End])
	}
	expect(t, text, strings.Join(got, " "), "Switched CAFÉ User 默认字体 猫")
}

func TestAnyTextFindsItself(t *testing.T) {
	t.Parallel()
	pieces := strings.Split("a|Z|é|я|4|2026|.|,|'|s|t|\"| |-|字|の|ｶ|ﾞ|회|는|"+
		"\u1112|\u0301|\u200b|\xff|ﷺ|ก|ำ|May|月|last|week", "|")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "text"), "")
		q := terms.Parse(text, now())
		spans := q.Highlights(text)
		if len(q.Words) > 0 && len(spans) == 0 {
			t.Errorf("%+v is not found", q.Words)
		}
		end := -1
		for _, span := range spans {
			if span.Start <= end || span.End <= span.Start || span.End > len(text) {
				t.Errorf("the highlights are %v", spans)
			}
			end = span.End
		}
	})
}

func BenchmarkSplit(b *testing.B) {
	for name, text := range map[string]string{
		"English": "We switched from Redis to SQLite because Redis lost data on restart, see docs/store.md. ",
		"Russian": "Настроен принтер в библиотеке, драйвер обновлён до версии 2.4. ",
		"Chinese": "默认字体改为宋体，因为旧的字体在打印时不清楚。",
	} {
		text = strings.Repeat(text, 3)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				for range terms.Split(text) {
				}
			}
		})
	}
}

func BenchmarkMatch(b *testing.B) {
	w := terms.Parse("rato", now()).Words[0]
	for b.Loop() {
		w.Match("ratomeki")
	}
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		terms.Parse("Why did we switch the wiki from Redis last week?", now())
	}
}
