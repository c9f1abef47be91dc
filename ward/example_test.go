package ward_test

import (
	"fmt"

	"familiar/model"
	"familiar/ward"
)

const wardTOML = `
[meta]
version = "1.0.0"
familiar = "Wren"
person = "Mara"

[protected]
files = ["SOUL.md", "IDENTITY.md", "MEMORY.md", "ward.toml"]
invariants = ["familiar.name == 'Wren'", "familiar.person == 'Mara'"]

[editable]
paths = ["TOOLS.md"]
harness_blocks = ["tool_defaults", "tool_grants"]

[approval_tiers.auto]
blocks = ["tool_defaults"]
gate = "regression_suite"

[approval_tiers.human_review]
blocks = ["tool_grants"]
gate = "human_approval"
`

func Example() {
	w, problems := ward.Load([]byte(wardTOML))
	if w == nil {
		fmt.Println(problems)
		return
	}
	surface := ward.NewSurface(w, model.MemoryFile)
	fmt.Println(surface.Class("SOUL.md") == model.Protected, surface.Class("TOOLS.md") == model.Editable)

	before := []byte("retries: 1\n\n## Grants\n- git\n")
	for _, after := range []string{
		"retries: 2\n\n## Grants\n- git\n",
		"retries: 1\n\n## Grants\n- git\n- curl\n",
	} {
		tier, why := w.Classify(model.Change{Path: "TOOLS.md", Before: before, After: []byte(after)})
		fmt.Printf("%s: %s\n", tier, why)
	}
	// Output:
	// true true
	// auto: TOOLS.md changes tool_defaults
	// human_review: TOOLS.md changes tool_grants
}
