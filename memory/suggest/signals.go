package suggest

import (
	_ "embed"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"

	"familiar/memory"
	"familiar/memory/blocks"
	"familiar/memory/language"
	"familiar/model/mdscan"
)

// signal is one thing that is weighed about an entry, mostly from 0 to 1.
type signal struct {
	name  string
	value float64
}

func flag(name string, set bool) signal {
	if set {
		return signal{name, 1}
	}
	return signal{name, 0}
}

// signals returns the same names, in the same order, for every candidate.
func (c *candidate) signals() []signal {
	return slices.Concat([]signal{{"base", 1}}, c.wording(), c.form(), c.setting())
}

func (c *candidate) wording() []signal {
	return []signal{
		flag("telling phrase", c.said&language.CuesOfWorth != 0),
		flag("hint", c.hinted&language.CuesOfWorth != 0),
		flag("telling heading", c.filed&language.CuesOfWorth != 0),
		flag("correction", c.said&language.CueCorrection != 0),
		flag("preference", (c.said|c.hinted|c.filed)&language.CuePreference != 0),
		flag("decision", (c.said|c.filed)&language.CueDecision != 0),
		flag("lesson", (c.said|c.filed)&language.CueLesson != 0),
		flag("rule", (c.said|c.hinted|c.filed)&language.CueRule != 0),
		flag("personal fact", (c.said|c.filed)&language.CueFact != 0 && (c.namesPerson || len(c.bag) < 8)),
		flag("routine phrase", c.said&language.CueRoutine != 0),
		flag("routine heading", c.filed&language.CueRoutine != 0),
		flag("fleeting phrase", c.said&language.CueFleeting != 0),
		flag("fleeting heading", c.filed&language.CueFleeting != 0),
		{"standing", c.standing},
		flag("denial", denies(c.opening())),
		flag("names the person", c.namesPerson),
		flag("heading names the person", c.headingNamesPerson),
		flag("changes something", speaksOfChange(c.opening())),
		flag("heading changes something", speaksOfChange(c.heading)),
	}
}

func (c *candidate) form() []signal {
	e := c.entry
	body := c.body()
	has := func(marks ...string) bool {
		return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(body, mark) })
	}
	digits := float64(len(keepOnly(unicode.IsDigit, body)))
	return []signal{
		{"length", math.Log1p(float64(min(len(c.bag), 40))) / 2},
		flag("short", len(c.bag) < 4),
		flag("long", len(e.Text) > maxCueBytes),
		{"figures", min(5*digits/float64(len(body)+1), 1)},
		flag("time of day", mdscan.ContainsShape(body, "0:00")),
		flag("task", e.Kind == memory.KindTask),
		flag("paragraph", e.Kind == memory.KindProse),
		flag("code or table", e.Kind == memory.KindCode || e.Kind == memory.KindTable),
		flag("steps or story", e.Kind == memory.KindSteps || e.Kind == memory.KindStory),
		flag("person's turn", e.Speaker == blocks.SpeakerUser),
		flag("other turn", e.Speaker != "" && e.Speaker != blocks.SpeakerUser),
		flag("question", strings.HasSuffix(c.folded, "?")),
		flag("introduces", mdscan.EndsInColon(e.Text)),
		flag("code span", has("`")),
		flag("address", has("://", "~/", "@", ".com")),
		flag("file name", has(".js", ".py", ".ts", ".md", ".sh", ".rb")),
		flag("bold", strings.Contains(e.Text, "**")),
		flag("arrow", has("→", "->")),
		flag("quotation", has(`"`, "「", "«", "“")),
		flag("tick", strings.ContainsAny(e.Text, "✅✓✔")),
		flag("warning", strings.ContainsAny(e.Text, "⚠❌!！")),
	}
}

func (c *candidate) setting() []signal {
	return []signal{
		{"routine", c.routine},
		{"routine section", c.routineSection},
		{"in a note", c.like.note},
		{"in a known section", c.like.section},
		{"known words", c.like.anywhere},
		{"heading is known", c.like.heading},
		flag("section restates a note", c.section.restates),
		{"echo", c.like.echo},
		flag("changes a note", c.like.changes),
		flag("opens its section", c.place == 0),
		{"section size", math.Log(float64(c.section.entries)) / 3},
		{"section's phrases", c.section.telling / float64(c.section.entries+1)},
		{"section's standing", c.section.standing / float64(c.section.entries+1)},
		{"section's share in notes", c.section.known / float64(c.section.entries+1)},
		{"section's share in known sections", c.section.knownSection / float64(c.section.entries+1)},
		flag("section names the person", c.section.namesPerson),
		flag("subheading", strings.Contains(c.entry.Heading, memory.HeadingSeparator)),
		{"day's size", math.Log(float64(min(max(c.dayEntries, 20), 200))) / 3},
	}
}

// speaksOfChange finds the words for setting something up or making it otherwise.
func speaksOfChange(folded string) bool {
	const beginnings = "switch chang replac migrat renam disabl enabl instal config default set " +
		"umgestellt geandert eingerichtet konfig cambi mudan mudou trocad padrao " +
		"переключ замен измен настро установ перенес отключ " +
		"切换 切換 改 配置 设置 設定 安装 安裝 默认 預設 迁移 変更 導入 移行 변경 설정"
	for beginning := range strings.FieldsSeq(beginnings) {
		isWhole := beginning == "set"
		if strings.Contains(folded, beginning) && language.IndexWord(folded, beginning, 0, isWhole) >= 0 {
			return true
		}
	}
	return false
}

// weights are those of two logistic models, by signal: whether an entry
// will still matter in a month, and whether such an entry is not yet said.
type weights struct {
	Lasting map[string]float64 `json:"lasting"`
	New     map[string]float64 `json:"new"`
}

//go:embed weights.json
var weightsJSON string

var learned = sync.OnceValue(func() (w weights) {
	if err := json.Unmarshal([]byte(weightsJSON), &w); err != nil {
		panic(err)
	}
	return w
})

// chance is how likely an entry with these signals is to be worth keeping, from 0 to 1.
func (w weights) chance(signals []signal) float64 {
	var lasting, fresh float64
	for _, s := range signals {
		lasting += w.Lasting[s.name] * s.value
		fresh += w.New[s.name] * s.value
	}
	return logistic(lasting) * logistic(fresh)
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
