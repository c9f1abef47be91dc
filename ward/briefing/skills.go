package briefing

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"familiar/model"
	"familiar/model/mdscan"
	"familiar/model/words"
	"familiar/ward/store"
)

const (
	skillsDir = "skills"
	// skillHead is how much of a skill is read for its summary, and maxSummary how much of that is shown.
	skillHead  = 16 << 10
	maxSummary = 240
)

// skillList names each approved skill and says what it is for. It stops once it is longer than limit.
func skillList(view store.View, limit int) (string, error) {
	var files []string
	for file := range view.Policy.Committed {
		if isSkill(file) {
			files = append(files, file)
		}
	}
	if len(files) == 0 {
		return "", nil
	}
	slices.Sort(files)
	drifted := driftedFiles(view)
	var list strings.Builder
	fmt.Fprintf(&list, "When a task fits one of these, first read its file under %s/.\n", view.Paths.Workspace)
	for _, file := range files {
		if list.Len() > 3*limit { // a unit is at most three bytes
			break
		}
		text, err := committedText(view, file)
		if err != nil {
			return "", err
		}
		summary := store.Excerpt(skillSummary(text), maxSummary)
		if drifted[file] {
			summary = "do not use it; the file has a change that your person has not accepted"
		}
		fmt.Fprintf(&list, "- %s: %s\n", words.OneLine(file), summary)
	}
	return list.String(), nil
}

// isSkill is true of a SKILL.md at any depth of skills/, and of any Markdown file at its top but a README.
func isSkill(file string) bool {
	below, inside := strings.CutPrefix(strings.ToLower(file), skillsDir+"/")
	atTop := !strings.Contains(below, "/") && model.IsMarkdown(below) && below != "readme.md"
	return inside && (atTop || path.Base(below) == "skill.md")
}

func driftedFiles(view store.View) map[string]bool {
	drifted := map[string]bool{}
	for _, item := range view.Waiting() {
		if item.Kind == model.KindDrift {
			for _, file := range item.Files {
				drifted[file] = true
			}
		}
	}
	return drifted
}

// skillSummary returns the description in a skill's front matter or, with none, its opening words.
func skillSummary(text string) string {
	front, body := mdscan.CutFrontMatter(strings.TrimSpace(model.UnixLines(text[:min(len(text), skillHead)])))
	var described struct{ Description string }
	if yaml.Unmarshal([]byte(front), &described) != nil {
		// Many are not quite YAML, as with a colon in the description.
		_, after, _ := strings.Cut(front, "description:")
		described.Description = mdscan.FirstLine(after)
	}
	return words.OneLine(cmp.Or(strings.TrimSpace(described.Description), strings.TrimLeft(body, "#\n ")))
}
