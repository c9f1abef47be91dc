package inbox

import (
	"context"
	"errors"
	"os/exec"
	"sync"

	"familiar/model"
	"familiar/ward/gates"
	"familiar/ward/sandbox"
)

// parallelTrials bounds how many regression suites run at once.
const parallelTrials = 2

// trials are the runs of Gate 3 that need commands. They run apart, so that they stall no socket.
type trials struct {
	mu      sync.Mutex
	stopped bool
	cancels map[string]context.CancelFunc
	slots   chan struct{}
	running sync.WaitGroup
}

func newTrials() *trials {
	return &trials{cancels: map[string]context.CancelFunc{}, slots: make(chan struct{}, parallelTrials)}
}

// start runs an item's trial in place of any earlier one.
func (r *trials) start(id string, run func(context.Context)) {
	r.cancel(id)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stopped {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	r.cancels[id] = cancel
	r.running.Go(func() {
		select {
		case r.slots <- struct{}{}:
			run(ctx)
			<-r.slots
		case <-ctx.Done():
		}
	})
}

func (r *trials) cancel(id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if cancel, ok := r.cancels[id]; ok {
		cancel()
		delete(r.cancels, id)
	}
}

func (r *trials) stop() {
	r.mu.Lock()
	r.stopped = true
	for _, cancel := range r.cancels {
		cancel()
	}
	r.mu.Unlock()
	r.running.Wait()
}

// confined runs commands in the sandbox.
func confined(paths model.Paths) gates.Runner {
	return func(ctx context.Context, dir string, argv []string, network bool) (*exec.Cmd, error) {
		cmd, err := sandbox.Trial(ctx, paths, dir, argv, network)
		if errors.Is(err, sandbox.ErrUnavailable) {
			err = errors.Join(gates.ErrCannotConfine, err)
		}
		return cmd, err
	}
}
