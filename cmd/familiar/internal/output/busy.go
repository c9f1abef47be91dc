package output

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
)

// Busy shows what a command is doing on a terminal's standard error, once that has taken half a second.
// The function that it returns takes the line away. Call it before printing.
func Busy(doing string) (done func()) {
	if !IsTerminal(os.Stderr) || os.Getenv("TERM") == "dumb" {
		return func() {}
	}
	return showBusy(os.Stderr, doing, time.Now(), time.Tick(500*time.Millisecond))
}

func showBusy(to io.Writer, doing string, began time.Time, ticks <-chan time.Time) (done func()) {
	ended := make(chan struct{})
	var showing sync.WaitGroup
	showing.Go(func() {
		for shown := ""; ; {
			select {
			case now := <-ticks:
				shown = fmt.Sprintf("%s... %.1f s", doing, now.Sub(began).Seconds())
				fmt.Fprint(to, shown, "\r")
			case <-ended:
				if shown != "" {
					fmt.Fprint(to, strings.Repeat(" ", len(shown)), "\r")
				}
				return
			}
		}
	})
	return func() {
		close(ended)
		showing.Wait()
	}
}
