package keyboard

import "time"

const (
	// RepeatGap is longer than the gap between repeats of a held key, and shorter than a double tap.
	RepeatGap = 120 * time.Millisecond
	// ShortWait is how long a lone key waits for text to follow it. It leaves 50 of 400 ms for the write.
	ShortWait = 350 * time.Millisecond
	// longWait is for a key that may be the second letter of a word, as the a of "j a" may be.
	longWait = 700 * time.Millisecond
	// wordGap is the gap below which two letters are taken to be of one word.
	wordGap = 500 * time.Millisecond
	// SlowPace is the gap between keys at 40 words a minute.
	SlowPace = 300 * time.Millisecond
	// LongestPause ends a run of keys, however slow it was.
	LongestPause = 1500 * time.Millisecond
)

// role is what a key would do where it is pressed.
type role int

const (
	// steers moves the cursor or changes pane. That is harmless, so it works even amid text.
	steers role = iota
	// shows changes only what is on screen.
	shows
	// prepares opens a dialog that leads to a change, or selects for one.
	prepares
	// commits changes a file, an item or a mark.
	commits
	// fills goes to a text field.
	fills
	// stray does nothing, so whoever pressed it is writing.
	stray
)

// stroke is one press of a key.
type stroke struct {
	key  string
	at   time.Time
	role role
	// written is true of keys that writing needs, and letter of those that words are made of.
	written, letter bool
}

// cadence tells commands from text, by which keys have come and how fast.
type cadence struct {
	last stroke
	// gap is the time before the last key, and repeats how often that key has come again in this run.
	gap     time.Duration
	repeats int
	// text means that the run is writing. It lasts until a pause, or a key that writing has no use for.
	text bool
	// spelling means that the latest keys may be the start of a word.
	spelling bool
	// doubtful means that the last key came close after a letter.
	doubtful bool
	pace     pace
}

// pace is the mean gap between keys.
type pace struct {
	total time.Duration
	gaps  int
}

func (p *pace) add(gap time.Duration) {
	if gap < LongestPause {
		p.total += gap
		p.gaps++
	}
}

// pause is the shortest gap, no less than least, that stands out at this pace.
func (p pace) pause(least time.Duration) time.Duration {
	// One slow gap is counted in, so that a few quick keys do not set the pace.
	mean := (p.total + SlowPace) / time.Duration(p.gaps+1)
	return min(max(4*mean, least), LongestPause)
}

// continues reports whether a key at this time would be part of the run.
func (c *cadence) continues(at time.Time) bool {
	const shortestPause = 900 * time.Millisecond
	if !c.text {
		return at.Sub(c.last.at) < shortestPause
	}
	return at.Sub(c.last.at) < c.pace.pause(shortestPause)
}

func (c *cadence) hear(s stroke) {
	before := *c
	if !c.continues(s.at) {
		before = cadence{}
	}
	*c = cadence{last: s, gap: s.at.Sub(c.last.at)}
	again := s.key == before.last.key
	if again {
		c.repeats = before.repeats + 1
	}
	if !s.written {
		return
	}
	if before.last.written {
		c.pace = before.pace
		c.pace.add(c.gap)
	}
	near := c.gap < wordGap
	inWord := before.spelling && near
	weighty := s.role == commits || s.role == prepares
	c.text = s.role != fills && (before.text || s.role == stray || (weighty && inWord))
	c.doubtful = before.spelling || (near && !again && (before.last.letter || before.last.key == "space"))
	// No word starts like "l j j", so a repeated move ends the spelling.
	c.spelling = s.role == fills || (s.role == shows && s.letter) || (inWord && (!again || s.role != steers))
}

// repeating reports whether the last key came too soon after itself to be a second press.
func (c *cadence) repeating() bool { return c.repeats > 0 && c.gap < RepeatGap }

// lead is the last letter that was obeyed, watched in case it turns out to have begun a text.
type lead struct {
	at time.Time
	// gap is the time until the next key, and typed how many have followed.
	gap   time.Duration
	typed int
	pace  pace
	// committed means that any change since is its doing.
	committed bool
	// undos is how many steps undo had before it.
	undos int
	// dialogs is how many were open before it.
	dialogs int
	// warned means that the last key was an enter that was ignored because of it.
	warned bool
}

func (l *lead) follow(at time.Time, gap time.Duration) {
	if l.typed == 0 {
		l.gap = at.Sub(l.at)
	} else {
		l.pace.add(gap)
	}
	l.typed++
}

// beganText reports whether typing followed the key with no more of a break than its own letters have.
func (l *lead) beganText() bool {
	return l != nil && l.typed > 0 && l.gap < l.pace.pause(ShortWait)
}
