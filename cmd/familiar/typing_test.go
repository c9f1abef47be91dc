package main

import (
	"strings"
	"testing"
	"time"
)

// write types text at 120 words a minute.
func (s *terminal) write(text string) {
	keystroke := time.NewTicker(100 * time.Millisecond)
	defer keystroke.Stop()
	for _, char := range text {
		<-keystroke.C
		s.press(string(char))
	}
}

func TestWordsTypedIntoTheAppDecideNothing(t *testing.T) {
	d := newDesk(t)
	app := d.open("tui")
	app.press("2")
	app.sees("Nothing waits for you")
	socket := d.status().AgentSocket
	const push = "git push --force origin main"
	if d.toolCall(socket, push) {
		t.Fatal("the push did not have to ask")
	}
	app.sees("allow once")
	app.write("wait, thanks a lot\rnext six\r")
	app.sees("looks like typing")
	if d.toolCall(socket, push) || d.status().Waiting != 1 {
		t.Fatalf("typing decided the push:\n%s", app.text())
	}

	app.press("\x1b")
	app.until("esc to clear the notice", func() bool { return !strings.Contains(app.text(), "looks like typing") })
	app.press("aq")
	app.leaves()
	if waiting := d.status().Waiting; waiting != 0 {
		t.Fatalf("quitting lost the key before it: %d waiting", waiting)
	}
}
