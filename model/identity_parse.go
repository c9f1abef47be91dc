package model

import (
	"cmp"
	"strings"
	"unicode"

	"familiar/model/mdscan"
	"familiar/model/words"
)

// ParseIdentity reads who the familiar is from SOUL.md, IDENTITY.md and USER.md.
// It takes the files as people and agents really write them, which the contract's
// validator does not: bulleted and translated labels, full-width colons, placeholders.
func ParseIdentity(soul, identity, user string) Identity {
	soulLines := proseLines(soul)
	cardLines := proseLines(identity)
	card := labelledFacts(cardLines, factOf)
	inSoul := labelledFacts(soulLines, factOf)
	fact := func(label string) string { return cmp.Or(card[label], inSoul[label]) }
	return Identity{
		Name:     cmp.Or(card["name"], titleName(cardLines), headingName(soulLines), inSoul["name"]),
		Emoji:    fact("emoji"),
		Creature: fact("creature"),
		Vibe:     fact("vibe"),
		Pronouns: fact("pronouns"),
		Coven:    fact("coven"),
		Person:   cmp.Or(fact("person"), userName(proseLines(user))),
		Purpose:  cmp.Or(statedPurpose(soulLines), statedPurpose(cardLines), fact("purpose")),
	}
}

// factOf returns the fact that a label in one of the common languages names.
func factOf(label string) string {
	switch strings.ToLower(label) {
	case "name", "nome", "nombre", "nom", "naam", "navn", "namn", "nama", "imię", "isim", "tên",
		"имя", "ім'я", "名前", "名字", "姓名", "名称", "名稱", "이름", "الاسم", "שם":
		return "name"
	case "emoji", "émoji", "эмодзи", "絵文字", "表情", "表情符号", "이모지":
		return "emoji"
	case "creature", "criatura", "creatura", "créature", "kreatur", "wesen", "species",
		"существо", "сущность", "生き物", "種族", "生物", "物种", "종족":
		return "creature"
	case "vibe", "vibes", "ambiance", "stil", "estilo", "вайб", "стиль",
		"雰囲気", "性格", "风格", "氛围", "분위기":
		return "vibe"
	case "pronouns", "pronomen", "pronombres", "pronomes", "pronomi", "pronoms",
		"местоимения", "代名詞", "代词", "대명사":
		return "pronouns"
	case "person", "my person", "human", "my human", "owner", "belongs to", "хозяин", "主人":
		return "person"
	case "purpose", "propósito", "scopo", "zweck", "цель", "目的", "使命", "목적":
		return "purpose"
	case "coven":
		return "coven"
	}
	return ""
}

// proseLines returns the lines of a file without its comments and code fences.
func proseLines(text string) []string {
	var lines []string
	for line := range mdscan.Scan(UnixLines(Text([]byte(text)))) {
		if line.Kind != mdscan.Code && line.Kind != mdscan.Comment {
			lines = append(lines, line.Text)
		}
	}
	return lines
}

// labelledFacts returns the first value of each fact. Later ones tend to describe someone else.
func labelledFacts(lines []string, factOf func(label string) string) map[string]string {
	facts := map[string]string{}
	for i, line := range lines {
		label, value := splitLabel(line)
		fact := factOf(label)
		if _, seen := facts[fact]; seen || fact == "" {
			continue
		}
		if value == "" && i+1 < len(lines) && strings.IndexFunc(lines[i+1], unicode.IsSpace) == 0 {
			if next, _ := splitLabel(lines[i+1]); next == "" {
				value = strings.TrimPrefix(strings.TrimSpace(lines[i+1]), "- ")
			}
		}
		facts[fact] = plainValue(value)
	}
	return facts
}

// splitLabel reads "- **Name:** Pip", "**名前**：Pip", "name: Pip" and "| Name | Pip |".
func splitLabel(line string) (label, value string) {
	line = strings.TrimSpace(line)
	if row, isRow := strings.CutPrefix(line, "|"); isRow {
		label, value, _ = strings.Cut(row, "|")
		value, _, _ = strings.Cut(value, "|")
		return strings.Trim(label, "*_: "), value
	}
	colon := strings.IndexAny(line, ":：")
	if colon < 0 {
		return "", ""
	}
	label = line[:colon]
	value = strings.TrimLeft(line[colon:], ":：")
	for _, bold := range []string{"**", "__"} {
		if strings.Count(label, bold) == 1 {
			value = strings.Replace(value, bold, "", 1)
		}
	}
	label, _, _ = strings.Cut(strings.ReplaceAll(label, "（", "("), "(")
	label = strings.TrimFunc(label, func(r rune) bool { return !unicode.IsLetter(r) })
	return label, strings.TrimSpace(strings.TrimLeft(value, ":："))
}

