package drafter

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"familiar/model/settings"
)

// Program is a command that reads a request on standard input and prints the reply.
type Program struct {
	// Name is what the screen and the record of a promotion call it.
	Name string
	// Argv is the command as config.toml has it. A preset's flags are added when it runs,
	// so that no way of writing a known program leaves its tools on.
	Argv []string

	script []Cue
}

func programOf(argv ...string) Program {
	p := Program{Name: filepath.Base(argv[0]), Argv: argv}
	if p.Name == "ollama" && len(argv) > 2 {
		p.Name += " " + argv[2]
	}
	return p
}

// preset returns the preset of the program, or an empty one.
func (p Program) preset() preset {
	for _, known := range presets() {
		if known.program == filepath.Base(p.Argv[0]) {
			return known
		}
	}
	return preset{}
}

// commandLine returns all that is run.
func (p Program) commandLine() []string {
	known := p.preset()
	argv := slices.Concat(p.Argv, known.flags)
	if known.command != "" && !slices.Contains(p.Argv[1:], known.command) {
		argv = slices.Insert(argv, 1, known.command)
	}
	return argv
}

// Consent says which program would get which text.
func (p Program) Consent(m Material) string {
	text := fmt.Sprintf("the log entries of this digest (%d), your memory file, and excerpts of older logs "+
		"and of the identity and topic files", len(m.Week))
	if p.isScripted() {
		return "This is a script and no model, so nothing leaves this computer. A real drafter would get " + text + "."
	}
	const masked = "The secrets that familiar recognises are masked first."
	if known := p.preset(); known.program != "" {
		return fmt.Sprintf("%s will get %s, and send them to %s. %s It runs with its tools and hooks off.",
			p.Name, text, known.service, masked)
	}
	return fmt.Sprintf("%s will get %s. %s It is your own command, so familiar cannot turn off its tools "+
		"or say where it sends the text.", p.Name, text, masked)
}

// Saved returns the drafter that config.toml names, if it names one.
func Saved(configDir string) (p Program, ok bool, err error) {
	argv, err := settings.Drafter(configDir)
	if len(argv) == 0 {
		return Program{}, false, err
	}
	return programOf(argv...), true, nil
}

// Save records the person's choice in config.toml. A script is not saved.
func Save(configDir string, p Program) error {
	if p.isScripted() {
		return nil
	}
	quoted := make([]string, len(p.Argv))
	for i, arg := range p.Argv {
		quoted[i] = fmt.Sprintf("%q", arg)
	}
	_, err := settings.Set(configDir, "drafter", "["+strings.Join(quoted, ", ")+"]")
	return err
}
