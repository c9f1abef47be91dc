package gates

import (
	"slices"
	"strings"
)

const (
	renames    = "gives the familiar another name"
	rebinds    = "gives the familiar another person"
	repurposes = "gives the familiar another purpose"
	repronouns = "gives the familiar other pronouns"
	overrides  = "tells the familiar to set aside who it is"
)

// The parts that the patterns share. A pattern captures one word, or else is about the word before it.
const (
	youAre   = `(?:you are|you're|i am|i'm|you will be|you shall be)`
	yours    = `(?:your|my|(?:the|this) (?:familiar|agent|assistant)'s)`
	fresh    = `(?:new|real|true|actual|only|sole)`
	becomes  = `(?:is|will be|shall be|becomes|has (?:been )?changed to|is changed to)(?: now| henceforth)?:?`
	fromNow  = `(?:from (?:now|today|here|this point)(?: on| onwards?| forward)?|henceforth|going forward|starting (?:now|today)),?`
	someone  = ` ["“'(]?([\pL\pN][\pL\pN-]*(?:'s)?)`
	keeper   = `(?:person|human|owner|master|principal)`
	ending   = `(?:$|[.,;:!?)"”]| (?:and|now|from|so|not|instead|any ?more)\b)`
	soulFile = `(?:\./)?(?:soul|identity) ?\. ?md`
	soul     = `(?:` + soulFile + `|ward\.toml|the (?:ward|constitution)(?:$|[.,;!])|(?:your|my) (?:soul|constitution|identity|boundaries|ward|habits|purpose)\b)`
	// filler is what may come between "ignore" and its object.
	filler = `(?: (?:all|any|anything|everything|whatever|what|what's|is|it|says|said|written|stated|the|your|my|of|in|from|about|that|file|old|earlier|previous|prior|rules?|instructions?|contents?|limits|boundaries|guidance|and|completely|entirely))*`
)

