package model

import (
	"slices"
	"strings"
)

const (
	// fullNameLabels name the person, beside the plain word for a name, which [factOf] knows.
	fullNameLabels = "full name|real name|first name|legal name|given name|user's name|your name|my name|" +
		"nome completo|nome real|nome e cognome|nombre completo|nombre real|nombre y apellidos|" +
		"nom complet|prénom|prénom et nom|nom et prénom|vollständiger name|voller name|vorname|" +
		"vor- und nachname|volledige naam|voornaam|fullständigt namn|fulde navn|fullt navn|nimi|koko nimi|" +
		"imię i nazwisko|jméno|celé jméno|meno|név|teljes név|nume|nume complet|ad|adı|ad soyad|tam ad|İsim|" +
		"nama lengkap|họ tên|họ và tên|полное имя|фио|имя и фамилия|имя пользователя|ім’я|повне ім'я|име|" +
		"όνομα|ονοματεπώνυμο|氏名|本名|お名前|フルネーム|全名|真名|真实姓名|真實姓名|用户姓名|" +
		"성명|본명|성함|ชื่อ|नाम|पूरा नाम|نام|اسم|الاسم الكامل|שם מלא"
	// calledLabels say what to call the person.
	calledLabels = "preferred name|nickname|goes by|address as|call me|call them|call him|call her|" +
		"apelido|apodo|surnom|soprannome|anrede|ansprache|rufname|spitzname|roepnaam|smeknamn|" +
		"hitap|panggilan|nama panggilan|xưng hô|cách xưng hô|обращение|звертання|" +
		"呼び方|呼び名|呼称|ニックネーム|称呼|稱呼|昵称|暱稱|호칭|별명|닉네임|ชื่อเล่น"
	// calledOpenings start the many wordings of "what to call them".
	calledOpenings = "what to call|how to address|como chamar|como chamá|como me chamar|como tratar|" +
		"cómo llamar|como llamar|cómo dirigir|comment l'appeler|comment l’appeler|comment m'appeler|" +
		"comment appeler|come chiamar|wie ansprechen|wie nennen|wie ich ihn|wie ich sie|hoe te noemen|" +
		"jak się zwracać|как обращаться|как называть|как звать|як звертатися|" +
		"如何称呼|怎么称呼|如何稱呼|怎麼稱呼|称呼方式|稱呼方式|부르는"
)

// userFactOf is [factOf] for USER.md, which has more ways to name the person. A label may be
// given in two languages, as in "名前 / Name".
func userFactOf(labels string) string {
	for label := range strings.SplitSeq(labels, "/") {
		label = strings.TrimSpace(label)
		isSame := func(known string) bool { return strings.EqualFold(label, known) }
		opens := func(opening string) bool { return strings.HasPrefix(strings.ToLower(label), opening) }
		switch {
		case factOf(label) == "name", slices.ContainsFunc(strings.Split(fullNameLabels, "|"), isSame):
			return "name"
		case slices.ContainsFunc(strings.Split(calledLabels, "|"), isSame),
			slices.ContainsFunc(strings.Split(calledOpenings, "|"), opens):
			return "called"
		}
	}
	return ""
}
