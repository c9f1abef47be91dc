package language

import (
	"strings"
	"sync"
	"unicode/utf8"

	"familiar/model/mdscan"
)

// Cue is a set of the things that a text's wording shows it to be.
type Cue uint16

// The cues. The last two speak against keeping an entry.
const (
	CueRemember Cue = 1 << iota
	CueCorrection
	CuePreference
	CueDecision
	CueLesson
	CueRule
	CueFact
	CueRoutine
	CueFleeting

	// CuesOfWorth are those that speak for keeping an entry.
	CuesOfWorth = CueRoutine - 1
)

// phrases holds the wording of each cue, in text and in headings. A phrase is
// matched as characters from the start of a word; a final space means to its
// end, and a leading ~ that it is only a hint.
type phrases struct {
	cue           Cue
	text, heading string
}

func allPhrases() []phrases {
	return []phrases{
		{CueRemember,
			"remember:|remember that|remember this|to remember|please remember|don't forget|" +
				"do not forget|never forget|note to self|keep in mind|for future reference|~for the future|" +
				"worth keeping|worth noting|~important:|merken|nicht vergessen|recuerda|recordar|no olvid|" +
				"lembr|à retenir|ricorda|запомни|не забыв|не забуд|~важно:|记住|記住|牢记|切记|别忘|不要忘|" +
				"覚えて|忘れない|기억해|잊지",
			"remember|long-term|merken|запомн|记住|覚え"},
		{CueCorrection,
			"correct me|corrected|correction|~actually|i was wrong|was wrong|i had it wrong|" +
				"got it wrong|wrongly|my mistake|mistaken|misunderst|i assumed|i had assumed|not what|" +
				"~no longer|that's wrong|that is wrong|~pointed out|~clarified|~, not |korrigiert|" +
				"korrektur|nicht mehr|corrig|correg|en realidad|na verdade|en fait|поправил|исправление:|" +
				"на самом деле|ошибся|ошиблась|больше не|~а не |纠正|更正|其实|搞错|弄错|~而不是|~不再|" +
				"訂正|実は|ではなく|間違|정정|사실은|아니라",
			"correction|korrektur|correc|исправлен|поправк|纠正|更正|訂正"},
		{CuePreference,
			"prefer|likes |dislike|loves |hates |~hate |enjoys|favourite|favorite|would rather|" +
				"'d rather|doesn't like|does not like|don't like|can't stand|cannot stand|~wants |" +
				"doesn't want|does not want|don't want|i like |i want |asked me to|asked me not|" +
				"asked for no|told me to|told me not|call me |bevorzug|~mag |~lieber|~möchte|prefier|gusta|" +
				"gosta|préfère|déteste|предпочит|любит|люблю|нравится|просил|~хочет|喜欢|喜歡|偏好|讨厌|" +
				"~希望|习惯|好き|好む|好み|嫌い|苦手|ほしい|선호|좋아|싫어",
			"preferenc|likes|style|vorlieb|präferenz|предпочт|偏好|喜好|好み|선호"},
		{CueDecision,
			"decided|decision:|~decision|we agreed|~agreed|settled on|chose|going with|will go with|" +
				"opted|switched to|switching to|~moved to|we will use|we'll use|~will use|ruled out|" +
				"signed off|~instead of|entschieden|beschlossen|entscheidung|decidi|décidé|deciso|~decisao|" +
				"acordamos|acordado|решил|решени|договорил|выбрал|决定|決定|~选择|改用|改为|~采用|決め|" +
				"ことにした|방침|결정",
			"decision|decided|entscheid|decis|décis|решени|决定|决策|決定|결정"},
		{CueLesson,
			"lesson:|lesson learn|lesson is|~lesson|learned|learnt|turns out|turned out|root cause|" +
				"~cause:|~fix:|the fix|the trick|gotcha|pitfall|workaround|next time|takeaway|realised|" +
				"realized|~discovered|only works|works only|~silently|~otherwise|~caused by|gelernt|" +
				"lektion|ursache|nächstes mal|lección|aprend|lição|leçon|урок|вывод|оказал|~причина|" +
				"в следующий раз|教训|教訓|~经验|~原因|踩坑|下次|~发现|学び|学んだ|次回から|次回は|わかった|교훈|원인",
			"lesson|learn|takeaway|insight|gotcha|mistake|gelernt|aprend|lecci|урок|вывод|教训|教訓|经验|学び|교훈"},
		{CueRule,
			"from now on|going forward|from here on|in future|always|never|~must |~do not |~don't |" +
				"should not|shouldn't|rule:|~policy|~by default|whenever|~unless|only if|only when|" +
				"only after|ask before|ask first|ab jetzt|ab sofort|~immer|niemals|nie |siempre|nunca|" +
				"a partir de ahora|sempre|toujours|jamais|désormais|всегда|никогда|отныне|~теперь|нельзя|" +
				"впредь|правило|以后|今后|今後|必须|不要|禁止|一律|永远|总是|必ず|これから|常に|しないこと|" +
				"항상|절대|앞으로",
			"rule|polic|convention|regel|regla|regra|правил|规则|原则|ルール|규칙"},
		{CueFact,
			"allergic|allergy|intoleran|birthday|anniversary|lives in|lives at|works at|works as|" +
				"~is called|~name is|time zone|timezone|vegetarian|vegan|daughter|son |wife|husband|" +
				"~partner|sister|brother|mother|father|is kept in|are kept in|closed on|every monday|" +
				"every tuesday|every wednesday|every thursday|every friday|every saturday|every sunday|" +
				"mondays|tuesdays|wednesdays|thursdays|fridays|saturdays|sundays|allergi|geburtstag|" +
				"cumpleaños|aniversário|аллерги|день рождения|зовут|живёт|过敏|生日|住在|每周|アレルギー|" +
				"誕生日|毎週|알레르기|생일",
			"people|family|contacts|about me|about the user|profile|семья|люди|家人|家族"},
		{CueRoutine,
			"heartbeat|no new|nothing new|nothing to |nothing urgent|no change|no issue|no error|" +
				"no action|no alert|no update|all good|all clear|all green|all quiet|all normal|" +
				"all systems|as usual|as always|status:|uptime|unread|checked |completed|succeeded|" +
				"successfully|healthy|ok |no_reply|will do|a new session was started|keine neu|alles ok|" +
				"sin novedad|sem novidade|без изменений|всё в порядке|проверил|正常|无异常|无新|已完成|" +
				"心跳|異常なし|問題なし|完了|이상 없",
			"heartbeat|status|check |checks |health|routine|cron|metrics|stats|проверк|心跳|状态|检查|巡检"},
		{CueFleeting,
			"todo|to do:|waiting for|waiting on|pending|in progress|for now|not yet|undecided|maybe|" +
				"might |probably|remind|today|tonight|tomorrow|this morning|this afternoon|this evening|" +
				"this week|last night|yesterday|heute|gestern|hoy |ayer |hoje |ontem|aujourd'hui|demain|" +
				"сегодня|завтра |вчера|возможно|今天|今晚|明天|昨天|待办|可能|今日|本日|今夜|明日|昨日|" +
				"오늘|내일|어제|в процессе|в работе|in arbeit|en curso|em andamento|en cours|进行中|進行中|작업 중",
			"todo|to do|next step|today's plan|tomorrow|priority|blocker|待了解|pending|open item|" +
				"tasks|задачи|待办|待辦|待处理|待處理|下一步|未完|次回|次の|pendient|pendenc|proximos|offene|nachste|следующ"},
	}
}

