package language

import (
	"strings"
	"unicode/utf8"
)

// Denies reports whether a folded word negates or ends what a sentence speaks of, as "not" and "deleted" do.
// In Chinese, Japanese and Korean the word is a pair of characters.
func Denies(word string) bool {
	switch word {
	case "not", "no", "never", "dont", "doesnt", "didnt", "isnt", "arent", "wasnt", "cant", "cannot", "wont",
		"stopped", "deleted", "removed", "disabled", "cancelled", "canceled", "dropped",
		"nicht", "kein", "keine", "nie", "entfernt", "geloscht", "deaktiviert",
		"nunca", "nao", "eliminado", "removido", "desactivado", "desativado", "pas", "jamais", "non", "supprime",
		"не", "нет", "никогда", "удалил", "удален", "отключил", "отключен",
		"删除", "刪除", "取消", "停用", "停止", "ない", "せん", "削除", "廃止", "삭제", "취소":
		return true
	}
	first, _ := utf8.DecodeRuneInString(word)
	return strings.ContainsRune("不没沒않없", first)
}
