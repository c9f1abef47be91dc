package tui_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"familiar/tui/core"
	"familiar/tui/tuitest"
	"familiar/ward/wire"
)

func TestTheLinkStartsAnEnforcerWheneverNoneAnswers(t *testing.T) {
	r := tuitest.NewOffline(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	messages := make(chan tea.Msg, 100)
	asked := make(chan struct{})
	started := make(chan error)
	go core.KeepConnected(ctx, wire.Socket(r.Paths.PersonSocket), func(context.Context) error {
		asked <- struct{}{}
		return <-started
	}, func(msg tea.Msg) { messages <- msg })

	await := func(text string) {
		t.Helper()
		for !strings.Contains(r.Shown(), text) {
			select {
			case msg := <-messages:
				r.Deliver(msg)
			case <-time.After(tuitest.Timeout):
				r.Sees(text)
			}
		}
	}
	r.Press("2")
	<-asked
	started <- errors.New("the disk is full")
	await("The disk is full")
	for range 2 {
		<-asked
		r.Serve()
		started <- nil
		await("Nothing waits for you")
		r.StopEnforcer()
		await("Disconnected from the enforcer")
	}
}
