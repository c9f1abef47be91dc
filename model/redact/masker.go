package redact

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// Masker takes secrets out of text. Its zero value knows them by their shapes and labels;
// one from MaskerOf also knows a workspace's values wherever they recur.
// It never changes, and may be shared between goroutines.
type Masker struct {
	known *lazyValues
	wary  bool
}

// MaskerOf returns a masker that also knows these values, which come from Learnable.
// It asks for them once, and only when a text has something that could be one.
func MaskerOf(values func() []string) Masker { return Masker{known: newLazyValues(values)} }

// WaryMasker masks all that could be a known value. It stands in while a workspace's are being learnt.
func WaryMasker() Masker { return Masker{wary: true} }

// Mask is Mask by shapes and labels alone.
func Mask(text string) string { return Masker{}.Mask(text) }

// Find returns where the text holds a secret, in order and without overlap.
func (m Masker) Find(text string) []Span {
	spans := Find(text)
	var own []string
	for _, span := range Learnable(text, spans) {
		own = append(own, text[span.Start:span.End])
	}
	if len(own) == 0 && m == (Masker{}) {
		return spans
	}
	here := indexValues(own)
	for word := range suspectWords(text) {
		if m.wary {
			spans = append(spans, word)
			continue
		}
		spans = here.appendMatches(spans, text, word)
		if m.known != nil {
			spans = m.known.get().appendMatches(spans, text, word)
		}
	}
	return merged(spans)
}

// merged sorts spans and joins those that overlap.
func merged(spans []Span) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	joined := spans[:0]
	for _, span := range spans {
		if last := len(joined) - 1; last >= 0 && span.Start < joined[last].End {
			joined[last].End = max(joined[last].End, span.End)
		} else {
			joined = append(joined, span)
		}
	}
	return joined
}

// Mask replaces each secret with Redacted, keeping the number of lines.
func (m Masker) Mask(text string) string {
	// Taking one secret out can bring a label and a value together, so look again.
	for {
		masked := blanked(text, m.Find(text))
		if masked == text {
			return text
		}
		text = masked
	}
}

func blanked(text string, spans []Span) string {
	if len(spans) == 0 {
		return text
	}
	var masked strings.Builder
	masked.Grow(len(text))
	done := 0
	for _, span := range spans {
		masked.WriteString(text[done:span.Start])
		masked.WriteString(Redacted)
		for i := span.Start; i < span.End; i++ {
			if text[i] == '\n' || text[i] == '\r' {
				masked.WriteByte(text[i])
			}
		}
		done = span.End
	}
	masked.WriteString(text[done:])
	return masked.String()
}

// Safe returns untrusted text ready for a terminal: secrets masked, and nothing hidden.
func (m Masker) Safe(text string) string { return Visible(m.Mask(text)) }

// SafeLine is Safe on one line. A line end shows as ↵, so that two commands never read as one.
func (m Masker) SafeLine(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(m.Safe(text), "\n", "↵"), "\t", " ")
}

// MaskJSON masks each string of valid JSON by itself, so that no mask can reach across the quotes.
func (m Masker) MaskJSON(encoded []byte) []byte {
	masked := make([]byte, 0, len(encoded))
	for {
		start := bytes.IndexByte(encoded, '"')
		if start < 0 {
			return append(masked, encoded...)
		}
		end := start + 1
		for ; encoded[end] != '"'; end++ {
			if encoded[end] == '\\' {
				end++
			}
		}
		masked = append(append(masked, encoded[:start]...), m.maskLiteral(encoded[start:end+1])...)
		encoded = encoded[end+1:]
	}
}

func (m Masker) maskLiteral(literal []byte) []byte {
	text := string(literal[1 : len(literal)-1])
	if strings.Contains(text, `\`) {
		_ = json.Unmarshal(literal, &text) // an encoder wrote it
	}
	masked := m.Mask(text)
	if masked == text {
		return literal
	}
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(masked) // any string can be encoded
	return bytes.TrimSpace(line.Bytes())
}
