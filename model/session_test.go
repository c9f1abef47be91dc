package model

import (
	"testing"
	"time"
)

func TestADayStartsWhereSummerTimeSkipsMidnight(t *testing.T) {
	zone, err := time.LoadLocation("America/Santiago")
	if err != nil {
		t.Skip(err)
	}
	from, to := DayOf(time.Date(2024, 9, 8, 12, 0, 0, 0, zone))
	if got := from.Format(time.DateTime); got != "2024-09-08 01:00:00" || to.Sub(from) != 23*time.Hour {
		t.Errorf("from %s to %s", got, to)
	}
}

func TestAListedCallIsShortButNeverMisleads(t *testing.T) {
	t.Setenv("HOME", "/home/mara")
	for text, want := range map[string]string{
		"cd /home/mara/maps && rm -r /home/mara/maps/": "rm -r ./",
		"cd /tmp && rm /home/mara/maps/a":              "cd /tmp && rm ~/maps/a",
		"cp /mnt/home/mara/a /home/mara/maps2/":        "cp /mnt/home/mara/a ~/maps2/",
	} {
		if got := (Activity{Kind: ToolShell, Cwd: "/home/mara/maps", Text: text}).Line(); got != want {
			t.Errorf("%q is listed as %q", text, got)
		}
	}
}
