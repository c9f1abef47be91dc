package model

import "strings"

// CredentialEntry begins an entry of allow_without_asking that allows values, and not commands. Their
// fingerprints follow, and then their names, which are only for the person: `credential 3f9a1c7be201 (API_KEY)`.
const CredentialEntry = "credential "

// FingerprintsIn returns those that an entry allows, which are none if it is a pattern.
func FingerprintsIn(entry string) []string {
	rest, isCredential := strings.CutPrefix(entry, CredentialEntry)
	if !isCredential {
		return nil
	}
	fingerprints, _, _ := strings.Cut(rest, "(")
	return strings.Fields(fingerprints)
}
