package store

import (
	"familiar/model"
	"familiar/ward/ledger"
)

// DigestState is the digest's cards and dismissals. Forget erases their words.
const DigestState ledger.Setting[model.DigestState] = "digest"