// cueing is what a phrase shows, or with hint only suggests.
type cueing struct {
	cue  Cue
	hint bool
}

func compilePhrases(list func(phrases) string) *Phrasebook[cueing] {
	var book Phrasebook[cueing]
	for _, group := range allPhrases() {
		for written := range strings.SplitSeq(list(group), "|") {
			written, hint := strings.CutPrefix(written, "~")
			book.Add(written, cueing{group.cue, hint})
		}
	}
	return &book
}

var (
	textPhrases = sync.OnceValue(func() *Phrasebook[cueing] {
		return compilePhrases(func(p phrases) string { return p.text })
	})
	headingPhrases = sync.OnceValue(func() *Phrasebook[cueing] {
		return compilePhrases(func(p phrases) string { return p.heading })
	})
)

// CuesIn returns what a text says outright, and what it only hints at.
func CuesIn(folded string) (said, hinted Cue) {
	// These two characters forbid in Chinese, but mean "not needed" in Japanese.
	if strings.Contains(folded, "不要") && strings.ContainsAny(folded, "のはをがにで") {
		folded = strings.ReplaceAll(folded, "不要", " ")
	}
	for p := range textPhrases().Meanings(folded) {
		if p.hint {
			hinted |= p.cue
		} else {
			said |= p.cue
		}
	}
	return said, hinted
}

// HeadingCues returns what a heading says of the entries below it.
func HeadingCues(folded string) (found Cue) {
	for p := range headingPhrases().Meanings(folded) {
		found |= p.cue
	}
	return found
}

// AsksToRemember is true of a line that opens with "remember", after any bullet, time or emphasis.
func AsksToRemember(text string) bool {
	const leadBytes = 48
	lead := strings.TrimLeftFunc(text[:min(len(text), leadBytes)], func(r rune) bool {
		return r < utf8.RuneSelf && !IsSpacedLetter(r) || !mdscan.IsWordRune(r)
	})
	if lead == "" || lead[0] < 0x80 && lead[0]|0x20 != 'r' {
		return false
	}
	lead = Fold(lead)
	for _, word := range []string{"remember", "запомни", "запомнить", "记住", "記住", "覚えて"} {
		if IndexWord(lead, word, 0, true) == 0 {
			return !mdscan.EndsInColon(text)
		}
	}
	return false
}
