package model

import "fmt"

// The stated limits. Past one, the refusal is quick and names it.
const (
	MaxDocumentBytes = 32 << 20
	MaxConfigBytes   = 1 << 20
	MaxLineBytes     = 16 << 20
	MaxProposalBytes = 8 << 20
	MaxProposalFiles = 64
	MaxWaiting       = 1000 // of each kind
	MaxCommandBytes  = 1 << 20
	MaxCommandDepth  = 64
)

// TooLargeError is the refusal of something past a limit in bytes.
type TooLargeError struct {
	What  string
	Limit int64
}

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("%s is over the limit of %d MiB; split or shorten it", e.What, e.Limit>>20)
}
