package themes

import (
	"math"
	"strconv"
	"strings"
)

// In256Colours returns the theme for a terminal that has no more than those. Left to itself,
// the renderer would make our pink grey and our dusk magenta.
func (t *Theme) In256Colours() *Theme {
	return build(t.Name, t.Palette, t.Background != nil, nearestOf256)
}

// nearestOf256 searches the colour cube and the greys, but not the first 16, which the person
// may have changed. A colour that is already a number, or empty, stays as it is.
func nearestOf256(value string) string {
	if !strings.HasPrefix(value, "#") {
		return value
	}
	const cube, greys = 16, 232
	levels := [...]int{0, 95, 135, 175, 215, 255}
	r, g, b, _ := colour(value).RGBA()
	wanted := [3]int{int(r >> 8), int(g >> 8), int(b >> 8)}
	best := 0
	least := math.MaxInt
	for index := cube; index < 256; index++ {
		grey := 8 + 10*(index-greys)
		offered := [3]int{grey, grey, grey}
		if n := index - cube; index < greys {
			offered = [3]int{levels[n/36], levels[n/6%6], levels[n%6]}
		}
		distance := 0
		for c := range wanted {
			distance += (wanted[c] - offered[c]) * (wanted[c] - offered[c])
		}
		if distance < least {
			best = index
			least = distance
		}
	}
	return strconv.Itoa(best)
}
