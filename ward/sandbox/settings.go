package sandbox

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/redact"
)

const (
	// toolSettings are files in the home that builds need, and that may also hold a login.
	toolSettings = `.gitconfig .config/git/config .npmrc .yarnrc .yarnrc.yml .bunfig.toml .config/pnpm/rc
		.config/go/env .pip/pip.conf .config/pip/pip.conf .config/uv/uv.toml .config/pypoetry/config.toml .condarc
		.cargo/config .cargo/config.toml .config/mise/config.toml .bundle/config .gemrc`
	// settingsVariables name such a file.
	settingsVariables = "GIT_CONFIG_GLOBAL GOENV NPM_CONFIG_USERCONFIG npm_config_userconfig PIP_CONFIG_FILE UV_CONFIG_FILE"
)

var (
	// secretSetting is a name that is given a secret, in any of the formats of toolSettings.
	secretSetting = regexp.MustCompile(`(?i)(token|passw(or)?d|pass|secret|(api|account|access).?key|_auth|authident|` +
		`extraheader)["']?\s*[=:]|:_auth|^\s*BUNDLE_\w+__(COM|ORG|IO|NET|DEV)\b|\bbearer\s+\S`)
	// signingSetting has git sign what it makes.
	signingSetting = regexp.MustCompile(`(?i)^\s*gpgsign\b`)
	// gitReference is a setting of git's that names another file or a folder.
	gitReference = regexp.MustCompile(
		`(?im)^\s*(path|excludesfile|attributesfile|hookspath|template|templatedir|sslcainfo)\s*=\s*"?([^"\r\n]*[^"\s])`)
)

// showToolSettings shows the settings of git and of the toolchains, and the files that git's refer to.
func (l *layout) showToolSettings() error {
	var files []string
	for rel := range strings.FieldsSeq(toolSettings) {
		files = append(files, l.inHome(rel))
	}
	files = append(files, pathsIn(settingsVariables)...)
	// The list grows as it is read.
	for i := 0; i < len(files); i++ {
		text, err := l.showSettings(files[i])
		if err != nil {
			return err
		}
		for _, reference := range gitReference.FindAllStringSubmatch(text, -1) {
			path := model.ExpandHome(reference[2], l.home)
			if !filepath.IsAbs(path) {
				path = filepath.Join(filepath.Dir(files[i]), path)
			}
			if !strings.EqualFold(reference[1], "path") {
				l.showPart(path)
			} else if !isDir(path) && !slices.Contains(files, path) {
				files = append(files, path)
			}
		}
	}
	return nil
}

// showSettings shows a file, or a copy without its credentials, and returns its text.
func (l *layout) showSettings(path string) (string, error) {
	text := readSettings(path)
	if text == "" {
		return "", nil
	}
	real := realPath(path)
	l.view.show(path)
	harmless := l.withoutCredentials(real, text)
	if harmless == text || l.view.accessTo(real) != readOnly {
		return text, nil
	}
	copied, err := l.keep(harmless)
	l.view[real] = mount{source: copied}
	return text, err
}

// readSettings returns nothing for a file that its program could not read either.
func readSettings(path string) string {
	content, _ := model.ReadFile(path, model.MaxDocumentBytes)
	return string(content)
}

// withoutCredentials drops the lines of a file that hold a secret, unless the person shared it.
// Those that have git sign go too while the keys are hidden, since no commit could be made.
func (l *layout) withoutCredentials(real, text string) string {
	if slices.Contains(l.shared, real) {
		return text
	}
	canSign := l.isShared(realPath(l.inHome(".gnupg"))) || l.isShared(realPath(l.inHome(".ssh")))
	var kept strings.Builder
	setting := ""
	for line := range strings.Lines(text) {
		if setting += withoutLogins(line); strings.HasSuffix(strings.TrimRight(line, "\r\n"), `\`) {
			continue
		}
		isHeading := strings.HasPrefix(setting, "[") && strings.HasSuffix(strings.TrimSpace(setting), "]")
		if isHeading || !holdsSecret(setting) && (canSign || !signingSetting.MatchString(setting)) {
			kept.WriteString(setting)
		}
		setting = ""
	}
	return kept.String()
}

func holdsSecret(text string) bool {
	return secretSetting.MatchString(text) || len(redact.Credentials("", text)) > 0
}

// keep stores a text for the length of the run, and returns its file.
func (l *layout) keep(text string) (string, error) {
	f, err := os.CreateTemp(l.copies, "")
	if err != nil {
		return "", err
	}
	defer f.Close()
	if _, err := f.WriteString(text); err != nil {
		return "", err
	}
	return f.Name(), nil
}
