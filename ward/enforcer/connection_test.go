package enforcer_test

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"testing"
	"time"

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
