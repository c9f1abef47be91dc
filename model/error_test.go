package model_test

import (
	"errors"
	"fmt"
	"io/fs"
	"testing"

	"familiar/model"
)

func TestAWrappedErrorKeepsItsHintAndCodeApart(t *testing.T) {
	inner := model.Errorf("cannot read: %w", fs.ErrPermission).WithCode(model.CodeInvalid).WithHint("run chmod %s", "u+r")
	err := fmt.Errorf("SOUL.md: %w (twice)", inner)

	got := model.Explain(err)
	if got.Message != "SOUL.md: cannot read: permission denied (twice)" || got.Hint != "run chmod u+r" {
		t.Errorf("message %q, hint %q", got.Message, got.Hint)
	}
	if !model.HasCode(err, model.CodeInvalid) || model.HasCode(err, model.CodeSecret) || !errors.Is(got, fs.ErrPermission) {
		t.Errorf("the code or the cause of %q is lost", err)
	}
}

func ExampleErrorf() {
	fmt.Println(model.Errorf("no item has the id %q", "p-2").WithHint("`familiar inbox` lists what waits"))
	// Output:
	// no item has the id "p-2"
	// `familiar inbox` lists what waits
}
