package patch_test

import (
	"fmt"
	"log"

	"familiar/ward/patch"
)

func Example() {
	// The numbers in the header are wrong, as a model's often are.
	edits, err := patch.Parse(`--- a/TOOLS.md
+++ b/TOOLS.md
@@ -40,1 +40,1 @@
-retries: 1
+retries: 3
`)
	if err != nil {
		log.Fatal(err)
	}
	after, err := patch.Apply([]byte("# Tools\nretries: 1\n"), edits[0])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %q\n", edits[0].Path, after)
	// Output: TOOLS.md: "# Tools\nretries: 3\n"
}
