package sessions

import (
	"fmt"
	"slices"
	"time"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/briefing"
	"familiar/ward/connect"
	"familiar/ward/harness"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// echoWindow is how far apart two hooks that run side by side may ask for context.
const echoWindow = 2 * time.Second

// Briefer tells a session who it is, from the committed files.
type Briefer struct {
	Store    *store.Store
	Recorder *Recorder
}

// Context returns what a session or a subagent is told. At a prompt that is nothing, unless the
// session missed its context when it started.
func (b Briefer) Context(from Caller, p wire.ContextParams) (wire.ContextReply, error) {
	harness, known := harness.Named(p.Harness)
	if !known {
		return wire.ContextReply{}, fmt.Errorf("unknown harness %q", store.Excerpt(p.Harness, store.MaxLabel))
	}
	// A harness that runs another's two hooks joins their answers, so one of them must do.
	if !harness.CapsEachHook {
		if p.Part == wire.MemoryPart {
			return wire.ContextReply{}, nil
		}
		p.Part = wire.WholeContext
	}
	sessions := b.Recorder.sessions
	// A prompt or a subagent opens the first batch, and shows that the wiring is new enough to report its end.
	if p.Moment == wire.BetweenBatches || p.Moment != wire.AtStart && harness.ReportsBatches {
		err := sessions.startBatch(agentName(p.Session, p.Agent))
		if err != nil || p.Moment == wire.BetweenBatches {
			return wire.ContextReply{}, err
		}
	}
	b.Recorder.CalledIn(from, harness.Name)
	if has, err := b.hasContext(harness, p); has || err != nil {
		return wire.ContextReply{}, err
	}
	view := b.Store.View()
	// Codex also announces a subagent's task as a prompt.
	subagent := p.Moment == wire.AtSubagent || p.Moment == wire.AtPrompt && p.Agent != ""
	to := briefing.Audience{Harness: harness, Subagent: subagent, Shared: p.Shared, Apart: p.Part != wire.WholeContext}
	rest, memory, err := briefing.Compose(view, to)
	if err != nil {
		return wire.ContextReply{}, err
	}
	reply := wire.ContextReply{Text: rest.String()}
	if p.Part == wire.MemoryPart {
		reply.Text = memory.String()
	}
	if subagent {
		return reply, sessions.with(agentName(p.Session, p.Agent), func(s *session) {
			s.Briefed = s.Briefed || p.Agent != ""
		})
	}
	return reply, b.Store.UpdateRecords(func(t *store.Tx) error {
		whole := slices.Concat(rest, memory).String()
		store.LastInjection.Set(&t.Batch, wire.Injection{Harness: harness.Name, At: t.Now, Text: whole})
		t.Announce(wire.Update{Overview: true, Ledger: true, Memory: true})
		return sessions.change(t, p.Session, func(state *sessionState) error {
			state.Briefed = state.Briefed || p.Part != wire.MemoryPart
			state.HasMemory = state.HasMemory || p.Part != wire.RestPart
			state.Seen = t.Now
			return nil
		})
	})
}

// hasContext reports whether an agent that asks has been told already. Sessions with no name
// cannot be told apart, so none of them has.
func (b Briefer) hasContext(h harness.Harness, p wire.ContextParams) (has bool, err error) {
	if p.Session == "" {
		return false, nil
	}
	// A harness that runs another's hooks beside its own would join the two answers, and drop them as too long.
	asksTwice := h.RunsHooksOf != "" && slices.Contains(connect.Wired(b.Store.View().Paths), h.RunsHooksOf)
	now := b.Store.Now()
	err = b.Recorder.sessions.with(agentName(p.Session, p.Agent), func(s *session) {
		told := s.Briefed
		if p.Part == wire.MemoryPart {
			told = s.HasMemory
		}
		has = p.Moment == wire.AtPrompt && told || asksTwice && now.Sub(s.asked) < echoWindow
		s.Seen = now
		if !has {
			s.asked = now
		}
	})
	return has, err
}

// Shortfalls says what would be cut now from the context of each harness that is connected or has called.
func (b Briefer) Shortfalls() ([]wire.Shortfall, error) {
	view := b.Store.View()
	inUse := connect.Wired(view.Paths)
	for _, last := range b.Recorder.LastCalls() {
		inUse = append(inUse, last.Harness)
	}
	shortfalls := []wire.Shortfall{}
	for _, h := range harness.All() {
		if !slices.Contains(inUse, h.Name) {
			continue
		}
		rest, memory, err := briefing.Compose(view, usualAudience(view, h))
		if err != nil {
			return nil, err
		}
		if cuts := slices.Concat(rest, memory).Cuts(); len(cuts) > 0 {
			shortfalls = append(shortfalls, wire.Shortfall{Harness: h.Title, Limit: h.ContextCap, Cuts: cuts})
		}
	}
	return shortfalls, nil
}

// usualAudience is a harness's main agent, as it is wired.
func usualAudience(view store.View, h harness.Harness) briefing.Audience {
	return briefing.Audience{Harness: h, Apart: connect.CarriesMemoryApart(view.Paths, h)}
}

// Injected returns what the last session was told.
func (b Briefer) Injected() (wire.Injection, error) {
	return store.Get(b.Store.View(), store.LastInjection)
}

// Identity returns the committed identity files, masked.
func (b Briefer) Identity() (wire.IdentityReply, error) {
	p := b.Store.Policy()
	masked := func(path string) string { return redact.Mask(p.Text(path)) }
	return wire.IdentityReply{
		Identity: p.Identity, Soul: masked(model.SoulFile),
		IdentityDoc: masked(model.IdentityFile), User: masked(model.UserFile),
	}, nil
}
