// Package language compares and classifies text in any script, with no model.
//
// Start with [Fold], the form in which all text is compared. [Grams] measure how alike two texts
// are, and [CuesIn] finds the wording that marks a decision, a preference and the like.
package language
