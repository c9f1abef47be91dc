package setup

import (
	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/model"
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
			env.Out.Say("  %s", model.FromHome(name))
		}
	}
	env.Out.Say("All else is read-only. Your processes and sockets are out of reach, and the network is open.")
	return nil
}
