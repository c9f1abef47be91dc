package enforcer

import (
	"cmp"
	"errors"
	"os"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/habits"
	"familiar/ward/judge"
	"familiar/ward/wire"
)

// kitHarness stands for any client of the Agent Character Kit.
const kitHarness = "kit"

var errInvalidRequest = errors.New("invalid request")

func (e *enforcer) kitStatus(peer, wire.None) (wire.KitStatusReply, error) {
	return wire.KitStatusReply{
		OK: true, PID: os.Getpid(), Version: e.Version, Workspace: e.Paths.Workspace, Socket: e.Paths.AgentSocket,
		Habits: len(e.policy.Load().habits().Habits), Sessions: len(e.sessions.all()),
		Current: !e.handover.refused.Load(),
	}, nil
}

// executeTool judges a call. The tick that follows counts it.
func (e *enforcer) executeTool(from peer, p *wire.ExecuteParams) (encoded, error) {
	if p == nil {
		return nil, errInvalidRequest
	}
	call := model.Call{
		Harness: kitHarness, Session: cmp.Or(p.Session, p.CharacterHash),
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
	ruling := e.rule(call)
	verdict := ruling.Verdict
	if verdict.Effect != model.Allow {
		verdict = e.verdict(from, call, ruling, false)
	}
	if s, err := e.session(call.Session); err == nil {
		s.Lock()
		s.freeTick = ruling.Free && call.Command != "" && verdict.Effect == model.Allow
		s.Unlock()
	}
	e.note(from, call, verdict)
	if verdict.Effect == model.Allow {
		return e.policy.Load().allowed(), nil
	}
	return wire.Encode(wire.ExecuteReply{Denied: true, Reason: verdict.Reason, Reflection: "What was this call for, and is there a way there that keeps to your habits?"})
}

// kitAllowance is the reply to every allowed call, encoded once.
func kitAllowance(config *habits.Config) encoded {
	manifest, defects := config.Manifest()
	reply := wire.ExecuteReply{Defects: defects}
	for _, entry := range manifest {
		reply.Manifest = append(reply.Manifest, wire.HabitPrompt(entry))
	}
	line, _ := wire.Encode(reply)
	return line
}

func (e *enforcer) toolTick(from peer, p wire.TickParams) (wire.TickReply, error) {
	call := model.Call{Harness: kitHarness, Session: p.Session, Tool: p.Tool, Kind: judge.KindOf(p.Tool)}
	ruling := judge.Ruling{Verdict: model.Verdict{Effect: model.Allow}}
	reads := call.Kind == model.ToolRead || call.Kind == model.ToolDiscovery || call.Kind == model.ToolFamiliar
	if p.FilePath != "" {
		call.Paths = []string{p.FilePath}
		if !reads {
			call.Paths = nil
			call.Edits = []model.Edit{{Path: p.FilePath, Op: model.EditOpaque}}
		}
	}
	if p.FilePath != "" || e.footing.check() != nil {
		ruling = e.rule(call)
	}
	if s, err := e.session(p.Session); err == nil {
		s.Lock()
		ruling.Free = reads || s.freeTick && p.FilePath == ""
		s.freeTick = false
		s.Unlock()
	}
	verdict := e.verdict(from, call, ruling, true)
	if verdict.Effect == model.Allow {
		e.calledIn(from, kitHarness)
		return wire.TickReply{}, nil
	}
	e.note(from, call, verdict)
	reply := wire.TickReply{Hold: true, Reason: verdict.Reason}
	if state, err := e.sessionNow(p.Session); err == nil && state.Held {
		reply.Format = habits.StatementFormat
		reply.Habits = e.policy.Load().habits().Eligible(&state.Session)
	}
	return reply, nil
}

func (e *enforcer) getHabit(_ peer, p wire.HabitName) (wire.KitHabit, error) {
	h, found := e.policy.Load().habits().Habit(p.Name)
	if !found {
		return wire.KitHabit{}, errors.New("unknown habit: " + p.Name)
	}
	habit := wire.KitHabit{Name: h.Name, Prompt: h.Prompt, Assert: h.Assert, Evidence: append([]string{}, h.Evidence...), Logic: h.Logic}
	habit.Enforcement.Level = h.Level
	return habit, nil
}

func (e *enforcer) pickPrompt(_ peer, p wire.TickParams) (wire.PromptsReply, error) {
	s, err := e.session(p.Session)
	if err != nil {
		return wire.PromptsReply{}, err
	}
	s.Lock()
	defer s.Unlock()
	prompts := e.policy.Load().habits().PickPrompts(&s.Session, s.id)
	reply := wire.PromptsReply{Prompts: []wire.HabitPrompt{}}
	for _, prompt := range prompts {
		reply.Prompts = append(reply.Prompts, wire.HabitPrompt{Prompt: prompt})
	}
	return reply, nil
}

func (e *enforcer) heartbeat(from peer, _ wire.None) (wire.HeartbeatReply, error) {
	violations, err := e.violations(from, wire.None{})
	return wire.HeartbeatReply{
		Status: "ok", Version: e.Version, CharacterHash: e.policy.Load().habits().Hash, Violations: violations,
		Uptime: e.now().Sub(e.started).Milliseconds(), LastHeartbeat: e.now().UnixMilli(),
	}, err
}

func (e *enforcer) violations(from peer, _ wire.None) ([]string, error) {
	inForce, err := e.habitsInForce(from, wire.None{})
	violations := []string{}
	for _, problem := range inForce.Problems {
		violations = append(violations, redact.Mask(problem.Error()))
	}
	return violations, err
}

func (e *enforcer) reload(peer, wire.None) (wire.ReloadReply, error) {
	err := e.tick(false)
	return wire.ReloadReply{OK: true, CharacterHash: e.policy.Load().habits().Hash}, err
}
