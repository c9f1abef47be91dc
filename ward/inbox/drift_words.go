package inbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/words"
	"familiar/ward/ledger"
)

// withFiles returns a drift item with these files, and the words that go with them.
func withFiles(item ledger.Item, versions []model.Version) ledger.Item {
	slices.SortFunc(versions, shallowFirst)
	item.Versions = versions
	item.Files = pathsOf(versions)
	item.Title = driftTitle(versions, item.Oversized)
	item.Why = fmt.Sprintf("%d files changed together behind the enforcer. Their committed versions "+
		"stay in force until you keep these, whole or file by file.", len(versions))
	if len(versions) == 1 {
		item.Why = item.Files[0] + " was " + verbOf(versions[0].Offered, item.Oversized) +
			" behind the enforcer. The committed version stays in force until you keep this one."
	}
	item.Alerts = nil
	for _, path := range item.Files {
		item.Alerts = append(item.Alerts, item.FileAlerts[path]...)
	}
	if len(item.Alerts) > mostAlerts && len(versions) > 1 {
		total := "There are " + words.Count(len(item.Alerts), "alert") + " in all."
		item.Alerts = append(item.Alerts[:mostAlerts], total)
	}
	return item
}

// shallowFirst orders files so that AGENTS.md or a SKILL.md is never buried under a skill's libraries.
func shallowFirst(a, b model.Version) int {
	return cmp.Or(strings.Count(a.Path, "/")-strings.Count(b.Path, "/"), strings.Compare(a.Path, b.Path))
}

func driftTitle(versions []model.Version, oversized bool) string {
	verb := verbOf(versions[0].Offered, oversized)
	if len(versions) == 1 {
		return model.FromHome(versions[0].Path) + " " + verb + " outside"
	}
	var places []string
	named := map[string]bool{}
	for _, v := range versions {
		if verbOf(v.Offered, false) != verb {
			verb = "changed"
		}
		if place := skillOf(v.Path); !named[place] {
			named[place] = true
			places = append(places, place)
		}
	}
	return fmt.Sprintf("%d files %s outside: %s", len(versions), verb, nameFew(places))
}

// nameFew names some files for a title, where a long way to the home folder would hide the name.
func nameFew(files []string) string {
	short := make([]string, len(files))
	for i, file := range files {
		short[i] = model.FromHome(file)
	}
	return words.Few(short)
}

func verbOf(s model.Step, oversized bool) string {
	switch {
	case oversized:
		return "made too large"
	case s.Before == "":
		return "created"
	case s.After == "":
		return "deleted"
	}
	return "changed"
}

func pathsOf(versions []model.Version) []string {
	paths := make([]string, len(versions))
	for i, v := range versions {
		paths[i] = v.Path
	}
	return paths
}
