package ward

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

const defaultTimeout = 120 * time.Second

// readExtensions reads the tables that the RFC leaves open, and checks what only matters at run time.
func (w *Ward) readExtensions(root node) {
	w.checkPaths(root.at("protected").at("files"))
	w.checkPaths(root.at("editable").at("paths"))
	w.checkPaths(root.at("editable").at("patterns"))
	w.readRegions(root.at("regions"), root.at("editable").at("harness_blocks"))
	w.readRegression(root.at("regression"))
	w.readProbes(root.at("probes"))
}

const useRelativePath = "write a path relative to the workspace"

// checkPaths refuses a broken glob. An entry outside the workspace is only a fault.
func (w *Ward) checkPaths(list node) {
	for _, item := range list.items(0) {
		entry := item.text(0)
		if inside(entry) {
			checkGlob(item, entry)
			continue
		}
		message := fmt.Sprintf("%q is not inside the workspace, so the entry has no effect", entry)
		w.faults = append(w.faults, item.problem(list.name, message, useRelativePath))
	}
}

func (w *Ward) readProbes(table node) {
	const example = `command = ["claude", "-p"], or another program that answers a question on stdin`
	table.only("command", "timeout_seconds")
	if command := readCommand(table.require("command", example)); command != nil {
		w.Probes = &Probes{Command: command, Timeout: readTimeout(table)}
	}
}

// inside reports whether a path, as written, stays within the workspace.
func inside(entry string) bool {
	clean := path.Clean(entry)
	return entry != "" && !path.IsAbs(entry) && !strings.HasPrefix(entry, "~/") &&
		clean != ".." && !strings.HasPrefix(clean, "../")
}

func checkGlob(item node, entry string) {
	if !doublestar.ValidatePattern(entry) {
		item.violates("glob", fmt.Sprintf("is not a valid glob: %q", entry),
			`close its brackets, or put \ before them`)
	}
}

// readRegions binds each declared block to files: as the table says, or else as built in.
func (w *Ward) readRegions(table, declared node) {
	known := setOf(w.blocks)
	for _, block := range table.keys() {
		n := table.at(block)
		if n.isTable() {
			n.violates("type", "is a table",
				`put a block name with a dot in quotes, as in "system_prompt.recovery" = ["…"]`)
		} else if !known[block] {
			n.violates("block", "is not in editable.harness_blocks", "add it there, or correct the name")
		}
	}
	for _, item := range declared.items(0) {
		block := item.text(0)
		bindings := builtinRegions(block)
		// An unquoted name with a dot was reported above, as a table under its first part.
		firstPart, _, _ := strings.Cut(block, ".")
		if own := table.at(block); own.present() {
			bindings = readBindings(own)
		} else if bindings == nil && !table.at(firstPart).present() {
			item.report("regions", fmt.Sprintf("block %q is bound to no file", block),
				fmt.Sprintf(`add %q = ["FILE"] under [regions]`, block))
		}
		for _, binding := range bindings {
			w.regions = append(w.regions, newRegion(block, binding))
		}
	}
}

// readBindings reads a list of files and sections, such as ["skills/", "TOOLS.md#Grants"].
func readBindings(list node) []string {
	var bindings []string
	for _, entry := range list.items(1) {
		binding := entry.text(1)
		file, _ := splitSection(binding)
		checkGlob(entry, file)
		if binding != "" && !inside(file) {
			entry.violates("path", "is not inside the workspace", useRelativePath)
		}
		bindings = append(bindings, binding)
	}
	return bindings
}

func (w *Ward) readRegression(table node) {
	table.only("commands", "expect", "timeout_seconds")
	suite := &Regression{Timeout: readTimeout(table)}
	for _, command := range table.at("commands").items(0) {
		suite.Commands = append(suite.Commands, readCommand(command))
	}
	for _, entry := range table.at("expect").items(0) {
		entry.only("file", "matches", "absent")
		file := entry.require("file", `file = "TOOLS.md"`)
		name := file.text(1)
		if name != "" && !inside(name) {
			file.violates("path", "is not inside the workspace", useRelativePath)
		}
		if !entry.at("absent").present() {
			entry.require("matches", "matches = '…' or absent = '…', with a regular expression")
		}
		suite.Expects = append(suite.Expects, Expect{
			File:    path.Clean(name),
			Matches: readRegexp(entry.at("matches")),
			Absent:  readRegexp(entry.at("absent")),
		})
	}
	if len(suite.Commands)+len(suite.Expects) > 0 {
		w.Regression = suite
	}
}

func readTimeout(table node) time.Duration {
	return cmp.Or(readDuration(table.at("timeout_seconds"), time.Second), defaultTimeout)
}

func readCommand(n node) []string {
	if n.isText() {
		n.violates("type", "must be a list of words",
			`write it like ["make", "check"], or ["sh", "-c", "…"] for a shell`)
		return nil
	}
	return n.texts(1, 0)
}

func readRegexp(n node) *regexp.Regexp {
	source := n.text(1)
	if source == "" {
		return nil
	}
	compiled, err := regexp.Compile(source)
	if err != nil {
		n.violates("pattern", "does not compile: "+err.Error(),
			"write it in RE2 syntax, between single quotes")
	}
	return compiled
}
