package model

// Identity is who the familiar is, read leniently for display. An unset field is empty.
type Identity struct {
	Name     string `json:"name"`
	Emoji    string `json:"emoji,omitempty"`
	Creature string `json:"creature,omitempty"`
	Vibe     string `json:"vibe,omitempty"`
	Pronouns string `json:"pronouns,omitempty"`
	Person   string `json:"person,omitempty"`
	Purpose  string `json:"purpose,omitempty"`
	Coven    string `json:"coven,omitempty"`
}
