package output

import (
	"fmt"
	"os"
	"strings"
)

// Agrees asks a yes-or-no question, whatever --yes says. Off a terminal the answer is no.
func (p *Printer) Agrees(question string) bool {
	answer := strings.ToLower(p.Ask(question + " [y/N]"))
	return answer == "y" || answer == "yes"
}

// Ask asks for one line. Off a terminal it asks nothing and returns "".
func (p *Printer) Ask(question string) string {
	if !IsTerminal(os.Stdin) {
		return ""
	}
	_ = p.stdout.Flush()
	fmt.Fprint(os.Stderr, p.Masker.Safe(question), " ")
	line := make([]byte, 4096) // a terminal hands over one line for each read
	n, _ := os.Stdin.Read(line)
	return strings.TrimSpace(string(line[:n]))
}
