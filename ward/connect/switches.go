package connect

import (
	"path/filepath"
	"slices"
	"strings"

	"familiar/model"
	"familiar/ward/harness"
)

const switchedOff = "false"

// Switch is a setting of the person's that connecting turned off, and that disconnecting puts back.
type Switch struct {
	// Key has dots between nested keys.
	Key string `json:"key"`
	// Was is the value as it was written, and empty if there was none.
	Was string `json:"was,omitempty"`
}

// switchOff turns off the settings with which the harness would go round a ward, if there is one.
// It returns them after the earlier ones. They are no part of the wiring: to turn one on again is no fault.
func (c Connection) switchOff(p part, text string, earlier []Switch) (string, []Switch, error) {
	settings, isJSON := p.editor.(jsonPart)
	if !isJSON || !exists(filepath.Join(c.Workspace, model.WardFile)) {
		return text, earlier, nil
	}
	switches := slices.Clone(earlier)
	for _, key := range settings.OffUnderWard {
		doc, err := parseDocument(text, settings.JSON5)
		if err != nil {
			return "", nil, err
		}
		was := doc.written(key)
		if was == switchedOff {
			continue
		}
		if text, err = settings.set(doc, key, switchedOff); err != nil {
			return "", nil, err
		}
		switches = slices.DeleteFunc(switches, func(s Switch) bool { return s.Key == key })
		switches = append(switches, Switch{key, was})
	}
	return text, switches, nil
}

// without is remove, with the switches put back first. One that the person has set since stays.
func (p part) without(text string, switches []Switch) (rest string, blank bool, err error) {
	settings, _ := p.editor.(jsonPart)
	for _, s := range switches {
		doc, err := parseDocument(text, settings.JSON5)
		if err != nil || doc.written(s.Key) != switchedOff {
			continue // remove reports a file that cannot be read
		}
		if s.Was == "" {
			text = doc.unset(s.Key)
		} else if text, err = settings.set(doc, s.Key, s.Was); err != nil {
			return "", false, err
		}
	}
	return p.remove(text)
}

// set writes a value under a key, and makes the objects that lead to it.
func (p jsonPart) set(doc document, key, value string) (string, error) {
	names := strings.Split(key, ".")
	if old := doc.find(names...); old != nil {
		return doc.text[:old.StartOffset] + value + doc.text[old.EndOffset:], nil
	}
	for _, name := range slices.Backward(names) {
		value = "{" + harness.Quote(name) + ":" + value + "}"
	}
	p.For = func(harness.JSONFile) string { return value }
	return p.add(doc.text)
}

// written returns the text of the value under a key, or nothing if there is none.
func (d document) written(key string) string {
	if value := d.find(strings.Split(key, ".")...); value != nil {
		return d.text[value.StartOffset:value.EndOffset]
	}
	return ""
}

// unset deletes a key that is there, with the objects that hold nothing else.
func (d document) unset(key string) string {
	names := strings.Split(key, ".")
	last := len(names) - 1
	for last > 0 && len(items(d.find(names[:last]...))) == 1 {
		last--
	}
	holder := d.find(names[:last]...)
	return d.delete(holder, member(items(holder), names[last]))
}
