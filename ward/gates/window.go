package gates

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/mdscan"
	"familiar/model/wordlist"
	"familiar/ward"
)

// excess is what a change does beyond changing values. The zero value is nothing.
type excess struct {
	what string
	// script means that probes cannot vouch for it either: they ask questions, and run no script.
	script bool
}

// clearance says whether a veto window may apply a proposal, and why.
type clearance struct {
	granted bool
	// needsProbes means that the probes must pass it first.
	needsProbes bool
	why         string
}

// clearWindow decides for a tier that has a veto window. Nobody may be watching when the window
// ends, so it is granted only where the ward has a way to check the change.
func clearWindow(w *ward.Ward, tier model.Tier, beyond excess) clearance {
	const onlyValues = ", and only a changed number, duration or switch applies by itself"
	switch {
	case beyond.script:
		return clearance{why: beyond.what + ", and no script changes without a decision"}
	case beyond.what != "" && w.Probes == nil:
		return clearance{why: beyond.what + onlyValues + " while " + noProbes}
	case w.Regression == nil:
		return clearance{why: noRegression}
	case tier == model.TierFamiliarReview && w.Probes == nil:
		return clearance{why: noProbes}
	case beyond.what != "":
		why := beyond.what + ", so it applies by itself only if the probes pass it"
		return clearance{granted: true, needsProbes: true, why: why}
	}
	return clearance{granted: true, why: "it changes only values, on lines that are already there"}
}

func (c clearance) evidence() model.Evidence {
	if c.granted {
		return evidence(checkWindow, model.Passed, c.why)
	}
	return evidence(checkWindow, model.Missing, c.why)
}

// WindowChecked reports whether the evidence says if a veto window may apply its proposal.
func WindowChecked(all []model.Evidence) bool {
	return slices.ContainsFunc(all, func(e model.Evidence) bool { return check(e.Check) == checkWindow })
}

// WhyNoWindow says why a proposal waits for the person although its region has a veto window, or is "".
func WhyNoWindow(all []model.Evidence) string {
	at := slices.IndexFunc(all, func(e model.Evidence) bool { return e.Result == model.Missing })
	switch {
	case at < 0 || !WindowChecked(all):
		return ""
	case check(all[at].Check) == checkWindow:
		return all[at].Detail
	case check(all[at].Check) == checkProbes:
		return "the probes have not passed it"
	}
	return "the regression has not passed it"
}

// fileKind is how a file is read.
type fileKind int

const (
	kindProse fileKind = iota
	kindData
	kindScript
)

// scriptNames are run by some program, whatever their extension.
const scriptNames = "makefile gnumakefile dockerfile justfile rakefile procfile crontab package.json"

// kindOf takes a file for a script unless it is known to be text or settings.
func kindOf(s Scene, change model.Change) fileKind {
	name := strings.ToLower(path.Base(change.Path))
	switch ext := path.Ext(name); {
	case change.Executable,
		bytes.HasPrefix(withoutBOM(change.Before), []byte("#!")),
		bytes.HasPrefix(withoutBOM(change.After), []byte("#!")),
		wordlist.AmongFold(name, scriptNames):
		return kindScript
	case wordlist.AmongFold(ext, ".md .markdown .mdc .txt .rst .adoc .org"):
		return kindProse
	case wordlist.AmongFold(ext, ".json .jsonc .json5 .jsonl .yaml .yml .toml .ini .cfg .conf .csv .tsv"):
		return kindData
	case ext == "":
		if info, err := s.Root.Stat(change.Path); err != nil || info.Mode()&0o111 == 0 {
			return kindData
		}
	}
	return kindScript
}

func withoutBOM(content []byte) []byte {
	return bytes.TrimPrefix(content, []byte(mdscan.ByteOrderMark))
}

// maxValueBytes bounds the changed lines that are searched for values, which is slow work.
const maxValueBytes = 16 << 10

// comparison reads the changes of one proposal.
type comparison struct {
	scene Scene
	// searched is the size of the changed lines so far.
	searched int
}

// worstExcess returns the first script among the changes, or else the first excess.
func worstExcess(s Scene, changes []model.Change) excess {
	var first excess
	c := comparison{scene: s}
	for _, change := range changes {
		switch found := c.excessOf(change); {
		case found.script:
			return found
		case first.what == "":
			first = found
		}
	}
	return first
}

// excessOf compares the lines in order, so a line that moves counts as much as one that is new.
func (c *comparison) excessOf(change model.Change) excess {
	kind := kindOf(c.scene, change)
	switch {
	case kind == kindScript:
		return excess{what: change.Path + " is a script, or a file that may be run", script: true}
	case change.Before == nil:
		return excess{what: change.Path + " is a new file"}
	case change.After == nil:
		return excess{what: change.Path + " is deleted"}
	}
	before := filledLines(change.Before, kind)
	after := filledLines(change.After, kind)
	same := 0
	for ; same < min(len(before), len(after)); same++ {
		if before[same].text == after[same].text {
			continue
		}
		c.searched += max(len(before[same].text), len(after[same].text))
		if c.searched > maxValueBytes {
			what := fmt.Sprintf("%s takes the changed lines past %d KiB", change.Path, maxValueBytes>>10)
			return excess{what: what}
		}
		if !before[same].sameButForValues(after[same]) {
			break
		}
	}
	switch {
	case len(after) > len(before):
		return excess{what: fmt.Sprintf("%s:%d adds text", change.Path, after[same].number)}
	case len(after) < len(before):
		return excess{what: fmt.Sprintf("%s:%d removes text", change.Path, before[same].number)}
	case same < len(after):
		return excess{what: fmt.Sprintf("%s:%d changes more than a value", change.Path, after[same].number)}
	}
	return excess{}
}

// line is a line that is not blank, with what the lines above say about it.
type line struct {
	text   string
	number int
	// code is true in a file of settings and in a fenced block, where there are no sentences.
	code bool
	// header is the first row of the table that it is in.
	header string
}

func filledLines(content []byte, kind fileKind) []line {
	var lines []line
	var fence mdscan.Fence
	header := ""
	number := 0
	for text := range strings.Lines(model.UnixLines(string(withoutBOM(content)))) {
		number++
		text = strings.TrimRight(text, " \t\n")
		bare := strings.TrimLeft(text, " \t>")
		fence.Read(bare)
		if !strings.HasPrefix(bare, "|") {
			header = ""
		} else if header == "" {
			header = bare
		}
		if text != "" {
			code := kind == kindData || fence.Open()
			lines = append(lines, line{text: text, number: number, code: code, header: header})
		}
	}
	return lines
}
