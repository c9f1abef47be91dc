package judge

import (
	"slices"
	"strings"
	"unicode"

	"familiar/model/openclaw"
	"familiar/ward/judge/programs"
)

// lineRecipient asks about OpenClaw's messages. Who the person is, no pattern can say.
const lineRecipient = "speaking/recipient"

// strangers returns the recipients of a command's message, or with none the tool's, who are neither the
// person nor allowed. Known is false if OpenClaw's configuration does not say who the person is.
func (m *matcher) strangers(c *programs.Command) (addresses []string, known bool) {
	var people []string
	if m.judge.Config.People != nil {
		people = m.judge.Config.People()
	}
	known = len(people) > 0
	for _, allowed := range m.rules.allowed {
		if recipient, ok := strings.CutPrefix(allowed, lineRecipient+" "); ok {
			people = append(people, openclaw.Address(recipient))
		}
	}
	recipients := m.Arguments("to", "target", "channelId")
	if c != nil {
		recipients = targetsOf(c)
	}
	for _, recipient := range recipients {
		if address := openclaw.Address(recipient); !slices.Contains(people, address) {
			addresses = append(addresses, address)
		}
	}
	return addresses, known
}

// reachesOnlyPerson reports whether a message needs no question. If nobody is known the tool passes, since
// it is how the agent answers its person. A command is not, so it must name them.
func (m *matcher) reachesOnlyPerson(c *programs.Command) bool {
	strangers, known := m.strangers(c)
	if c == nil {
		return !known || len(strangers) == 0
	}
	return len(strangers) == 0 && len(targetsOf(c)) > 0
}

func targetsOf(c *programs.Command) []string {
	var targets []string
	for i, arg := range c.Args {
		if target, attached := strings.CutPrefix(arg, "--target="); attached {
			targets = append(targets, target)
		} else if i > 0 && (c.Args[i-1] == "--target" || c.Args[i-1] == "-t") {
			targets = append(targets, arg)
		}
	}
	return targets
}

// liftingEntry is what allowing a rule's question "from now on" would allow. For a message, that is
// its one recipient.
func (m *matcher) liftingEntry(r *rule) string {
	if r.line != nil && r.line.WhenUnlisted {
		return m.unlistedEntry(r)
	}
	if r.liftedBy() != lineRecipient {
		return r.liftedBy()
	}
	strangers, _ := m.strangers(nil)
	for _, c := range m.Tracer.Commands() {
		if c.Name == "openclaw" {
			more, _ := m.strangers(c)
			strangers = append(strangers, more...)
		}
	}
	// The entry is read as a pattern too, and so must hold nothing of that language.
	if len(strangers) != 1 || strangers[0] == "" || strings.ContainsFunc(strangers[0], isOutsideAddress) {
		return ""
	}
	return lineRecipient + " " + strangers[0]
}

func isOutsideAddress(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("#@.:_+- ", r)
}
