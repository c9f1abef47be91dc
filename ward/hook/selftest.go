package hook

import (
	"encoding/json"

	"familiar/model"
	"familiar/ward/harness"
	"familiar/ward/wire"
)

// SelfTest returns the payload with which the named harness would read the workspace's SOUL.md:
// a call that changes nothing, is not counted, and passes if all is well. It is nil for an unknown name.
func SelfTest(name, workspace string) []byte {
	h, known := harness.Named(name)
	if !known {
		return nil
	}
	dialect := h.Dialect()
	payload, _ := json.Marshal(dialect.Write(harness.Message{ // text always encodes
		Session: wire.SelfTest,
		Cwd:     workspace,
		Tool:    dialect.Tools.Read[0],
		Args:    harness.Object{"path": model.SoulFile},
	}))
	return payload
}
