package tui

import (
	"slices"
	"strconv"
	"strings"
)

// indexer turns a frame's colours into the nearest of a terminal's 256. The
// renderer's own conversion makes our pink grey and our dusk magenta. It maps
// each style sequence to its replacement; a nil indexer changes nothing.
type indexer map[string]string

func (known indexer) frame(frame string) string {
	if known == nil {
		return frame
	}
	var out strings.Builder
	out.Grow(len(frame))
	for {
		text, rest, styled := strings.Cut(frame, "\x1b[")
		if out.WriteString(text); !styled {
			return out.String()
		}
		var style string
		style, frame, _ = strings.Cut(rest, "m")
		indexed, ok := known[style]
		if !ok {
			indexed = "\x1b[" + indexStyle(style) + "m"
			known[strings.Clone(style)] = indexed
		}
		out.WriteString(indexed)
	}
}

func indexStyle(style string) string {
	codes := strings.Split(style, ";")
	for i := 0; i+4 < len(codes); i++ {
		if !slices.Contains([]string{"38", "48", "58"}, codes[i]) {
			continue
		}
		if codes[i+1] == "2" {
			var rgb [3]int
			for c := range rgb {
				rgb[c], _ = strconv.Atoi(codes[i+2+c])
			}
			codes = slices.Replace(codes, i+1, i+5, "5", strconv.Itoa(nearestIndex(rgb)))
		}
		i += 2
	}
	return strings.Join(codes, ";")
}

// nearestIndex searches the colour cube and the greys, but not the first 16, which the person may have changed.
func nearestIndex(rgb [3]int) int {
	const cube, greys = 16, 232
	levels := [...]int{0, 95, 135, 175, 215, 255}
	best := 0
	least := 1 << 30
	for index := cube; index < 256; index++ {
		grey := 8 + 10*(index-greys)
		colour := [3]int{grey, grey, grey}
		if n := index - cube; index < greys {
			colour = [3]int{levels[n/36], levels[n/6%6], levels[n%6]}
		}
		distance := 0
		for c := range rgb {
			distance += (rgb[c] - colour[c]) * (rgb[c] - colour[c])
		}
		if distance < least {
			best = index
			least = distance
		}
	}
	return best
}
