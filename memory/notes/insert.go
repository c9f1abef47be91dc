package notes

import (
	"cmp"
	"slices"
	"strings"

	"familiar/memory/blocks"
	"familiar/memory/language"
	"familiar/model/mdscan"
	"familiar/model/words"
)

const newTitle = "# Memory"

// place is a way to add a note: after the block that ends at an offset, with these lines between.
type place struct {
	after  int
	lead   string
	marker string
}

// insert adds a note at the first place where it reads as intended. No section means the likeliest.
func (e editor) insert(section, text string, asItem bool) (Edited, error) {
	if section = strings.TrimSpace(section); section == "" {
		section = e.Likeliest(text)
	}
	places, err := e.places(section)
	if err != nil {
		return Edited{}, err
	}
	for _, p := range places {
		body := bullet(p.marker, text)
		if !asItem {
			body = text
			p.lead = cmp.Or(p.lead, "\n")
		}
		at := 0
		if p.after > 0 {
			at = mdscan.LineEnd(e.Text, p.after)
		} else {
			p.lead = strings.TrimPrefix(p.lead, "\n")
		}
		added := p.lead + body + "\n"
		next := mdscan.FirstLine(e.Text[at:])
		switch {
		case at > 0 && e.Text[at-1] != '\n':
			added = "\n" + p.lead + body // the file has no final newline, and still will not
		case next != "" && (p.lead != "" || p.after == 0):
			added += "\n"
		}
		if edited, ok := e.splice(at, at, strings.ReplaceAll(added, "\n", e.eol), len(e.Notes)+1); ok {
			return edited, nil
		}
	}
	return Edited{}, ErrNoPlace
}

func (e editor) places(name string) ([]place, error) {
	if name == "" {
		return e.placesIn(-1), nil
	}
	if s, ok := e.Section(name); ok {
		if s.Machine {
			return nil, ErrMachineSection
		}
		return e.placesIn(s.block), nil
	}
	title := strings.Trim(words.OneLine(inert(name)), "# ")
	if isMachineSection(blocks.PlainTitle(title)) {
		return nil, ErrMachineSection
	}
	return e.placesForSection("## " + cmp.Or(title, defaultSection)), nil
}

// Section finds a section by name, then without regard to letter case, emoji and punctuation.
func (d Document) Section(name string) (Section, bool) {
	wanted := language.Words(name)
	for _, same := range []func(Section) bool{
		func(s Section) bool { return s.Name == name },
		func(s Section) bool { return wanted != "" && language.Words(s.Name) == wanted },
		func(s Section) bool {
			return wanted != "" && !s.Machine && language.Words(d.blocks[s.block].Title) == wanted
		},
	} {
		if at := slices.IndexFunc(d.Sections, same); at >= 0 {
			return d.Sections[at], true
		}
	}
	return Section{}, false
}

// placesIn prefers the end of the section's last list, then the end of its text, then its top.
func (e editor) placesIn(heading int) []place {
	body := e.blocks[heading+1 : max(e.footer(), heading+1)]
	if next := slices.IndexFunc(body, blocks.Block.IsHeading); next >= 0 {
		body = body[:next]
	}
	for len(body) > 0 && body[len(body)-1].Kind == blocks.Rule {
		body = body[:len(body)-1]
	}
	var places []place
	for i, b := range slices.Backward(body) {
		if b.Kind == blocks.Bullet {
			p := place{after: b.End, marker: spaced(mdscan.ListMarker(mdscan.FirstLine(e.Text[b.Start:])))}
			if i > 0 && body[i-1].Kind == blocks.Bullet && !blocks.Adjacent(e.Text, body[i-1], b) {
				p.lead = "\n"
			}
			places = append(places, p)
			break
		}
	}
	if len(body) > 0 {
		places = append(places, place{body[len(body)-1].End, "\n", e.marker()})
	}
	if heading < 0 {
		return append(places, place{marker: e.marker()})
	}
	top := e.blocks[heading].End
	if len(body) == 0 && !e.spacesHeadings() {
		places = append(places, place{top, "", e.marker()})
	}
	return append(places, place{top, "\n", e.marker()})
}

// placesForSection prefers the end of the person's own sections: before a
// footer and a machine's sections, or failing that before the last heading.
func (e editor) placesForSection(heading string) []place {
	lead := "\n" + heading + "\n"
	if e.spacesHeadings() {
		lead += "\n"
	}
	if len(e.blocks) == 0 {
		return []place{{0, newTitle + "\n" + lead, "- "}}
	}
	end := e.footer()
	for _, s := range slices.Backward(e.Sections) {
		if !s.Machine {
			break
		}
		end = s.block
	}
	ends := []int{end}
	for _, s := range slices.Backward(e.Sections) {
		if s.Level == 2 && s.block < end {
			ends = append(ends, s.block)
			break
		}
	}
	var places []place
	for _, end := range append(ends, len(e.blocks)-1) {
		p := place{lead: lead, marker: e.marker()}
		if end > 0 {
			p.after = e.blocks[end-1].End
		}
		places = append(places, p)
	}
	return places
}

// footer returns the index of the closing rule or italic line, or the count of blocks if there is none.
func (d Document) footer() int {
	end := len(d.blocks)
	if end < 2 || d.blocks[end-1].Kind != blocks.Prose {
		return end
	}
	last := d.Text[d.blocks[end-1].Start:d.blocks[end-1].End]
	italic := strings.IndexByte("*_", last[0]) >= 0 && last[len(last)-1] == last[0] && !strings.HasPrefix(last, "**")
	switch {
	case d.blocks[end-2].Kind == blocks.Rule:
		return end - 2
	case italic && !d.blocks[end-2].IsHeading():
		return end - 1
	}
	return end
}

// marker returns the bullet that the file uses most.
func (d Document) marker() string {
	uses := map[byte]int{}
	best := byte('-')
	for _, b := range d.blocks {
		if b.Kind == blocks.Bullet {
			c := strings.TrimLeft(d.Text[b.Start:], " \t")[0]
			uses[c]++
			if uses[c] > uses[best] {
				best = c
			}
		}
	}
	return string(best) + " "
}

// spaced returns a list marker that text can follow.
func spaced(marker string) string {
	if gap := len(marker) - len(mdscan.TrimEnd(marker)); marker == "" || 1 <= gap && gap <= 4 {
		return marker
	}
	return mdscan.TrimEnd(marker) + " "
}

// spacesHeadings reports whether the file's lists mostly have a blank line below their heading.
func (d Document) spacesHeadings() bool {
	votes := 0
	for i, b := range d.blocks {
		if i > 0 && b.Kind == blocks.Bullet && d.blocks[i-1].Kind == blocks.Heading {
			if blocks.Adjacent(d.Text, d.blocks[i-1], b) {
				votes--
			} else {
				votes++
			}
		}
	}
	return votes >= 0
}
