package ui

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"familiar/model/redact"
)

// In a ring, digits are the places of the five stars, and @@ that of the emoji.
const (
	LargeRing = `    ·  0  ·
  ·         ·
4             1
·     @@      ·
·             ·
  3         2
    ·  ·  ·`
	SmallRing = `   · 0 ·
4   @@    1
  3  ·  2`
)

// Sigil is the familiar inside its ward: a ring with a star for each property, lit when it is met.
func (l *Look) Sigil(shape, emoji string, lit [5]bool, width int) []string {
	ring := strings.Split(shape, "\n")
	across := 0
	for _, row := range ring {
		across = max(across, Width(row))
	}
	swaps := []string{"·", l.Faint.Render("·"), "@@", Fit(l.Emblem(emoji), 2)}
	for i, met := range lit {
		star := l.Faint.Render("✧")
		if met {
			star = l.Accent.Render("✦")
		}
		swaps = append(swaps, fmt.Sprint(i), star)
	}
	paint := strings.NewReplacer(swaps...)
	for i, row := range ring {
		ring[i] = paint.Replace(Fit(row, across))
	}
	return Centred(ring, width, 0)
}

// Emblem is the familiar's emoji if it is one, and else a moon.
func (l *Look) Emblem(emoji string) string {
	first, _ := ansi.FirstGraphemeCluster(redact.SafeLine(emoji), ansi.GraphemeWidth)
	if len(first) < 3 {
		return l.Second.Render(" ☾")
	}
	return first
}
