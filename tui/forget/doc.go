// Package forget asks whether to erase an event's stored content, and then whether to erase the
// same text from other events. Start with Offer.
package forget
