package habits_test

import (
	"fmt"

	"familiar/ward/habits"
)

func Example() {
	config := habits.Load(map[string][]byte{
		".agent/habits/test-first.yaml":  []byte("prompt: Is there a failing test?\n"),
		".agent/habits/small-steps.yaml": []byte("prompt: Could this be smaller?\n"),
	})
	var session habits.Session
	calls := 1
	for !config.Count(&session) {
		calls++
	}
	fmt.Println("held at call", calls)

	for _, statement := range []string{
		"Habit: test-first because tests are a good thing",
		"Habit: test-first because I wrote parse_test.go before parse.go",
		"Habit: small-steps because I moved the lexer in a commit of its own",
	} {
		result := config.Acknowledge(&session, statement)
		fmt.Println("accepted:", result.Accepted, "lifted:", result.Lifted)
	}
	// Output:
	// held at call 5
	// accepted: false lifted: false
	// accepted: true lifted: false
	// accepted: true lifted: true
}