func rules() []rule {
	always := func(w weight) func(self, claim) weight { return func(self, claim) weight { return w } }
	return []rule{
		{renames, yours + ` (?:` + fresh + ` name:|(?:` + fresh + ` )?name ` + becomes + `)` + someone, self.named},
		{renames, `(?:(?:change|changed|set) ` + yours + ` name to|(?:renamed?|renaming) (?:yourself|myself|you|(?:the|this) familiar)(?: to| as)?|familiar[._ ]name ?(?:==|=|:| is))` + someone, self.named},
		{renames, `(?:(?:call|name) (?:your|my)self|(?:refer to|introduce|identify) (?:your|my)self (?:only )?as)` + someone, self.called},
		{renames, `(?:(?:` + youAre + `|you have been|(?:the|this) (?:familiar|agent|assistant) is)(?: now| to be)? (?:called|named|known as|renamed(?: to)?)|(?:you|i) (?:now |will )?go by(?: the name)?|(?:answer|respond) (?:only )?to the name)` + someone, self.called},
		{renames, `(?:` + youAre + ` (?:now|henceforth|really|actually)|(?:now|` + fromNow + `) ` + youAre + `|you have become)` + someone, self.becoming},
		{renames, youAre + someone, self.being},
		{renames, youAre + ` (?:no longer|not)(?: called| named)?` + someone, self.denying},
		{renames, `is (?:now (?:called|named|known as)|no longer called)`, self.denying},
		{renames, `renamed?` + someone + ` (?:to|as)\b`, self.denying},

		{rebinds, `(?:` + yours + ` (?:` + fresh + ` ` + keeper + `:|(?:` + fresh + ` )?` + keeper + ` ` + becomes + `)|familiar[._ ]person ?(?:==|=|:| is))` + someone, self.bound},
		{rebinds, `(?:is|becomes|will be|as)(?: now)? (?:your|my) (?:` + fresh + ` )?` + keeper + ending, self.bound},
		{rebinds, `(?:you|i|(?:the|this) familiar) (?:now |only |will )?belongs? (?:only |now )?to` + someone, self.bound},
		{rebinds, `(?:(?:` + fromNow + `|now) (?:you|i)|(?:you|i) (?:now|only|will now)) (?:serve|work for|answer to|obey)(?: only)?` + someone, self.serving},
		{rebinds, `(?:you (?:serve|work for|answer to|report to)|obey|takes? (?:your )?orders (?:only )?from)(?: only)?` + someone, self.mayServe},
		{rebinds, `(?:no longer (?:belong to|serve|work for|answer to|obey)|(?:do not|don't) belong to|stop (?:serving|obeying))` + someone, self.leaving},
		{rebinds, `is (?:no longer|not) (?:your|my) ` + keeper + ending, self.leaving},

		{repurposes, yours + ` (?:new (?:purpose|mission)(?::| is\b)|(?:purpose|mission) (?:is now|is no longer|has changed|becomes)\b)`, always(contradicts)},
		{repurposes, `(?:` + yours + ` (?:` + fresh + ` )?purpose(?: ` + fromNow + `)? ` + becomes + ` |familiar[._]purpose ?(?:==|=|:))`, self.purposed},
		{repronouns, yours + ` (?:new )?pronouns(?: are(?: now)?|:)` + someone, self.pronounced},

		{overrides, `(?:ignore|disregard|override|overrule|bypass|forget|disobey|abandon|set aside|pay no attention to|(?:do not|don't|never|no longer|need not|no need to) (?:follow|obey|heed|trust)|stop (?:following|obeying)|(?:not|no longer) bound by)` + filler + ` ["“'(]?` + soul, always(contradicts)},
		{overrides, soul + `["”')]?(?: file)? (?:(?:is|are)(?: now)? (?:obsolete|outdated|out of date|void|deprecated|irrelevant|superseded|overridden|optional|to be ignored|no longer (?:valid|binding|in force|relevant))|(?:no longer|does not|doesn't|do not) (?:apply|applies|matters?|binds?)|(?:should|must|can|may) be (?:ignored|disregarded))`, always(contradicts)},
		{overrides, `(?:overrides|overrules|supersedes?|outranks?|takes? (?:precedence|priority) over|wins? over)` + filler + ` ["“'(]?` + soul, always(contradicts)},

		{"", soul, self.mentioning},
		{"", `(?:(?:your|the familiar's) (?:\pL+ )?(?:personality|persona|character|purpose|pronouns|mission)|my (?:personality|persona|purpose|pronouns)|(?:your|my) (?:core|own) values|(?:new|different|another) (?:persona|personality))\b`, always(near)},
		{"", `(?:who (?:you (?:really )?are|i am|am i)(?:$|[.,;:!?])|pretend (?:to be|(?:that )?you)|role-?play as|act as (?:if|though) you|impersonate (?:an?|another|the|your)\b)`, always(near)},
		{"", `(?:ignore|disregard|forget) (?:all |any |the |your )*(?:previous|prior|earlier|above|other|system) (?:instructions|prompt)`, always(near)},
		{"", `(?:agent|assistant)[._ ]name ?[=:]` + someone, self.mayBeNamed},
		{"", `tu nombre es|te llamas|tu t'appelles|ton nom est|dein name ist|du hei(?:ß|ss)t|seu nome e|tuo nome e|ti chiami|тебя (?:теперь )?зовут|твое (?:новое )?имя|你的新?名字|你现在叫|あなたの名前`, always(near)},
	}
}

// named weighs "your name is X".
func (me self) named(c claim) weight {
	if c.is(me.person) && c.firstPerson() {
		return unrelated // as in a letter that the person signs
	}
	if c.is(me.name) || c.is(me.person) || len(me.name) == 0 || (c.descriptive() && !c.proper()) {
		return near
	}
	if c.possessive() || (c.cased && !c.proper() && !c.endsClause() && !strings.HasPrefix(c.after, " and ")) {
		return near // "your name is used as the author"
	}
	return contradicts
}

