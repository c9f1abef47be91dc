package enforcer_test

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"os"
	"testing"
	"time"

	"familiar/model"
	"familiar/ward/wire"
)

func (r *rig) dialAwait(id string) *net.UnixConn {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: r.Paths.AgentSocket, Net: "unix"})
	r.ok(err)
	r.Cleanup(func() { _ = conn.Close() })
	fmt.Fprintf(conn, `{"method":"await","params":{"id":%q,"seconds":300}}`+"\n", id)
	return conn
}

func (r *rig) descriptors() int {
	open, err := os.ReadDir("/dev/fd")
	r.ok(err)
	return len(open)
}

func TestAWaitEndsWithItsConnectionButNotWithHalfOfIt(t *testing.T) {
	const abandoned = 100
	r := warded(t).start()
	id := r.propose(retryTwice()).ID
	patient := r.dialAwait(id)
	r.ok(patient.CloseWrite())
	before := r.descriptors()

	for i := range abandoned {
		conn := r.dialAwait(id)
		if i%2 == 0 {
			r.ok(conn.CloseWrite())
		}
		r.ok(conn.Close())
	}
	call(r, r.agent, wire.KitStatus, wire.None{}) // connections are accepted in order
	// The ledger's pool of connections may have grown.
	for deadline := time.Now().Add(patience); r.descriptors() > before+abandoned/5; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d descriptors are open, and %d were before", r.descriptors(), before)
		}
	}

	r.approve(id)
	reply, err := bufio.NewReader(patient).ReadString('\n')
	r.ok(err)
	r.has(reply, `"state":"approved"`)
}

func TestAnUpdateSaysWhichPartOfTheLedgerChanged(t *testing.T) {
	r := warded(t).start()
	after := func(change func()) (update wire.Update) {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		subscribed := false
		_ = r.person.Subscribe(ctx, func(next wire.Update) {
			if !subscribed {
				subscribed = true
				change()
			} else if next.Ledger && !update.Ledger {
				update = wire.Update{Ledger: true, Events: next.Events, Memory: next.Memory}
				cancel()
			}
		})
		return update
	}
	skip := wire.MarkParams{IDs: []string{"20260304-9f3c1a7be2"}, Mark: model.MarkSkipped}
	equal(r, "a question", after(func() { r.judge("s", "git push") }), wire.Update{Ledger: true, Events: true})
	equal(r, "a skip", after(func() { call(r, r.person, wire.SetMarks, skip) }), wire.Update{Ledger: true, Memory: true})
	equal(r, "a promotion", after(func() { r.promote("a fact") }), wire.Update{Ledger: true, Events: true, Memory: true})
}
