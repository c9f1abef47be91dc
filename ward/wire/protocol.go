package wire

import "familiar/model"

// Protocol is the version of the protocol that this build speaks. Raise it when a peer of the
// last version would misread a message, as it would by ignoring a new parameter that matters.
const Protocol = 1

// CodeProtocol marks the error for a peer that speaks another version.
const CodeProtocol model.Code = "protocol"

// CheckProtocol returns the enforcer's refusal of a request in another version, or nil.
//
// A request with no version is valid, since the kit's clients send none. So are status and
// retire in any version: they are how an enforcer of another version is found and replaced.
func (r Request[P]) CheckProtocol() error {
	if r.Protocol == 0 || r.Method == string(KitStatus) || r.Method == string(Retire) {
		return nil
	}
	return compareProtocols(r.Protocol, Protocol)
}

// CheckProtocol tells a client whether the enforcer that gave this status speaks its version.
// It also finds an enforcer that has no version, and so checks no request.
func (s KitStatusReply) CheckProtocol() error {
	return compareProtocols(Protocol, s.Protocol)
}

const restartEnforcer = "restart it: run `familiar enforcer stop`, then `familiar enforcer` or `familiar tui`"

func compareProtocols(client, enforcer int) error {
	const mismatch = "the enforcer is %s than this program: it speaks protocol %d, and this program %d"
	switch {
	case enforcer < client:
		return model.Errorf(mismatch, "older", enforcer, client).
			WithCode(CodeProtocol).
			WithHint(restartEnforcer)
	case enforcer > client:
		return model.Errorf(mismatch, "newer", enforcer, client).
			WithCode(CodeProtocol).
			WithHint("start this program again; if that does not help, " +
				"install familiar and familiar-hook from one release, and run `familiar doctor`")
	}
	return nil
}
