package ward

import (
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"familiar/model"
	"familiar/model/tomlerr"
)

// document is a parsed ward.toml that knows where each key is. It decodes into
// maps because struct decoding would take `Gate` for `gate`.
type document struct {
	text     string
	values   map[string]any
	places   map[string]place // by JSON pointer
	newlines []int
	problems []model.Problem
}

// place is the byte range of a key, of a key with its value, or of a string in a list.
type place struct{ start, end int }

func parseDocument(content []byte) (*document, *model.Problem) {
	if len(content) > model.MaxConfigBytes {
		tooLarge := &model.TooLargeError{What: "it", Limit: model.MaxConfigBytes}
		return nil, &model.Problem{File: model.WardFile, Field: "file", Message: tooLarge.Error()}
	}
	d := &document{text: model.Text(content), places: map[string]place{}}
	if err := toml.Unmarshal([]byte(d.text), &d.values); err != nil {
		const fix = "check the quotes, commas and brackets there, and that no key or table comes twice"
		problem := tomlerr.Problem(model.WardFile, d.text, err, fix)
		problem.Field = "syntax"
		problem.Message = "not valid TOML: " + problem.Message
		return nil, &problem
	}
	d.index()
	return d, nil
}

// index notes where each line ends, and where each key and value is.
func (d *document) index() {
	for i := range len(d.text) {
		if d.text[i] == '\n' {
			d.newlines = append(d.newlines, i)
		}
	}
	var parser unstable.Parser
	parser.Reset([]byte(d.text))
	table := ""
	repeats := map[string]int{}
	for parser.NextExpression() {
		switch e := parser.Expression(); e.Kind {
		case unstable.Table:
			table = d.indexKey("", e)
		case unstable.ArrayTable:
			list := d.indexKey("", e)
			table = list + "/" + strconv.Itoa(repeats[list])
			repeats[list]++
			d.places[table] = placeOf(e.Child())
		case unstable.KeyValue:
			d.indexValue(table, e)
		}
	}
}

// indexKey notes each part of a dotted key, and returns the pointer of the whole.
func (d *document) indexKey(pointer string, e *unstable.Node) string {
	for keys := e.Key(); keys.Next(); {
		pointer += "/" + escapePointer(string(keys.Node().Data))
		if _, seen := d.places[pointer]; !seen || keys.IsLast() {
			d.places[pointer] = placeOf(keys.Node())
		}
	}
	return pointer
}

func (d *document) indexValue(pointer string, e *unstable.Node) {
	switch e.Kind {
	case unstable.KeyValue:
		pointer = d.indexKey(pointer, e)
		d.indexValue(pointer, e.Value())
		d.places[pointer] = placeOf(e)
	case unstable.Array:
		for i, items := 0, e.Children(); items.Next(); i++ {
			d.indexValue(pointer+"/"+strconv.Itoa(i), items.Node())
		}
	case unstable.InlineTable:
		for pairs := e.Children(); pairs.Next(); {
			d.indexValue(pointer, pairs.Node())
		}
	default:
		if e.Raw.Length > 0 {
			d.places[pointer] = placeOf(e)
		}
	}
}

func placeOf(e *unstable.Node) place {
	return place{int(e.Raw.Offset), int(e.Raw.Offset + e.Raw.Length)}
}

func escapePointer(key string) string {
	return strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
}

func (d *document) root() node { return node{doc: d, value: d.values} }
