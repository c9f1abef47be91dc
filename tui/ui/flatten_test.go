package ui

import "testing"

func TestATableIsFlattenedWithoutItsPipes(t *testing.T) {
	for text, want := range map[string]string{
		"Ports:\n| Service | Port |\n|---|--:|\n| **Wiki** | 8642 |":   "Ports: Service: Port · Wiki: 8642",
		"Bed | Crop | Sown\r\n--- | --- | ---\r\nA | | May\r\nThe end": "Bed: Crop, Sown · A: May The end",
		"> | Either | a \\| b |":         "Either: a | b",
		"[The boat](boat.md) — moorings": "The boat — moorings",
		"| Alone |":                      "Alone",
		"ls | sort\n| uniq":              "ls | sort | uniq",
		"Pack:\n- rope\n- map":           "Pack: rope · map",
	} {
		if got := Flattened(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
