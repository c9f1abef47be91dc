package suggest_test

import (
	"fmt"
	"strings"
	"testing"

	"familiar/memory/memtest"
	"familiar/memory/notes"
	"familiar/memory/suggest"
	"familiar/model/mdscan"
)

func TestSimilarInAnyScript(t *testing.T) {
	doc := notes.Parse([]byte("- Mira prefers the early train\n- 用户喜欢早上喝不加糖的咖啡\n- ミラは朝の電車が好きです\n- Мира предпочитает ранний поезд\n- 미라는 이른 기차를 선호한다\n"))
	for text, want := range map[string][]string{
		"Travel plans: Mira prefers an early train": {"1"},
		"用户早上喜欢喝不加糖的咖啡":                             {"2"},
		"ミラは朝の電車が好き":                                {"3"},
		"МИРА предпочитает ранние поезда":           {"4"},
		"미라는 이른 기차를 선호함":                            {"5"},
		"Mira prefers tea to coffee":                nil,
		"用户住在海边的小城市":                                nil,
	} {
		t.Run(text, func(t *testing.T) {
			memtest.Expect(t, memtest.Each(suggest.Similar(doc, text), func(m suggest.Match) string { return fmt.Sprint(m.Note.Line) }), want...)
		})
	}
}

func TestDuplicatesAreAllFoundInALargeFile(t *testing.T) {
	doc := memtest.InventedLog(1, 200<<10)
	const planted = 200
	for _, n := range notes.Parse([]byte(doc)).Notes[:planted] {
		doc += "- also " + mdscan.FirstLine(n.Text)[3:] + "\n"
	}
	groups := suggest.Duplicates(notes.Parse([]byte(doc)))
	for _, group := range groups {
		if len(group) != 2 || !strings.HasSuffix(group[0].Text, group[1].Text[len("also "):]) {
			t.Errorf("not duplicates: %v", group)
		}
	}
	if len(groups) != planted {
		t.Errorf("found %d of %d", len(groups), planted)
	}
}
