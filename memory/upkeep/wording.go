package upkeep

import (
	"strings"
	"sync"

	"familiar/memory/language"
)

// sign is a set of the things that a clause's wording says has happened.
type sign uint8

const (
	// signChanged says that something is now otherwise.
	signChanged sign = 1 << iota
	// signEnded says that something is no more.
	signEnded
	// signDone says that something has been done or mended.
	signDone
	// signOpen says that something is still to be done, or does not work.
	signOpen
	signDenied
)

// wording is the folded phrases that give one sign.
type wording struct {
	sign    sign
	phrases []string
}

// wordings opens with that of change.
var wordings = sync.OnceValue(func() []wording {
	list := func(s sign, phrases string) wording {
		var folded []string
		for phrase := range strings.SplitSeq(phrases, "|") {
			folded = append(folded, language.Fold(phrase))
		}
		return wording{s, folded}
	}
	return []wording{
		list(signChanged, "changed|switched|replaced|renamed|moved|migrated|upgraded|downgraded|instead|now |"+
			"updated to|corrected|clarified|increased|reduced|raised|lowered|bumped|rescheduled|supersed|pivot|"+
			"geändert|umgestellt|ersetzt|umbenannt|jetzt|statt |cambi|ahora|reemplaz|migrad|actualizad|"+
			"mudou|mudad|alterad|agora|trocad|substitu|atualizad|désormais|maintenant|remplac|"+
			"теперь|замен|измен|перенес|переключ|обновл|вместо|переех|перешл|"+
			"改为|改為|改成|改用|更换|更換|切换|切換|升级|升級|迁移|遷移|调整为|調整為|更新为|更新為|"+
			"変更|切り替|移行|増加|변경|전환"),
		list(signEnded, "no longer|anymore|any more|deleted|removed|disabled|cancel|stopped|retired|deprecated|"+
			"dropped|abandon|discontinu|uninstall|shut down|decommission|obsolete|paused|killed|"+
			"nicht mehr|entfernt|gelöscht|deaktiviert|ya no |eliminad|desactivad|não mais|removid|desativad|"+
			"supprimé|больше не|удал|отключ|отмен|删除|刪除|取消|停用|停止|不再|移除|废弃|廢棄|禁用|不存在|"+
			"削除|廃止|中止|삭제|취소|중단"),
		list(signDone, "resolved|fixed|done |completed|finished|installed|configured|launched|deployed|works |"+
			"working|shipped|erledigt|behoben|resuelto|completad|resolvid|concluíd|résolu|terminé|"+
			"готов|решен|исправл|запущен|запустил|настроен|完成|解决|解決|修复|修復|成功|完了|使える|완료|해결"),
		list(signOpen, "pending|todo|to do |not yet|awaiting|waiting|blocked|broken|planned|in progress|to be |"+
			"needs |missing|empty|ausstehend|offen |pendiente|necesita|falta|vací|pendente|aguardando|en attente|"+
			"ожида|в процессе|не работает|待|尚未|进行中|進行中|未|不可|予定|使えない|예정|대기"),
	}
})

// indexOf matches a phrase from the start of a word, and with a final space to its end.
func indexOf(phrase, folded string) int {
	word, isWhole := strings.CutSuffix(phrase, " ")
	return language.IndexWord(folded, word, 0, isWhole)
}

// outcomeIn returns what follows a folded clause's first word of change.
func outcomeIn(folded string) string {
	for _, phrase := range wordings()[0].phrases {
		if at := indexOf(phrase, folded); at >= 0 {
			return folded[at+len(strings.TrimSpace(phrase)):]
		}
	}
	return ""
}

var signPhrases = sync.OnceValue(func() *language.Phrasebook[sign] {
	var book language.Phrasebook[sign]
	for _, w := range wordings() {
		for _, phrase := range w.phrases {
			book.Add(phrase, w.sign)
		}
	}
	return &book
})

// signsIn reads a folded clause.
func signsIn(folded string) (found sign) {
	for said := range signPhrases().Meanings(folded) {
		found |= said
	}
	return found
}
