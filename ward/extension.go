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
	for _, list := range []node{root.at("protected").at("files"), root.at("editable").at("paths"), root.at("editable").at("patterns")} {
		for _, item := range list.items(0) {
			if entry := item.text(0); !inside(entry) {
				w.faults = append(w.faults, item.problem(list.name,
					fmt.Sprintf("%q is not inside the workspace, so the entry has no effect", entry), "write a path relative to the workspace"))
			} else {
				checkGlob(item, entry)
			}
		}
	}
	w.readRegions(root.at("regions"), root.at("editable").at("harness_blocks"))
	w.readRegression(root.at("regression"))

	probes := root.at("probes")
	probes.only("command", "timeout_seconds")
	if command := readCommand(probes.require("command", `command = ["claude", "-p"], or another program that answers a question on stdin`)); command != nil {
		w.Probes = &Probes{Command: command, Timeout: timeout(probes)}
	}
}

func inside(entry string) bool {
	clean := path.Clean(entry)
	return entry != "" && !path.IsAbs(entry) && !strings.HasPrefix(entry, "~/") && clean != ".." && !strings.HasPrefix(clean, "../")
}

func checkGlob(item node, entry string) {
	if !doublestar.ValidatePattern(entry) {
		item.violates("glob", fmt.Sprintf("is not a valid glob: %q", entry), `close its brackets, or put \ before them`)
	}
}

func (w *Ward) readRegions(table, declared node) {
	known := setOf(w.blocks)
	for _, block := range table.keys() {
		n := table.at(block)
		if _, dotted := n.value.(map[string]any); dotted {
			n.violates("type", "is a table", `put a block name with a dot in quotes, as in "system_prompt.recovery" = ["…"]`)
		} else if !known[block] {
			n.violates("block", "is not in editable.harness_blocks", "add it there, or correct the name")
		}
	}
	for _, item := range declared.items(0) {
		block := item.text(0)
		places := builtinRegions(block)
		if own := table.at(block); own.present() {
			places = nil
			for _, entry := range own.items(1) {
				place := entry.text(1)
				file, _ := splitSection(place)
				if checkGlob(entry, file); place != "" && !inside(file) {
					entry.violates("path", "is not inside the workspace", "write a path relative to the workspace")
				}
				places = append(places, place)
			}
		} else if places == nil && !table.at(strings.Split(block, ".")[0]).present() {
			item.report("regions", fmt.Sprintf("block %q is bound to no file", block), fmt.Sprintf(`add %q = ["FILE"] under [regions]`, block))
		}
		for _, place := range places {
			w.regions = append(w.regions, newRegion(block, place))
		}
	}
}

func (w *Ward) readRegression(table node) {
	table.only("commands", "expect", "timeout_seconds")
	suite := &Regression{Timeout: timeout(table)}
	for _, command := range table.at("commands").items(0) {
		suite.Commands = append(suite.Commands, readCommand(command))
	}
	for _, entry := range table.at("expect").items(0) {
		entry.only("file", "matches", "absent")
		file := entry.require("file", `file = "TOOLS.md"`)
		name := file.text(1)
		if name != "" && !inside(name) {
			file.violates("path", "is not inside the workspace", "write a path relative to the workspace")
		}
		if !entry.at("absent").present() {
			entry.require("matches", "matches = '…' or absent = '…', with a regular expression")
		}
		suite.Expects = append(suite.Expects, Expect{path.Clean(name), readRegexp(entry.at("matches")), readRegexp(entry.at("absent"))})
	}
	if len(suite.Commands)+len(suite.Expects) > 0 {
		w.Regression = suite
	}
}

func timeout(table node) time.Duration {
	return cmp.Or(wait(table.at("timeout_seconds"), time.Second), defaultTimeout)
}

func readCommand(n node) []string {
	if _, isText := n.value.(string); isText {
		n.violates("type", "must be a list of words", `write it like ["make", "check"], or ["sh", "-c", "…"] for a shell`)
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
		n.violates("pattern", "does not compile: "+err.Error(), "write it in RE2 syntax, between single quotes")
	}
	return compiled
}
