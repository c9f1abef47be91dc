package enforcer

import (
	"cmp"
	"errors"
	"os"
	"sync"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/habits"
	"familiar/ward/judge"
	"familiar/ward/sessions"
	"familiar/ward/wire"
)

func (e *enforcer) kitStatus() (wire.KitStatusReply, error) {
	return wire.KitStatusReply{
		OK: true, PID: os.Getpid(), Version: e.Version,
		Workspace: e.Paths.Workspace, Socket: e.Paths.AgentSocket,
		Habits: len(e.store.Policy().Habits().Habits), Sessions: e.sessions.Len(),
		Protocol: wire.Protocol, Current: !e.handover.refused.Load(),
	}, nil
}

// executeTool judges a call. The tick that follows counts it.
func (e *enforcer) executeTool(from peer, p *wire.ExecuteParams) (jsonLine, error) {
	if p == nil {
		return nil, errInvalidRequest
	}
	call := model.Call{
		Harness: sessions.KitHarness, Session: cmp.Or(p.Session, p.CharacterHash),
		Tool: p.Tool, Kind: judge.KindOf(p.Tool), Command: cmp.Or(p.Command, p.Cmd),
	}
	if call.Command == "" && call.Kind == model.ToolShell {
		call.Command = p.Code
	} else {
		call.Input = p.Code
	}
	if call.Command != "" && call.Kind == model.ToolOther {
		call.Kind = model.ToolShell
	}
	ruling := e.guard.Rule(call)
	verdict := ruling.Verdict
	if verdict.Effect != model.Allow {
		verdict = e.guard.Enforce(from.Caller, call, ruling, false)
	}
	free := ruling.Free && call.Command != "" && verdict.Effect == model.Allow
	_ = e.sessions.SetFreeTick(call.Session, free) // if the session cannot be read, its tick fails closed
	e.recorder.Note(from.Caller, call, verdict, ruling.Changes...)
	if verdict.Effect == model.Allow {
		return e.allowed.line(e.store.Policy().Habits())
	}
	return wire.Encode(wire.ExecuteReply{
		Denied: true, Reason: verdict.Reason,
		Reflection: "What was this call for, and is there a way there that keeps to your habits?",
	})
}

// allowedReply is the reply to every allowed call. It lists all the habits, and encoding
// that anew would add about a quarter to each verdict.
type allowedReply struct {
	mu      sync.Mutex
	config  *habits.Config
	encoded jsonLine
}

func (a *allowedReply) line(config *habits.Config) (jsonLine, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.config == config {
		return a.encoded, nil
	}
	manifest, defects := config.Manifest()
	reply := wire.ExecuteReply{Defects: defects}
	for _, entry := range manifest {
		reply.Manifest = append(reply.Manifest, wire.HabitPrompt(entry))
	}
	encoded, err := wire.Encode(reply)
	if err == nil {
		a.config = config
		a.encoded = encoded
	}
	return encoded, err
}

func (e *enforcer) toolTick(from peer, p wire.TickParams) (wire.TickReply, error) {
	call := model.Call{Harness: sessions.KitHarness, Session: p.Session, Tool: p.Tool, Kind: judge.KindOf(p.Tool)}
	ruling := judge.Ruling{Verdict: model.Verdict{Effect: model.Allow}}
	reads := call.Kind == model.ToolRead || call.Kind == model.ToolDiscovery || call.Kind == model.ToolFamiliar
	if p.FilePath != "" {
		call.Paths = []string{p.FilePath}
		if !reads {
			call.Paths = nil
			call.Edits = []model.Edit{{Path: p.FilePath, Op: model.EditOpaque}}
		}
	}
	if p.FilePath != "" || e.store.CheckFooting() != nil {
		ruling = e.guard.Rule(call)
	}
	if free, err := e.sessions.TakeFreeTick(p.Session); err == nil {
		ruling.Free = reads || free && p.FilePath == ""
	}
	verdict := e.guard.Enforce(from.Caller, call, ruling, true)
	if verdict.Effect == model.Allow {
		e.recorder.CalledIn(from.Caller, sessions.KitHarness)
		return wire.TickReply{}, nil
	}
	e.recorder.Note(from.Caller, call, verdict)
	reply := wire.TickReply{Hold: true, Reason: verdict.Reason}
	if eligible, held := e.sessions.Eligible(p.Session); held {
		reply.Format = habits.StatementFormat
		reply.Habits = eligible
	}
	return reply, nil
}

func (e *enforcer) getHabit(p wire.HabitName) (wire.KitHabit, error) {
	h, found := e.store.Policy().Habits().Habit(p.Name)
	if !found {
		return wire.KitHabit{}, errors.New("unknown habit: " + p.Name)
	}
	habit := wire.KitHabit{
		Name: h.Name, Prompt: h.Prompt, Assert: h.Assert,
		Evidence: append([]string{}, h.Evidence...), Logic: h.Logic,
	}
	habit.Enforcement.Level = h.Level
	return habit, nil
}

func (e *enforcer) pickPrompt(p wire.TickParams) (wire.PromptsReply, error) {
	prompts, err := e.sessions.PickPrompts(p.Session)
	if err != nil {
		return wire.PromptsReply{}, err
	}
	reply := wire.PromptsReply{Prompts: []wire.HabitPrompt{}}
	for _, prompt := range prompts {
		reply.Prompts = append(reply.Prompts, wire.HabitPrompt{Prompt: prompt})
	}
	return reply, nil
}

func (e *enforcer) heartbeat() (wire.HeartbeatReply, error) {
	violations, err := e.violations()
	return wire.HeartbeatReply{
		Status: "ok", Version: e.Version, CharacterHash: e.store.Policy().Habits().Hash,
		Violations: violations,
		Uptime:     e.store.Now().Sub(e.started).Milliseconds(), LastHeartbeat: e.store.Now().UnixMilli(),
	}, err
}

func (e *enforcer) violations() ([]string, error) {
	inForce, err := e.sessions.Habits()
	violations := []string{}
	for _, problem := range inForce.Problems {
		violations = append(violations, redact.Mask(problem.Error()))
	}
	return violations, err
}

func (e *enforcer) reload() (wire.ReloadReply, error) {
	err := e.tick(false)
	return wire.ReloadReply{OK: true, CharacterHash: e.store.Policy().Habits().Hash}, err
}
