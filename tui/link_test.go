package tui

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"familiar/ward/wire"
)

func TestTheLinkStartsAnEnforcerWheneverNoneAnswers(t *testing.T) {
	r := newOfflineRig(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	messages := make(chan tea.Msg, 100)
	asked := make(chan struct{})
	started := make(chan error)
	go keepConnected(ctx, wire.Socket(r.paths.PersonSocket), func(context.Context) error {
		asked <- struct{}{}
		return <-started
	}, func(msg tea.Msg) { messages <- msg })

	await := func(text string) {
		t.Helper()
		for !strings.Contains(r.shown(), text) {
			select {
			case msg := <-messages:
				r.deliver(msg)
			case <-time.After(patience):
				r.sees(text)
			}
		}
	}
	r.keys("2")
	<-asked
	started <- errors.New("the disk is full")
	await("The disk is full")
	for range 2 {
		<-asked
		r.serve()
		started <- nil
		await("Nothing waits for you")
		r.stopEnforcer()
		await("Disconnected from the enforcer")
	}
}
