package blocks

import (
	"slices"
	"strings"

	"familiar/memory"
	"familiar/model/mdscan"
)

const (
	// MaxStory and MaxSteps are the most bytes that a timed section or a numbered list has as one entry.
	MaxStory = 700
	MaxSteps = 1600
)

// Unit returns how many blocks from the first on belong together, and what they are.
// Code stays with the line that introduces it. So does a numbered list, whole, if steps is set.
func Unit(source string, blocks []Block, steps bool) (count int, kind memory.Kind) {
	first := blocks[0]
	raw := source[first.Start:first.End]
	switch marker := mdscan.ListMarker(raw); {
	case first.Kind == Numbered && steps:
		kind = memory.KindSteps
	case first.IsItem() && isCheckBox(raw[len(marker):]):
		kind = memory.KindTask
	case first.IsItem():
		kind = memory.KindBullet
	case first.Kind == Code:
		kind = memory.KindCode
	case hasTableRule(raw):
		kind = memory.KindTable
	default:
		kind = memory.KindProse
	}
	for count = 1; count < len(blocks); count++ {
		last := blocks[count-1]
		next := blocks[count]
		introduced := mdscan.EndsInColon(source[last.Start:last.End])
		isItsCode := next.Kind == Code && last.Kind != Code &&
			(introduced || Adjacent(source, last, next) || last.Kind == Prose)
		isItsTable := next.Kind == Prose && introduced && source[next.Start] == '|'
		joins := isItsCode || isItsTable
		if steps && next.Kind == Numbered && next.End-first.Start <= MaxSteps {
			joins = kind == memory.KindSteps || kind == memory.KindProse && introduced
			if joins {
				kind = memory.KindSteps
			}
		}
		if !joins {
			break
		}
	}
	return count, kind
}

func hasTableRule(text string) bool {
	return slices.ContainsFunc([]string{"|-", "| -", "|:-", "| :-"}, func(rule string) bool {
		return strings.Contains(text, rule)
	})
}

func isCheckBox(text string) bool {
	return strings.HasPrefix(text, "[ ] ") || mdscan.HasPrefixFold(text, "[x] ")
}

// UnitText returns the text of an entry from its lines: a bullet or a task loses its marker.
func UnitText(raw string, kind memory.Kind) string {
	if kind == memory.KindBullet || kind == memory.KindTask {
		return mdscan.ItemText(raw)
	}
	return raw
}
