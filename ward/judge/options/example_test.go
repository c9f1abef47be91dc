package options_test

import (
	"fmt"

	"familiar/ward/judge/options"
)

func ExampleParse() {
	for _, args := range [][]string{{"-Rf", "build"}, {"build", "--rec", "--force"}} {
		parsed := options.Parse(options.ProgramName("/bin/rm"), args)
		fmt.Println(parsed.Has("recursive"), parsed.Has("force"), parsed.Operands)
	}
	// Output:
	// true true [build]
	// true true [build]
}
