package memory

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// InParallel hands out the numbers below count in order, to a worker for each
// core. A worker stops when it returns false, so what was done is always a prefix.
func InParallel(count int, newWorker func() func(i int) bool) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), count) {
		workers.Go(func() {
			work := newWorker()
			for i := int(next.Add(1)) - 1; i < count && work(i); {
				i = int(next.Add(1)) - 1
			}
		})
	}
	workers.Wait()
}
