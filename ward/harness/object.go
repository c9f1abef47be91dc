package harness

import (
	"maps"
	"slices"
)

// Object is a payload or a settings file, whose keys depend on the harness. A struct would
// not do: encoding/json fills one from keys in any letter case, which no harness does.
// A key that is missing, or holds another kind of value, reads as empty.
type Object map[string]any

// Text returns the text under a key.
func (o Object) Text(key string) string {
	text, _ := o[key].(string)
	return text
}

// First returns the value of the first of the keys that holds text.
func (o Object) First(keys ...string) (text string, found bool) {
	for _, key := range keys {
		if text, found = o[key].(string); found {
			return text, true
		}
	}
	return "", false
}

// All returns each different text under the keys, those in lists too, sorted. It does not look into objects.
func (o Object) All(keys ...string) []string {
	var texts []string
	for _, key := range keys {
		values, isList := o[key].([]any)
		if !isList {
			values = []any{o[key]}
		}
		for _, value := range values {
			if text, _ := value.(string); text != "" {
				texts = append(texts, text)
			}
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// Texts returns all the text in the object, however deep, and the switches that are on. Each comes
// as key=text, under the nearest key, since a credential and a rule know a value by its name.
func (o Object) Texts() []string {
	return appendTexts(nil, "", map[string]any(o))
}

// Child returns the object under a key.
func (o Object) Child(key string) Object {
	child, _ := o[key].(map[string]any)
	return child
}

// At returns the value under nested keys, of which there is at least one.
func (o Object) At(keys ...string) any {
	last := len(keys) - 1
	for _, key := range keys[:last] {
		o = o.Child(key)
	}
	return o[keys[last]]
}

func appendTexts(texts []string, key string, value any) []string {
	switch value := value.(type) {
	case string:
		if key != "" {
			value = key + "=" + value
		}
		if value != "" {
			texts = append(texts, value)
		}
	case bool:
		if value {
			texts = append(texts, key+"=true")
		}
	case []any:
		for _, element := range value {
			texts = appendTexts(texts, key, element)
		}
	case map[string]any:
		for _, inner := range slices.Sorted(maps.Keys(value)) {
			texts = appendTexts(texts, inner, value[inner])
		}
	}
	return texts
}
