package openclaw

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"familiar/model"
)

// The environment variables that move OpenClaw's folders.
const (
	HomeVariable      = "OPENCLAW_HOME"
	ProfileVariable   = "OPENCLAW_PROFILE"
	StateVariable     = "OPENCLAW_STATE_DIR"
	ConfigVariable    = "OPENCLAW_CONFIG_PATH"
	WorkspaceVariable = "OPENCLAW_WORKSPACE_DIR"
)

// environment holds the variables that OpenClaw's own files add to those of the process.
type environment map[string]string

func (e environment) get(name string) string {
	return strings.TrimSpace(cmp.Or(os.Getenv(name), e[name]))
}

func (e environment) home() string {
	home, _ := os.UserHomeDir()
	return absolute(cmp.Or(e.get(HomeVariable), home), home)
}

// path returns the absolute form of a path in a setting, or nothing if the setting is blank.
func (e environment) path(setting string) string {
	if setting = strings.TrimSpace(setting); setting == "" {
		return ""
	}
	return absolute(setting, e.home())
}

func absolute(path, home string) string {
	// It fails only with no working folder, and then nothing is found.
	path, _ = filepath.Abs(model.ExpandHome(path, home))
	return path
}

func (e environment) profileFolder() string {
	name := ".openclaw"
	if profile := e.get(ProfileVariable); profile != "" && !strings.EqualFold(profile, "default") {
		name += "-" + profile
	}
	return filepath.Join(e.home(), name)
}

// defaultWorkspace is the workspace where the configuration names none.
func (e environment) defaultWorkspace() string {
	state := cmp.Or(e.path(e.get(StateVariable)), e.profileFolder())
	return cmp.Or(e.path(e.get(WorkspaceVariable)), filepath.Join(state, "workspace"))
}

// locate returns the state folder and the configuration file. Neither need exist.
func (e environment) locate() (state, file string) {
	usual := []string{filepath.Join(e.home(), ".openclaw"), filepath.Join(e.home(), ".clawdbot")}
	folders := usual
	// `openclaw --profile` moves the state to the profile's folder, but the variable alone moves
	// only the workspace. Where the configuration lies shows which of the two is in use.
	profile := e.profileFolder()
	if named := e.path(e.get(StateVariable)); named != "" {
		folders = []string{named}
	} else if profile != usual[0] && (configIn(profile) != "" || configIn(usual...) == "") {
		folders = []string{profile}
	}
	state = cmp.Or(firstExisting(folders...), folders[0])
	return state, cmp.Or(e.path(e.get(ConfigVariable)), configIn(folders...), filepath.Join(state, "openclaw.json"))
}

func configIn(folders ...string) string {
	var files []string
	for _, folder := range folders {
		files = append(files, filepath.Join(folder, "openclaw.json"), filepath.Join(folder, "clawdbot.json"))
	}
	return firstExisting(files...)
}

func firstExisting(paths ...string) string {
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}
