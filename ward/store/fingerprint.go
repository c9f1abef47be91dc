package store

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"

	"familiar/ward/ledger"
)

// fingerprintKey stays in the ledger. The policy file, which holds the fingerprints, is read by the agent
// and often published, and without the key nobody can try guesses against them.
const fingerprintKey ledger.Setting[string] = "fingerprint_key"

// loadFingerprintKey makes the key if the ledger has none.
func (s *Store) loadFingerprintKey() (err error) {
	if s.fingerprintKey, err = fingerprintKey.Get(s.ledger); err != nil || s.fingerprintKey != "" {
		return err
	}
	s.fingerprintKey = rand.Text()
	var batch ledger.Batch
	fingerprintKey.Set(&batch, s.fingerprintKey)
	// A ledger on a full disk must still open. Its credentials are then asked about again.
	s.LogFault("the key for allowed credentials was not stored", s.ledger.Commit(&batch))
	return nil
}

// fingerprint names a credential that the person may allow.
func (s *Store) fingerprint(value string) string {
	mac := hmac.New(sha256.New, []byte(s.fingerprintKey))
	mac.Write([]byte(value))
	return hex.EncodeToString(mac.Sum(nil)[:6])
}
