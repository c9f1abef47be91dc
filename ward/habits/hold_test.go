package habits

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/shell"
)

func because(habit string, n int) string {
	return fmt.Sprintf("Habit: %s because I fixed the parser, part %d", habit, n)
}

func holdNow(t *testing.T, c *Config, s *Session) {
	t.Helper()
	for range c.HoldEvery + 1 {
		if c.Count(s) {
			return
		}
	}
	t.Fatalf("not held: %+v", s)
}

func TestAHoldLastsUntilTwoHabitsAreAcknowledged(t *testing.T) {
	c := withHabits("", "a", "b", "c")
	s := &Session{}
	for call := 1; call <= 8; call++ {
		if held := c.Count(s); held != (call >= 5) {
			t.Fatalf("call %d: held = %v", call, held)
		}
	}
	if got := c.Acknowledge(s, because("a", 1)); !got.Accepted || got.Lifted || !c.Count(s) {
		t.Fatalf("the first: %+v", got)
	}
	stored, _ := json.Marshal(s)
	if strings.Contains(string(stored), "parser") {
		t.Errorf("the reason is stored: %s", stored)
	}
	s = new(Session)
	if err := json.Unmarshal(stored, s); err != nil {
		t.Fatal(err)
	}
	if got := c.Acknowledge(s, because("A", 2)); got.Accepted {
		t.Fatal("one habit counted twice")
	}
	if got := c.Acknowledge(s, because("b", 2)); !got.Lifted {
		t.Fatalf("the second: %+v", got)
	}
	for call := 1; call <= 5; call++ {
		if held := c.Count(s); held != (call == 5) {
			t.Fatalf("call %d after the hold: held = %v", call, held)
		}
	}
	if got := c.Eligible(s); !slices.Equal(got, []string{"c"}) {
		t.Errorf("eligible: %q", got)
	}
	if got := c.Acknowledge(s, because("a", 3)); !strings.HasPrefix(got.Reason, "already acknowledged recently") {
		t.Errorf("within the window: %+v", got)
	}
	if got := c.Acknowledge(s, "Habit: c why: I FIXED  the parser part 1."); !strings.HasPrefix(got.Reason, "reason reused") {
		t.Errorf("an old reason: %+v", got)
	}
}

func TestAcknowledgingEarlySkipsNoHold(t *testing.T) {
	c := withHabits("hold_every_n_calls: 2", numbered(5)...)
	s := &Session{}
	c.Count(s)
	for i, habit := range numbered(3) {
		if got := c.Acknowledge(s, because(habit, i)); !got.Accepted || got.Lifted != (i == 1) {
			t.Fatalf("%d: %+v", i, got)
		}
	}
	if !c.Count(s) || len(s.Acknowledged) != 0 {
		t.Errorf("%+v", s)
	}
}

func TestTooFewHabitsMeansNoHolds(t *testing.T) {
	s := &Session{}
	holdNow(t, withHabits("", "a", "b"), s)
	for range 20 {
		if withHabits("", "a").Count(s) {
			t.Fatal("held with one habit")
		}
	}
}

// Whatever the settings, and however they change during a hold, an agent that follows the hold's text gets its call through.
func TestNoSettingDeadlocks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	anyConfig := func() *Config {
		names := numbered(6)
		random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		policy := fmt.Sprintf("hold_every_n_calls: %d\nrequired_acks: %d\nmax_habit_name_history: %d", 1+random.IntN(3), random.IntN(8), random.IntN(12))
		return withHabits(policy, names[:random.IntN(7)]...)
	}
	s := &Session{}
	c := anyConfig()
	acks := 0
	for range 1000 {
		for tries := 0; c.Count(s); tries++ {
			eligible := c.Eligible(s)
			if len(eligible) == 0 || tries > 8 {
				t.Fatalf("stuck: %+v with %+v", s, c)
			}
			acks++
			if got := c.Acknowledge(s, because(eligible[random.IntN(len(eligible))], acks)); !got.Accepted {
				t.Fatalf("an eligible habit was refused: %+v", got)
			}
			if random.IntN(4) == 0 {
				c = anyConfig()
			}
		}
		if c.HoldEvery == 0 {
			c = anyConfig()
		}
	}
	if acks < 500 {
		t.Errorf("only %d acknowledgments were tried", acks)
	}
}

