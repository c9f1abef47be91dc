package connect

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"familiar/model"
	"familiar/model/words"
)

// Service is a workspace's enforcer as a systemd user unit or a launchd job.
type Service struct {
	// Path is its file. Start and Stop are the commands to run after writing it and before removing it.
	Path        string
	Start, Stop [][]string
	// Halt stops it until the next login.
	Halt [][]string
	// Loaded, if set, succeeds for as long as the job is still there. Stop can return before it has gone.
	Loaded [][]string
	// Logs is the command that shows what it printed.
	Logs string

	name    string
	launchd bool
	session string
	desktop []string
	paths   model.Paths
}

// ServiceFor returns the workspace's service on the system that goos names.
func ServiceFor(goos string, paths model.Paths) Service {
	id := filepath.Base(paths.State)
	if goos == "darwin" {
		installed, _ := launchdJob(paths, true).Installed() // one that cannot be read is as good as none
		return launchdJob(paths, !bytes.Contains(installed, []byte(backgroundOnly)))
	}
	name := "familiar-" + id + ".service"
	return Service{
		Path:  filepath.Join(filepath.Dir(model.ConfigDir()), "systemd", "user", name),
		name:  name,
		paths: paths,
		Start: [][]string{{"systemctl", "--user", "daemon-reload"}, {"systemctl", "--user", "enable", "--now", name}},
		Stop:  [][]string{{"systemctl", "--user", "disable", "--now", name}},
		Halt:  [][]string{{"systemctl", "--user", "stop", name}},
		Logs:  "journalctl --user -u " + name,
	}
}

// backgroundOnly makes launchd load a job in the user's domain, which needs nobody at the screen.
const backgroundOnly = "\n  <key>LimitLoadToSessionType</key><string>Background</string>"

func launchdJob(paths model.Paths, hasDesktop bool) Service {
	home, _ := os.UserHomeDir()
	name := "familiar.enforcer." + filepath.Base(paths.State)
	path := filepath.Join(home, "Library", "LaunchAgents", name+".plist")
	desktop := fmt.Sprintf("gui/%d", os.Getuid())
	domain := desktop
	session := ""
	if !hasDesktop {
		domain = fmt.Sprintf("user/%d", os.Getuid())
		session = backgroundOnly
	}
	return Service{
		Path:    path,
		name:    name,
		launchd: true,
		session: session,
		paths:   paths,
		Start:   [][]string{{"launchctl", "bootstrap", domain, path}},
		Stop:    [][]string{{"launchctl", "bootout", domain + "/" + name}},
		Halt:    [][]string{{"launchctl", "bootout", domain + "/" + name}},
		Loaded:  [][]string{{"launchctl", "print", domain + "/" + name}},
		Logs:    words.Shell("tail", launchdLog(paths)),
		desktop: []string{"launchctl", "print", desktop},
	}
}

// Next returns the service to install now, given a way to see whether commands succeed.
// A Mac that is reached only by SSH has no desktop domain.
func (s Service) Next(succeeds func([][]string) bool) Service {
	if !s.launchd {
		return s
	}
	return launchdJob(s.paths, succeeds([][]string{s.desktop}))
}

func launchdLog(paths model.Paths) string { return filepath.Join(paths.State, "service.log") }

// Installed returns the service's file, or nil if it has none.
func (s Service) Installed() ([]byte, error) { return readSettings(s.Path) }

// Definition is the file that runs argv, with what it needs of environ.
func (s Service) Definition(argv, environ []string) []byte {
	pinned := pinnedVariables(s.paths, environ)
	if s.launchd {
		return s.plist(argv, pinned)
	}
	return s.unit(argv, pinned)
}

func (s Service) unit(argv, variables []string) []byte {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%", "\n", `\n`, "\r", `\r`, "\t", `\t`)
	if strings.ContainsAny(argv[0], "$\"'\\\n\r\t") { // systemd refuses these in a program's own path
		argv = append([]string{"/bin/sh", "-c", `exec "$0" "$@"`}, argv...)
	}
	var command, environment []string
	for _, word := range argv {
		command = append(command, `"`+strings.ReplaceAll(escape.Replace(word), "$", "$$")+`"`)
	}
	for _, variable := range variables {
		environment = append(environment, `Environment="`+escape.Replace(variable)+`"`)
	}
	return fmt.Appendf(nil, `[Unit]
Description=familiar enforcer for "%s"
StartLimitIntervalSec=0

[Service]
ExecStart=%s
%s
Restart=always
RestartSec=2

[Install]
WantedBy=default.target
`, escape.Replace(s.paths.Workspace), strings.Join(command, " "), strings.Join(environment, "\n"))
}

func (s Service) plist(argv, variables []string) []byte {
	element := func(tag, text string) string {
		var escaped strings.Builder
		_ = xml.EscapeText(&escaped, []byte(text))
		return "<" + tag + ">" + escaped.String() + "</" + tag + ">"
	}
	var command, environment []string
	for _, word := range argv {
		command = append(command, element("string", word))
	}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		environment = append(environment, element("key", name)+element("string", value))
	}
	return fmt.Appendf(nil, `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>%s
  <key>ProgramArguments</key>
  <array>
    %s
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    %s
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>%s
  <key>StandardErrorPath</key>%s
</dict>
</plist>
`,
		element("string", s.name),
		strings.Join(command, "\n    "),
		strings.Join(environment, "\n    "),
		s.session,
		element("string", launchdLog(s.paths)),
	)
}
