package enforcer

import (
	"time"

	"familiar/ward/questions"
	"familiar/ward/wire"
)

// appsReturn is how long the open apps take to subscribe again after a handover.
const appsReturn = 3 * time.Second

func (e *enforcer) notifier() *questions.Notifier {
	return &questions.Notifier{Store: e.store, Inbox: e.inbox, ConfigDir: e.ConfigDir}
}

// addWait adds the route that holds a question open, which only a running enforcer has.
func (s *server) addWait(to routes) {
	var appsBack time.Time
	if len(s.handover.inherited) > 0 {
		appsBack = time.Now().Add(appsReturn)
	}
	desk := questions.Desk{
		Guard: s.guard, Notifier: s.notifier(),
		AppIsOpen: func() bool { return s.apps.Load() > 0 || time.Now().Before(appsBack) },
	}
	addEncoded(to, wire.Wait, writes, func(from peer, p wire.WaitParams) (jsonLine, error) {
		ctx, cancel := from.watch()
		defer cancel()
		verdict, interrupted := desk.Wait(ctx, from.Caller, p)
		if interrupted != nil {
			// The hook has gone, or the enforcer is stopping. With no reply, the hook asks the next one.
			return nil, nil //nolint:nilerr // see above
		}
		return wire.Encode(verdict)
	})
}
