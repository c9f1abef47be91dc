package shell

import (
	"bytes"
	"strings"
)

type fieldBuilder struct {
	fields  []string
	current []byte
	started bool
	// whole turns off splitting and wildcards.
	whole bool
}

func (b *fieldBuilder) add(text string) {
	b.current = append(b.current, text...)
	b.started = true
}

func (b *fieldBuilder) end() {
	if b.started {
		b.fields = append(b.fields, string(b.current))
	}
	b.current = b.current[:0]
	b.started = false
}

// addValues adds the result of an expansion, which is split at spaces unless quoted.
func (b *fieldBuilder) addValues(values []string, quoted bool) {
	for i, value := range values {
		if i > 0 {
			b.end()
		}
		if bytes.HasSuffix(b.current, []byte(Unknown)) {
			// A longer run of the mark would mean something else.
			value = strings.TrimLeft(value, Unknown)
		}
		if quoted || b.whole {
			b.add(value)
			continue
		}
		for _, c := range []byte(Wildcards(value)) {
			if c == ' ' || c == '\t' || c == '\n' {
				b.end()
			} else {
				b.current = append(b.current, c)
				b.started = true
			}
		}
	}
}

func (b *fieldBuilder) addLiteral(text string, quoted bool) {
	for {
		before, after, escaped := strings.Cut(text, `\`)
		if !quoted && !b.whole {
			before = Wildcards(before)
		}
		b.add(before)
		if !escaped || after == "" {
			return
		}
		if quoted && !strings.ContainsAny(after[:1], "$`\"\\") {
			b.add(`\`)
		}
		b.add(after[:1])
		text = after[1:]
	}
}
