package terms

// The forms of common words that no stemmer connects. Each group begins with the one that takes regular endings.
const (
	englishIrregular = `arise arose arisen, become became, begin began begun, bend bent, bite bitten, bleed bled,
		blow blew blown, break broke broken, bring brought, build built, burn burnt, buy bought, catch caught,
		choose chose chosen, come came, deal dealt, die dying, dig dug, draw drew drawn, dream dreamt,
		drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought,
		find found, flee fled, fly flew flown, forbid forbade forbidden, forget forgot forgotten,
		forgive forgave forgiven, freeze froze frozen, get got gotten, give gave given, go goes went gone,
		grow grew grown, hang hung, hear heard, hide hid hidden, hold held, keep kept, know knew known, lay laid,
		lead led, learn learnt, leave left, lend lent, lose lost, make made, mean meant, meet met,
		mistake mistook mistaken, override overrode overridden, overwrite overwrote overwritten, pay paid,
		rebuild rebuilt, rerun reran, rewrite rewrote rewritten, ride rode ridden, ring rang rung, rise risen,
		run ran, say said, see saw seen, seek sought, sell sold, send sent, shake shook shaken, shoot shot,
		show shown, shrink shrank shrunk, sing sang sung, sink sank sunk, sit sat, sleep slept, speak spoke spoken,
		spend spent, spin spun, stand stood, steal stole stolen, stick stuck, strike struck, swim swam swum,
		take took taken, teach taught, tear tore torn, tell told, think thought, throw threw thrown,
		understand understood, undo undid undone, wake woke woken, wear wore worn, win won,
		withdraw withdrew withdrawn, write wrote written,
		child children, foot feet, half halves, knife knives, man men, mouse mice, person people, shelf shelves,
		tooth teeth, wife wives, woman women, analysis analyses, criterion criteria, index indices,
		good better best, bad worse worst`

	germanIrregular = `beginnen begann begonnen, bleiben blieb geblieben, bringen brachte gebracht,
		denken dachte gedacht, empfehlen empfiehlt empfahl empfohlen, entscheiden entschied entschieden,
		essen isst gegessen, fahren fuhr gefahren, finden fand gefunden, geben gab gegeben, gehen ging gegangen,
		helfen hilft half geholfen, kommen kam gekommen, laufen lief gelaufen, lesen liest las gelesen,
		nehmen nimmt nahm genommen, schreiben schrieb geschrieben, sehen sieht sah gesehen,
		sprechen spricht sprach gesprochen, treffen trifft traf getroffen, vergessen vergisst vergaß,
		verlieren verlor verloren, wissen weiß wusste gewusst`

	spanishIrregular = `decir dice dijo dije dicho, elegir elige eligió, empezar empieza, encontrar encuentra,
		escribir escrito, hacer hizo hice hicimos hecho, pedir pide pidió, poder puede pudo, poner puso pusimos,
		preferir prefiere, probar prueba, querer quiere quiso, resolver resuelve resuelto, romper roto,
		tener tiene tuvo, venir viene vino, volver vuelve vuelto`

	portugueseIrregular = `dizer disse dito, escrever escrito, fazer fez fiz fizemos feito, poder pôde,
		querer quis, saber soube, trazer trouxe, ver viu visto`

	frenchIrregular = `devoir doit, dire dit, écrire écrit, faire fait, mettre mis, pouvoir peut pu,
		prendre prend pris, recevoir reçoit reçu, savoir sait su, venir vient venu, voir voit vu,
		vouloir veut voulu, travail travaux`

	russianIrregular = `человек люди людей, ребёнок ребёнка дети детей, день дня дней, год лет, друг друзья,
		мать матери, дочь дочери, отец отца, имя имени, время времени, идти шёл шла шли,
		найти нашёл нашла нашли найден, взять брать, сказать говорить, купить покупать, выбрать выбирать`
)
