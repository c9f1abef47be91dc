package terms

// The words that ask a question or hold a sentence together, and say nothing of its subject.
const (
	englishCommon = `what when where which who whom whose why how a an the this that these those
		i me my mine we us our ours you your yours he him his she her hers it its they them their theirs
		myself ourselves yourself himself herself itself themselves
		am is are was were be been being do does did doing done have has had having
		will would shall should can could may might must ll re ve d m
		dont doesnt didnt isnt arent wasnt werent hasnt havent hadnt wont wouldnt cant couldnt shouldnt
		and or but if so as than then because while of to in on at by for with from about into onto over
		during through there here not no any some such many much very too also just ever again please`

	germanTelling = `warum wieso weshalb wann wer wen wem wessen wie wo woher wohin womit wofür worum worüber
		welche welcher welches welchen welchem wieviel und nicht wir ich für wurde wurden haben`
	germanCommon = `was der die das den dem des ein eine einen einem einer eines du er sie es ihr mir mich dir
		dich uns ihm ihn ihnen mein meine meinen meinem meiner dein deine unser unsere unseren unserem sein
		seine ihre sich man ist sind war waren bin bist habe hast hat hatte hatten wird werden worden kann
		können soll sollen sollte muss müssen oder aber dass ob wenn als in im an am auf aus bei beim mit nach
		von vom vor zu zum zur über um auch noch nur schon so da denn doch mal wieder viel viele gibt diese
		dieser dieses eigentlich damals hier`

	spanishTelling = `qué quién quiénes cuál cuáles cuándo cuánto cuánta cuántos cuántas dónde adónde cómo porque`
	spanishCommon  = `el la los las lo un una unos unas de del a al en con por para sin sobre y e o u pero si no
		se me te nos le les mi mis tu tus su sus yo él ella ellos nuestro nuestra nuestros nuestras
		es son era eran fue fueron ser está están estaba estaban ha han he hemos había hay
		este esta estos estas ese esa eso esto ya muy más`

	portugueseTelling = `que quem qual quais quando quanto quanta quantos quantas onde como porque não você foi`
	portugueseCommon  = `o a os as um uma uns umas de do da dos das em no na nos nas ao aos com por pelo pela
		para pra sem sobre e ou mas se me te lhe eu ele ela eles elas meu minha meus minhas seu sua seus suas
		nosso nossa é são era eram foram ser está estão estava tem têm tinha há
		este esta esse essa isso isto aquele aquela já muito mais`

	frenchTelling = `pourquoi quand qui que qu quoi quel quelle quels quelles combien lequel laquelle nous vous avons`
	frenchCommon  = `comment où le la les l un une des du de d à au aux en dans sur avec pour par sans chez et mais
		si ne n pas je j tu il elle on ils elles me m te t se s lui leur y mon ma mes ton ta tes son sa ses
		notre nos votre vos ce c cet cette ces ça est sont était étaient été être suis a ai as avez ont avait
		déjà très plus`

	russianCommon = `что чего чем чём кто кого кому кем где куда откуда когда почему зачем как сколько
		какой какая какое какие какого каком какую каких каким какому какими который которая которые чей
		я мы ты вы он она оно они меня мне нас нам тебя тебе вас вам его её ему ей их им него неё них
		мой моя моё мои моего наш наша наше наши нашего свой свои этот эта это эти этого этом тот та то те
		был была было были быть есть будет и а но или если чтобы ли же бы не ни
		в во на с со к ко у о об от до из за по для при про под над там тут так уже ещё тогда вообще`

	// Chinese and Japanese stop words are found inside a run of characters, so each has two or more.
	unspacedCommon = `为什么 為什麼 什么时候 什麼時候 什么 什麼 甚麼 为啥 為啥 为何 為何 怎么样 怎麼樣 怎么 怎麼
		怎样 怎樣 如何 哪里 哪裡 哪儿 哪个 哪個 哪些 哪一 多少 多久 是否 是不是 有没有 有沒有 请问 請問
		我们 我們 你们 你們 他们 他們 这个 這個 那个 那個 这些 這些 那些 当时 當時 后来 後來 来着 到底
		どうして どうやって どのように どうすれば について でしたか ですか ますか ましたか だっけ ったっけ
		なぜ なんで いつ どこ どれ どの どんな どちら どう だれ なに いくつ いくら でした です ました ます
		だった という ている ていた された される して した する のは には では から まで こと もの 教えて`
	// These characters are as often a word of grammar as a part of another word.
	weakJapanese = "何誰私"
	weakChinese  = "的了是在我你他她它吗嗎呢吧啊么麼哪谁誰啥几幾这這那和与與或把被给給也都就还還有个個要过過着著何"

	koreanCommon = `왜 언제 어디 어디서 누구 누가 무엇 무슨 뭐 뭘 뭐야 뭐였지 뭐였어 어떤 어느 어떻게 얼마 얼마나 몇
		나 내 내가 너 네 우리 저 제 그 이 그것 이것 그거 이거 것 거 수 때 좀 및 그리고 대해 대한
		했어 했지 했나 했더라 있어 있나 있지 있는 하는 한 할`
	// koreanEndings are the particles and the common endings of verbs, the longer first.
	koreanEndings = `했습니까 했습니다 했었지 했나요 했어요 했는지 했더라 인가요 이었지 이었어 에서는 에서의 으로는
		합니까 합니다 입니까 입니다 에게서 이라고 에서 에게 한테 으로 부터 까지 보다 처럼 이랑 하고 라고 에는 에도
		했어 했지 했나 했다 했던 하는 하기 하지 해야 해서 하면 됐어 됐지 되는 였지 였어 었지 었어 았지 았어 인가 이야
		나요 어요 은 는 이 가 을 를 의 에 로 와 과 도 만 랑 야 한 할 된`
)
