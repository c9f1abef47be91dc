package openclaw

import (
	"encoding/json"
	"slices"
	"strings"
)

// People returns the addresses that the configuration gives for the agent's own people: its owners,
// and those who may write to it directly. Each is as Address gives it.
func People() []string {
	_, file := readEnvironment().locate()
	tree, err := readTree(file, 0)
	if err != nil {
		return nil
	}
	var read struct {
		Commands struct{ OwnerAllowFrom []json.RawMessage }
		Channels map[string]channel
	}
	plain, _ := json.Marshal(tree)   // it was decoded from JSON
	_ = json.Unmarshal(plain, &read) // a setting of another shape names nobody
	listed := read.Commands.OwnerAllowFrom
	for _, c := range read.Channels {
		listed = append(listed, c.senders()...)
	}
	var people []string
	for _, entry := range listed {
		if address := Address(strings.Trim(string(entry), `"`)); address != "*" && address != "" {
			people = append(people, address)
		}
	}
	return people
}

// channel is a chat service's settings, or an account's. An id is a string or a number.
type channel struct {
	AllowFrom []json.RawMessage
	DM        struct{ AllowFrom []json.RawMessage }
	Accounts  map[string]channel
}

func (c channel) senders() []json.RawMessage {
	senders := slices.Concat(c.AllowFrom, c.DM.AllowFrom)
	for _, account := range c.Accounts {
		senders = append(senders, account.senders()...)
	}
	return senders
}

// Address gives one spelling to a recipient, so that "whatsapp:+1 555 0100" is "15550100".
func Address(recipient string) string {
	address := strings.ToLower(strings.TrimSpace(recipient))
	// A Matrix id, such as @mara:example.org, has a colon of its own.
	for !strings.ContainsAny(address[:min(1, len(address))], "@!#") {
		_, rest, prefixed := strings.Cut(address, ":")
		if !prefixed || strings.HasPrefix(rest, "topic:") {
			break
		}
		address = rest
	}
	address = strings.TrimSuffix(strings.Trim(address, "<@>"), "@s.whatsapp.net")
	if strings.HasPrefix(address, "+") {
		return strings.NewReplacer("+", "", " ", "", "-", "", "(", "", ")", "").Replace(address)
	}
	return address
}
