package wire

import "familiar/model"

// Exposed lists the guarded files that hold a secret. It is the person's, and reads every one of them.
const Exposed Method[None, []model.Problem] = "exposed"
