package notes

import (
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"familiar/memory"
	"familiar/model"
	"familiar/model/mdscan"
)

// hermesAllowance returns the cap on one of Hermes's two files. Hermes loads a file that is
// over it, but can add nothing more.
func (l Layout) hermesAllowance(file string) model.Allowance {
	var config struct {
		Memory struct {
			MemoryLimit int `yaml:"memory_char_limit"`
			UserLimit   int `yaml:"user_char_limit"`
		}
	}
	// Hermes, too, uses its defaults when the file does not load.
	content, _ := model.ReadFile(filepath.Join(l.Workspace, model.HermesConfigFile), model.MaxConfigBytes)
	_ = yaml.Unmarshal(content, &config)
	allowance := model.Allowance{Limit: 2200, Unit: model.Characters, Whole: true, Source: "Hermes's default"}
	configured := config.Memory.MemoryLimit
	key := "memory_char_limit"
	if file != l.Main {
		allowance.Limit = 1375
		configured = config.Memory.UserLimit
		key = "user_char_limit"
	}
	if configured > 0 {
		allowance.Limit = configured
		allowance.Source = "Hermes's " + key
	}
	return allowance
}

// readEntries reads a file in Hermes's syntax: plain text, cut at each separator line.
func (d *Document) readEntries() {
	lines := mdscan.LineCounter{Text: d.Text}
	names := memory.NewNamer(notePrefix, d.file.scope, 0)
	add := func(start, end int) {
		text := strings.TrimSpace(d.Text[start:end])
		if text == "" {
			return
		}
		start += strings.Index(d.Text[start:end], text)
		n := Note{File: d.file.Path, Text: model.UnixLines(text), Kind: memory.KindProse, start: start}
		n.end = start + len(text)
		n.ID = names.Name("", n.Text)
		n.Line = lines.Line(n.start)
		n.EndLine = lines.Line(n.end)
		d.Notes = append(d.Notes, n)
	}
	start := 0
	at := 0
	for line := range strings.Lines(d.Text) {
		if strings.TrimRight(line, "\r\n") == model.EntrySeparator {
			add(start, at)
			start = at + len(line)
		}
		at += len(line)
	}
	add(start, at)
}

// entryText returns text fit to be one entry: no line of it separates entries.
func entryText(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if strings.TrimSpace(line) == model.EntrySeparator {
			lines[i] = `\` + model.EntrySeparator
		}
	}
	return strings.Join(lines, "\n")
}

// replaceEntries takes entries out, and puts text in the place of the first, or else at the end.
// With no text it only takes them out.
func (e editor) replaceEntries(gone []Note, text string) Edited {
	isGone := Document{Notes: gone}.IDs()
	var entries, removed []string
	written := -1
	for _, n := range e.Notes {
		if !isGone[n.ID] {
			entries = append(entries, e.raw[n.start:n.end])
			continue
		}
		removed = append(removed, e.raw[n.start:n.end])
		written = len(entries)
	}
	separator := e.eol + model.EntrySeparator + e.eol
	edited := Edited{Removed: []byte(strings.Join(removed, separator))}
	if text != "" {
		if written < 0 {
			written = len(entries)
		}
		edited.Added = []byte(strings.ReplaceAll(text, "\n", e.eol))
		entries = slices.Insert(entries, written, string(edited.Added))
	}
	after := strings.Join(entries, separator)
	if after != "" {
		after += e.raw[len(mdscan.TrimEnd(e.raw)):]
	}
	edited.Content = e.content(after)
	if text != "" {
		parsed := Document{Text: mdscan.WithoutLoneReturns(after), file: e.file}
		parsed.readEntries()
		edited.ID = parsed.Notes[written].ID
		edited.Line = parsed.Notes[written].Line
	}
	return edited
}