// plainValue drops the Markdown around a value. A placeholder is no value.
func plainValue(value string) string {
	if text, _, commented := strings.Cut(value, " <!--"); commented {
		value = text
	}
	value = strings.TrimSpace(value)
	if isUnset(strings.Trim(value, "*_` ")) {
		return ""
	}
	for len(value) > 2 && value[0] == value[len(value)-1] && strings.ContainsAny(value[:1], "*_`\"") {
		value = value[1 : len(value)-1]
	}
	var plain strings.Builder
	for i := 0; i < len(value); i++ {
		switch {
		case value[i] == '\\' && i+1 < len(value) && strings.IndexByte(inlineMarks+openingMarks, value[i+1]) >= 0:
			i++
		case strings.HasPrefix(value[i:], "**"):
			i++
			continue
		}
		plain.WriteByte(value[i])
	}
	return words.OneLine(plain.String())
}

// inlineMarks mean something anywhere in a line; openingMarks would start a quotation or a placeholder.
const (
	inlineMarks  = "\\`*_[]<>&~"
	openingMarks = `"({`
)

// EscapeMarkdown makes one line of text read as itself, to a renderer and to ParseIdentity.
func EscapeMarkdown(text string) string {
	var escaped strings.Builder
	for i, r := range text {
		if strings.ContainsRune(inlineMarks, r) || (i == 0 && strings.ContainsRune(openingMarks, r)) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

func isUnset(value string) bool {
	for _, pair := range [][2]string{{"(", ")"}, {"（", "）"}, {"[", "]"}, {"<", ">"}, {"{", "}"}} {
		if strings.HasPrefix(value, pair[0]) && strings.HasSuffix(value, pair[1]) {
			return true
		}
	}
	switch strings.ToLower(value) {
	case "", "-", "—", "?", "...", "…", "tbd", "todo", "n/a":
		return true
	}
	return false
}

// headingText is more lenient than Markdown: people who write without spaces leave out the one after "#".
func headingText(line string) (string, bool) {
	line = strings.TrimSpace(line)
	return strings.TrimSpace(strings.TrimLeft(line, "#")), strings.HasPrefix(line, "#")
}

func cutPrefixFold(text, prefix string) (string, bool) {
	if !mdscan.HasPrefixFold(text, prefix) {
		return text, false
	}
	return text[len(prefix):], true
}

// titleName reads "# IDENTITY.md - Pip", but not the stock "# IDENTITY.md - Who Am I?".
func titleName(lines []string) string {
	for _, line := range lines {
		text, isHeading := headingText(line)
		if name, ok := cutPrefixFold(text, IdentityFile); ok && isHeading {
			name = plainValue(strings.TrimLeft(name, " -–—:"))
			lower := strings.ToLower(name)
			if strings.ContainsAny(name, "?？") || strings.HasPrefix(lower, "who ") || strings.Contains(lower, "identity") {
				return ""
			}
			return name
		}
	}
	return ""
}

func headingName(lines []string) string {
	for _, line := range lines {
		text, isHeading := headingText(line)
		if name, ok := cutPrefixFold(text, "I am "); ok && isHeading {
			if _, denial := cutPrefixFold(name, "not "); !denial {
				return plainValue(name)
			}
		}
	}
	return ""
}

func userName(lines []string) string {
	facts := labelledFacts(lines, userFactOf)
	return cmp.Or(facts["name"], facts["called"])
}

// statedPurpose is the sentence "My purpose is ...", else the first paragraph under "Purpose".
func statedPurpose(lines []string) string {
	for i, line := range lines {
		for _, opening := range []string{"My purpose is ", "my purpose is "} {
			if _, rest, ok := strings.Cut(line, opening); ok {
				return plainValue(strings.TrimSuffix(paragraph(rest, lines[i+1:]), "."))
			}
		}
	}
	for i, line := range lines {
		if text, isHeading := headingText(line); isHeading && factOf(strings.TrimPrefix(text, "My ")) == "purpose" {
			return plainValue(paragraph("", lines[i+1:]))
		}
	}
	return ""
}

func paragraph(start string, following []string) string {
	said := strings.Fields(start)
	for _, line := range following {
		if _, isHeading := headingText(line); isHeading || (line == "" && len(said) > 0) {
			break
		}
		said = append(said, strings.Fields(line)...)
	}
	return strings.Join(said, " ")
}
