package habits

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"

	"familiar/model"
	"familiar/model/words"
)

const (
	levelHard    = "hard"
	levelDefault = "reminder"
	maxNameBytes = 200
)

// The checks that a step can name.
const (
	stepPattern = "block_command_pattern"
	stepProgram = "executable_and_present"
	stepSecret  = "block_secret_leak"
)

// readHabit returns the habit in a file, and the rules that it enforces.
func readHabit(f *yamlFile) (habit model.Habit, rules []model.Rule, ok bool) {
	top := f.respell(f.fields(f.root, ""), "enforcement", "level", "steps")
	if len(top) == 0 {
		if len(f.problems) == 0 {
			f.note(&yaml.Node{Line: 1}, "name", "the file holds no habit",
				"give it a name and a prompt, or delete it")
		}
		return habit, nil, false
	}
	if top.get("behaviour") == nil {
		f.respell(top, "behavior")
	}
	behavior := f.respell(f.fields(top.get("behavior", "behaviour"), "behavior"), "steps")
	steps := f.list(cmp.Or(behavior.get("steps"), top.get("steps")))
	assert := cmp.Or(behavior.get("assert"), top.get("correct_action"), behavior.get("correct_action"))
	habit = model.Habit{
		Name:     readName(f, top),
		File:     f.path,
		Prompt:   f.prose(cmp.Or(top.get("prompt"), behavior.get("prompt"))),
		Level:    readLevel(f, top, len(steps) > 0),
		Assert:   f.prose(assert),
		Evidence: f.proseList(cmp.Or(behavior.get("evidence"), top.get("evidence"))),
		Logic:    f.prose(cmp.Or(behavior.get("logic"), top.get("logic"))),
	}
	if len(habit.Name) > maxNameBytes {
		f.fail(cmp.Or(top.get("name"), f.root), "name",
			fmt.Sprintf("the name is over the limit of %d bytes", maxNameBytes), "shorten it")
		return habit, nil, false
	}
	if habit.Level == levelHard {
		for _, step := range steps {
			rules = append(rules, readStep(f, habit.Name, step)...)
		}
	} else if len(steps) > 0 {
		f.note(steps[0], "behavior.steps", "steps have no effect at level "+habit.Level,
			"set enforcement.level to hard to enforce them")
	}
	return habit, rules, true
}

// readName falls back on the name of the file.
func readName(f *yamlFile, top fields) string {
	written := f.text(top.get("name"), "name")
	stem := strings.TrimSuffix(path.Base(f.path), path.Ext(f.path))
	return cmp.Or(words.OneLine(written), words.OneLine(stem), "habit")
}

// readLevel returns how strictly a habit is enforced. One with steps and an unreadable level
// counts as hard, since no other level runs them.
func readLevel(f *yamlFile, top fields, hasSteps bool) string {
	const fix = "use reminder, should, must or hard"
	doubtful := levelDefault
	if hasSteps {
		doubtful = levelHard
	}
	enforcement := top.get("enforcement")
	node := enforcement
	if node != nil && node.Kind != yaml.ScalarNode {
		node = f.respell(f.fields(node, "enforcement"), "level").get("level")
	}
	node = cmp.Or(node, top.get("level"))
	written := f.text(node, "enforcement.level")
	if written == "" {
		if enforcement == nil || !hasSteps {
			return levelDefault
		}
		f.slip(enforcement, "enforcement.level",
			"enforcement has no level, so the habit counts as hard", fix)
		return levelHard
	}
	level, ok := f.word(node, "enforcement.level", written, levelHard, "must", "should", levelDefault)
	if ok {
		return level
	}
	f.slip(node, "enforcement.level",
		quoteOdd(written)+" is not a level, so the habit counts as "+doubtful, fix)
	return doubtful
}

// readStep returns the rules for one step of a hard habit.
func readStep(f *yamlFile, habit string, step *yaml.Node) []model.Rule {
	rule := model.Rule{Layer: model.LayerHabit, Effect: model.Deny, Name: habit, File: f.path, Line: step.Line}
	var keys fields
	check := step
	if step.Kind != yaml.ScalarNode {
		keys = f.respell(f.fields(step, "a step"), "check")
		check = keys.get("check")
	}
	written := f.text(check, "check")
	name, _ := f.word(step, "check", written, stepPattern, stepProgram, stepSecret)
	switch name {
	case stepPattern:
		rules := f.patternRules(rule, keys.get("pattern", "patterns"), "pattern")
		if len(rules) == 0 {
			f.fail(step, "pattern", "this step names no command to block",
				"add a line such as `pattern: git push --force`")
		}
		return rules
	case stepProgram:
		rule.Check = model.CheckProgram
		rule.Pattern = cmp.Or(f.text(keys.get("binary"), "binary"),
			strings.TrimPrefix(f.text(keys.get("name"), "name"), "validate_"))
		if rule.Pattern == "" {
			f.fail(step, "binary", "this step names no program", "add a line such as `binary: git`")
			return nil
		}
	case stepSecret:
		rule.Check = model.CheckSecret
		rule.Pattern = "a literal credential"
	default:
		f.slip(step, "check", "this step has no effect: "+quoteOdd(written)+" is not a check",
			"use block_command_pattern, executable_and_present or block_secret_leak")
		return nil
	}
	return []model.Rule{rule}
}

// patternRules returns a copy of rule for each pattern in a list.
func (f *yamlFile) patternRules(rule model.Rule, list *yaml.Node, key string) []model.Rule {
	var rules []model.Rule
	for _, entry := range f.list(list) {
		rule.Check = model.CheckPattern
		rule.Pattern = f.text(entry, key)
		rule.File = f.path
		rule.Line = entry.Line
		if rule.Pattern != "" {
			rules = append(rules, f.withPlainPatterns(rule, entry, key)...)
		}
	}
	return rules
}
