package openclaw

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"familiar/model"
)

const (
	includeKey      = "$include"
	maxIncludeDepth = 10
)

// readTree decodes a file of the configuration, with all that it includes.
func readTree(file string, depth int) (any, error) {
	if depth > maxIncludeDepth {
		return nil, fmt.Errorf("%s includes itself, or is included more than %d deep", file, maxIncludeDepth)
	}
	content, err := model.ReadFile(file, maxFileBytes)
	if err != nil {
		return nil, err
	}
	plain := plainJSON(model.Text(content))
	var tree any
	if syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal(plain, &tree)); bad {
		line := 1 + bytes.Count(plain[:max(syntax.Offset-1, 0)], []byte("\n"))
		return nil, fmt.Errorf("%s:%d is not valid JSON5", file, line)
	}
	return withIncludes(tree, file, depth)
}

func withIncludes(tree any, file string, depth int) (_ any, err error) {
	if list, isList := tree.([]any); isList {
		for i := range list {
			if list[i], err = withIncludes(list[i], file, depth); err != nil {
				return nil, err
			}
		}
	}
	object, isObject := tree.(map[string]any)
	if !isObject {
		return tree, nil
	}
	named, includes := object[includeKey]
	delete(object, includeKey)
	for key := range object {
		if object[key], err = withIncludes(object[key], file, depth); err != nil {
			return nil, err
		}
	}
	if !includes {
		return object, nil
	}
	included, err := readIncluded(named, file, depth)
	if len(object) == 0 {
		return included, err
	}
	return merged(included, object), err
}

// readIncluded reads the file, or merges the list of files, that an $include names.
func readIncluded(named any, file string, depth int) (tree any, err error) {
	switch named := named.(type) {
	case string:
		if !filepath.IsAbs(named) {
			named = filepath.Join(filepath.Dir(file), named)
		}
		return readTree(named, depth+1)
	case []any:
		for _, one := range named {
			next, err := readIncluded(one, file, depth)
			if err != nil {
				return nil, err
			}
			tree = merged(tree, next)
		}
		return tree, nil
	}
	return nil, fmt.Errorf("%s has an %s that names no file", file, includeKey)
}

// merged joins objects key by key and lists end to end. Of any other two values, the later wins.
func merged(earlier, later any) any {
	switch earlier := earlier.(type) {
	case []any:
		if later, isList := later.([]any); isList {
			return append(earlier, later...)
		}
	case map[string]any:
		if later, isObject := later.(map[string]any); isObject {
			for key, value := range later {
				earlier[key] = merged(earlier[key], value)
			}
			return earlier
		}
	}
	return later
}