func TestHoldTextGivesTheExactCall(t *testing.T) {
	c := withHabits("", "alpha", "beta", "gamma")
	s := &Session{}
	holdNow(t, c, s)
	c.Acknowledge(s, because("alpha", 1))
	const socket = "/home/o'neil/my $state/sock"
	text := c.HoldText(s, "h-7", socket)
	for _, want := range []string{"h-7: ", "acknowledge 1 in one call", "Eligible habits: beta, gamma\n", "`acknowledge`"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
	call, err := shell.Fields(text[strings.LastIndexByte(text, '\n')+1:], func(string) string { return "" })
	if want := []string{"familiar", "ack", "--socket", socket, "--hold", "h-7", StatementFormat}; !slices.Equal(call, want) {
		t.Errorf("the call is %q, %v", call, err)
	}
}

func TestHoldTextGivesAnOrderWhereHabitsAreFew(t *testing.T) {
	c := withHabits("", "alpha", "beta", "gamma")
	s := &Session{Recent: []string{"alpha", "beta"}}
	holdNow(t, c, s)
	if text := c.HoldText(s, "h-7", "sock"); !strings.Contains(text, "habits: gamma, then alpha\n") {
		t.Fatal(text)
	}
	if c.Acknowledge(s, because("gamma", 1)); !c.Acknowledge(s, because("alpha", 2)).Lifted {
		t.Error("the order that was given does not lift the hold")
	}
}

func TestGrammar(t *testing.T) {
	c := withHabits("", "due_diligence", "quality", "quality_matters", "Think Twice", "先验证", "Честность", "café", "🦉")
	for statement, want := range map[string]string{
		"Habit: due_diligence because I fixed the loader":                         "due_diligence",
		"habit:DUE-DILIGENCE why: it will prevent a crash":                        "due_diligence",
		"  Habit: `due_diligence`, applies because - of `Load`'s size\n":          "due_diligence",
		"Habit: due_diligence matters\r\n because next\ntime I check first":       "due_diligence",
		"Habit: quality matters because this change is small":                     "quality",
		"Habit: quality_matters because this change is small":                     "quality_matters",
		"Habit: think twice because I removed a loop, because it was slow":        "Think Twice",
		"Habit: 先验证 because 我修改了main.go文件里的循环":                                    "先验证",
		"Habit: ЧЕСТНОСТЬ because см. документы/отчёт":                            "Честность",
		"Habit: cafe\u0301 because I wrote it down":                               "café",
		"Habit: 🦉 because I found the night job":                                  "🦉",
		"Habit: quality because this exact correction to\nPOLICY.md is read next": "quality",

		" \n": "no statement",
		"**Habit:** quality because I fixed the loader":            "bad format",
		"Habit: quality - because I fixed the loader":              "bad format",
		"Habit: quality since I fixed the loader":                  "bad format",
		"Habit: because I fixed the loader":                        "bad format",
		"Habit: quality resonates true because I fixed the loader": `bad format: "resonates true"`,
		because("quality", 1) + strings.Repeat("x", 16<<10):        "bad format: the statement is over the limit",
		"Habit: speed because I fixed the loader":                  "unknown habit: speed; the habits are due_diligence, ",
		"Habit: 后验证 because I fixed the loader":                    "unknown habit: 后验证",
		"Habit: quality why: yes":                                  "reason too short",
		"Habit: quality because it's important and prevents bugs":  "reason doesn't attribute to real work",
	} {
		got := c.Acknowledge(&Session{}, statement)
		if got.Accepted && got.Habit != want || !got.Accepted && !strings.HasPrefix(got.Reason, want) {
			t.Errorf("%.80q: %+v, want %q", statement, got, want)
		}
	}
}

func TestAttribution(t *testing.T) {
	for want, reasons := range map[bool][]string{
		true: {
			"see cmd/familiar", "in docs/", "under /etc", "at ~/notes", `in src\main`, "the .env file", "(main.go:12)", "in a.c.", "in data.7z",
			"in v1.2.tar", "the Makefile", "e.g. README.md", "os.Root does it", "uses `x`", "I Reverted it", "it will break later", "in this test",
		},
		false: {
			"it is good, e.g. for safety", "E.g., always", "i.e. it matters", "at 3 p.m. daily", "a.k.a. care", "safe and/or quick", "it is 24/7",
			"on 2026/01/02", "2.5x better", "since v2.0", "well...yes", "no bugs.This is key", "good etc.", "``", "` `", "unchanged foundations",
			"this filename", "it will help", "good / bad",
		},
	} {
		for _, reason := range reasons {
			if namesWork(reason) != want {
				t.Errorf("namesWork(%q) = %v", reason, !want)
			}
		}
	}
}

func FuzzAcknowledge(f *testing.F) {
	f.Add("Habit: a matters because I fixed a/b.go", "why: not")
	f.Add("habit:`b`why:-e.g. \xff", "matters because")
	f.Add("", "A whY:0")
	f.Fuzz(func(t *testing.T, statement, name string) {
		c := withHabits("", "a", "b", name)
		s := &Session{Held: true}
		before := s.Clone()
		got := c.Acknowledge(s, statement)
		if got.Accepted == (got.Reason != "") || got.Accepted == reflect.DeepEqual(s, before) {
			t.Fatalf("%+v left %+v", got, s)
		}
		if got.Accepted && c.Acknowledge(s, statement).Accepted {
			t.Fatal("accepted twice")
		}
		for _, habit := range c.Habits {
			if got := c.Acknowledge(&Session{}, because(habit.Name, 1)); got.Habit != habit.Name || !got.Accepted {
				t.Fatalf("%q cannot be acknowledged: %+v", habit.Name, got)
			}
		}
	})
}
