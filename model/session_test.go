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
