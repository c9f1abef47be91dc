package setup

import (
	"os"
	"strings"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/ward/sandbox"
)

// printSight is `familiar run --show`.
func printSight(env *cli.Env, s sandbox.Sight) error {
	if env.Out.WantsJSON {
		for _, list := range []*[]string{&s.Writable, &s.Private, &s.Readable, &s.Copies, &s.Hidden, &s.Variables} {
			*list = output.OrEmpty(*list)
		}
		return env.Out.JSON(s)
	}
	home, _ := os.UserHomeDir() // without one, paths are printed whole
	for _, section := range []struct {
		title string
		names []string
	}{
		{"Writable", s.Writable},
		{"Private: writable, but yours is not changed", s.Private},
		{"Read-only", s.Readable},
		{"Read-only copies, without credentials", s.Copies},
		{"Hidden, but for what is listed above; --read shows one", s.Hidden},
		{"Variables withheld; --env keeps one", s.Variables},
	} {
		if len(section.names) == 0 {
			continue
		}
		env.Out.Say("%s", section.title)
		for _, name := range section.names {
			if rel, ok := strings.CutPrefix(name, home+"/"); ok && home != "" {
				name = "~/" + rel
			}
			env.Out.Say("  %s", name)
		}
	}
	env.Out.Say("All else is read-only. Your processes and sockets are out of reach, and the network is open.")
	return nil
}
