package habits_test

import (
	"strings"
	"testing"

	"familiar/model"
	"familiar/ward/habits"
)

func TestMisspeltBuiltInLineIsNoted(t *testing.T) {
	policy := "allow_without_asking:\n- databases/*\n- git/clean\n- git/claen\n- bin/deploy\n"
	notes := habits.Load(map[string][]byte{model.PolicyFile: []byte(policy)}).Notes
	if len(notes) != 1 || notes[0].Line != 4 || !strings.Contains(notes[0].Message, "git/claen") {
		t.Errorf("got %+v, want one note, about line 4", notes)
	}
}
