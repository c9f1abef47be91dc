// Package drafter has the person's own model draft the digest's cards.
//
// [Gather] collects the [Material], [Material.Requests] words it for a model (prompt.txt), and
// [Parse] reads the reply, which is as untrusted as the logs. A [Program] is what carries the one
// to the other: a preset that [Find] offers, or the command that is [Saved] in config.toml.
package drafter
