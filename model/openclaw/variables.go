package openclaw

import (
	"cmp"
	"path/filepath"
	"strings"

	"familiar/model"
)

// readEnvironment reads the files of variables that OpenClaw reads before its configuration.
func readEnvironment() environment {
	e := environment{}
	usual := filepath.Join(e.home(), ".openclaw")
	folder := usual
	switch state, file := e.locate(); {
	case e.get(StateVariable) != "" || state != usual && state == e.profileFolder():
		folder = state
	case e.get(ConfigVariable) != "":
		folder = filepath.Dir(file)
	}
	files := []string{filepath.Join(folder, ".env")}
	if folder == usual || e.get(StateVariable) == "" && folder != e.profileFolder() {
		files = append(files, filepath.Join(e.home(), ".config", "openclaw", "gateway.env"))
	}
	for _, file := range files {
		content, _ := model.ReadFile(file, model.MaxConfigBytes) // OpenClaw also goes on without it
		for name, value := range parseDotEnv(model.Text(content)) {
			e.add(name, value)
		}
	}
	return e
}

// add sets a variable that has no value yet.
func (e environment) add(name, value string) { e[name] = cmp.Or(e[name], value) }

func parseDotEnv(text string) map[string]string {
	variables := map[string]string{}
	for line := range strings.Lines(model.UnixLines(text)) {
		name, value, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		value = strings.TrimSpace(value)
		end := "#"
		if strings.IndexAny(value, "\"'`") == 0 {
			end = value[:1]
			value = value[1:]
		}
		variables[strings.TrimSpace(name)], _, _ = strings.Cut(value, end)
	}
	return variables
}

// addSettings adds the variables in the configuration's `env`, where those under `vars` come last.
func (e environment) addSettings(settings map[string]any) {
	nested, _ := settings["vars"].(map[string]any)
	for _, variables := range []map[string]any{settings, nested} {
		for name, value := range variables {
			if text, ok := value.(string); ok && !strings.Contains(text, "${") {
				e.add(name, text)
			}
		}
	}
}

// expand replaces each ${NAME} that has a value, and returns the names. $${NAME} stands for itself.
func (e environment) expand(setting string) (expanded string, names []string) {
	for {
		before, rest, _ := strings.Cut(setting, "${")
		name, after, closed := strings.Cut(rest, "}")
		switch {
		case !closed:
			return expanded + setting, names
		case !isVariableName(name):
			expanded += before + "${"
			after = rest
		case strings.HasSuffix(before, "$"):
			expanded += before + "{" + name + "}"
		default:
			expanded += before + cmp.Or(e.get(name), "${"+name+"}")
			names = append(names, name)
		}
		setting = after
	}
}

func isVariableName(name string) bool {
	return name != "" && name[0] > '9' && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") == ""
}