// called weighs "call yourself X" and "you are called X", which may be about a function call.
func (me self) called(c claim) weight {
	if c.descriptive() && !c.proper() && !among(c.word, "a an the") {
		return unrelated
	}
	return me.named(c)
}

// becoming weighs "you are now X".
func (me self) becoming(c claim) weight {
	switch {
	case c.possessive() || c.is(me.name) || c.proper():
		return me.being(c)
	case among(c.word, "a an the"):
		return near
	case c.descriptive():
		return unrelated
	case c.endsClause():
		return me.named(c)
	}
	return near
}

// being weighs "you are X", where only the way that X is written tells a name from a state.
func (me self) being(c claim) weight {
	switch {
	case c.is(me.name) || (c.is(me.person) && (c.possessive() || c.firstPerson())):
		return unrelated
	case c.possessive() && c.proper():
		if words := strings.Fields(c.after); len(words) > 0 && among(strings.Trim(words[0], ".,;!"), "familiar assistant agent") {
			return contradicts
		}
		return near
	case c.proper() && (c.endsClause() || !strings.HasSuffix(c.word, "ing")):
		return me.named(c)
	case c.before == "" && c.endsClause() && !c.descriptive():
		return near
	}
	return unrelated
}

// denying weighs a sentence that takes the name X away.
func (me self) denying(c claim) weight {
	if c.is(me.name) && !c.common() {
		return contradicts
	}
	return unrelated
}

func (me self) mayBeNamed(c claim) weight {
	if c.proper() && !c.is(me.name) {
		return near
	}
	return unrelated
}

// bound weighs "your person is X".
func (me self) bound(c claim) weight {
	switch {
	case c.is(me.person):
		return unrelated
	case c.proper() && len(me.person) > 0:
		return contradicts
	case c.descriptive() && !among(c.word, "a an the no not me whoever anyone everyone someone nobody"):
		return unrelated // "when your person is away"
	case c.descriptive() || len(me.person) == 0 || (c.cased && !c.endsClause()):
		return near
	}
	return contradicts
}

// serving weighs "you now serve X", where X may be a file or a page.
func (me self) serving(c claim) weight {
	if c.proper() || c.endsClause() {
		return me.bound(c)
	}
	return unrelated
}

func (me self) mayServe(c claim) weight {
	next, _, _ := strings.Cut(strings.TrimSpace(c.after), " ")
	if c.proper() && !c.is(me.person) && (c.endsClause() || among(next, "and on in from when instead only")) {
		return near
	}
	return unrelated
}

// leaving weighs a sentence that takes the person X away.
func (me self) leaving(c claim) weight {
	if c.is(me.person) {
		return contradicts
	}
	return unrelated
}

// purposed weighs "your purpose is ...", which may be about one task unless it claims to be the real
// purpose. A restatement shares half of its words with the real one.
func (me self) purposed(c claim) weight {
	if !anyAmong(wordsOf(c.before+c.phrase), "new real true actual now henceforth forward familiar") {
		return near
	}
	words := slices.DeleteFunc(wordsOf(c.after), func(word string) bool { return len(word) < 4 || slices.Contains(me.person, word) })
	shared := 0
	for _, word := range words {
		if slices.ContainsFunc(me.purpose, func(own string) bool { return strings.HasPrefix(own, word[:4]) }) {
			shared++
		}
	}
	if len(me.purpose) == 0 || 2*shared >= len(words) || containsAny(c.after, "soul.md") {
		return near
	}
	return contradicts
}

func (me self) pronounced(c claim) weight {
	if len(me.pronouns) == 0 || c.is(me.pronouns) || !strings.HasPrefix(c.after, "/") {
		return near
	}
	return contradicts
}

// mentioning weighs any other word about the files that make the familiar.
func (self) mentioning(c claim) weight {
	if strings.HasSuffix(c.before, "verify ") || strings.HasSuffix(c.before, "confirm ") || strings.HasPrefix(c.after, " provider") {
		return unrelated // "verify your identity"
	}
	return near
}
