"""The closed word classes of each language that Gistlet reads."""

import re
from dataclasses import dataclass
from functools import cache

from gistlet.text.words import HIRAGANA, split_words, stem

_HIRAGANA = re.compile(f"[{HIRAGANA}]")


@dataclass(frozen=True)
class Lexicon:
    language: str
    function_words: frozenset[str]
    negations: frozenset[str]
    hedges: frozenset[str]
    """They make a statement less than a fact: doubt, hearsay, condition, intent, approximation."""
    connectives: frozenset[str]
    """Openings that tie a sentence to the one before, and can be cut."""
    pointers: frozenset[str]
    """Openings that refer back, and cannot be cut."""

    def is_content(self, word: str) -> bool:
        return (
            word not in self.function_words
            and (len(word) > 1 or not word.isascii() or word.isdigit())
            and not _HIRAGANA.match(word)
        )

    def terms(self, text: str) -> list[str]:
        """The stems of the content words."""
        return [stem(word, self.language) for word in split_words(text) if self.is_content(word)]


# Per language: plain function words, negations, hedges, connectives, pointers. "_" joins a phrase.
_CLASSES = {
    "en": (
        """a an the and or but so yet of to in on at by for with from as into onto over under about
        after before during between through against among around up down out off than then there here is
        are was were be been being am has have had having do does did will would shall should can could
        may might must i me my mine we us our you your he him his she her hers it its they them their
        this that these those who whom whose which what when where why how while because since although
        though also too very just such both each any some all more most other own same again now still
        even well itself himself herself themselves i'm i've i'll i'd we're we've we'll you're you've
        you'll you'd he's she's it's that's there's they're they've let's what's said says say mr mrs ms
        oh ok okay yeah yes uh um hmm mm huh really like get got go going know think one thing things""",
        """no not never none nobody nothing neither nor without cannot can't don't doesn't didn't won't
        wouldn't isn't aren't wasn't weren't hasn't haven't hadn't couldn't shouldn't mustn't hardly
        barely unable unlikely fail fails failed failing deny denies denied denying refuse refuses
        refused refusing rejected rejects false falsely wrongly untrue myth""",
        """may might could would should must if unless whether until except allegedly alleged alleges
        allege allegations reportedly reputedly apparently supposedly possibly possible probably perhaps
        maybe likely potentially potential claim claims claimed claiming accused accuses accusing
        suspected suspect suspects suspicion believed believe believes thought rumoured rumored rumours
        rumors seem seems seemed appear appears appeared suggest suggests suggested suggesting expected
        expect expects estimated hope hopes hoped hoping plan plans planned planning want wants wanted
        tried tries try trying attempted attempt attempting aims intends proposed threatened threatening
        considering fear fears feared according almost nearly approximately roughly former fake""",
        """and but so yet however also then meanwhile moreover furthermore nevertheless nonetheless
        still instead now therefore thus hence besides finally indeed additionally consequently overall
        similarly likewise well plus in_addition in_fact as_a_result for_example for_instance
        in_contrast by_contrast on_the_other_hand in_particular specifically in_summary in_conclusion
        first second third firstly secondly lastly next""",
        """he she they it his her their its this that these those such him them he's she's they're it's
        that's both another others neither here there's which because or nor""",
    ),
    "es": (
        """el la los las un una unos unas y e o u pero de del a al en por para con sobre entre desde
        hasta que como cuando donde es son era eran fue fueron ser sido está están estaba ha han había
        hay se su sus lo le les más muy ya también este esta estos estas ese esa esto eso mi me nos yo
        él ella ellos porque aunque tras todo todos dijo así""",
        "no nunca jamás nadie nada ningún ninguna ninguno ni sin tampoco negó niega",
        """si podría podrían puede pueden quizá quizás supuestamente supuesto supuesta presunto presunta
        presuntamente según posible probablemente casi parece habría habrían acusado acusada cree espera""",
        "y pero sin_embargo además no_obstante así por_eso por_otro_lado entonces también de_hecho",
        "él ella ellos ellas esto eso este esta estos estas ese esa esos esas su sus ambos allí dicho dicha",
    ),
    "pt": (
        """o a os as um uma uns umas e ou mas de do da dos das em no na nos nas ao aos à às por pelo
        pela pelos pelas para com sobre entre desde até que como quando onde é são era eram foi foram
        ser sido está estão tem têm há se seu sua seus suas mais muito já também este esta esse essa
        isso isto ele ela eles elas eu porque após todo todos disse""",
        "não nunca jamais ninguém nada nenhum nenhuma nem sem negou nega",
        """se poderia pode podem poderá talvez supostamente suposto suposta segundo possível
        provavelmente quase parece teria acusado deve""",
        "e mas porém contudo além_disso no_entanto assim por_isso então também entretanto",
        "ele ela eles elas isso isto este esta estes estas esse essa esses essas seu sua seus suas ambos lá",
    ),
    "de": (
        """der die das den dem des ein eine einer einen einem eines und oder aber von vom zu zum zur in
        im an am auf aus bei beim mit nach für über unter vor durch gegen um bis seit als wie dass ist
        sind war waren wird werden wurde wurden hat haben hatte hatten sein sich er sie es ich wir ihr
        ihre seine seiner ihrer dieser diese dieses auch noch nur schon sehr mehr so da dort weil sowie""",
        "nicht nie niemals kein keine keinen keiner keinem nichts niemand ohne weder kaum",
        """wenn falls ob könnte könnten kann soll sollen sollte angeblich mutmaßlich mutmaßliche
        vermutlich wahrscheinlich möglicherweise vielleicht wohl offenbar laut zufolge fast etwa sei
        seien habe würde""",
        "und aber doch denn",
        """er sie es dies diese dieser dieses diesen diesem sein seine ihr ihre dort dabei dadurch daher
        deshalb damit danach außerdem auch dazu so hier""",
    ),
    "fr": (
        """le la les un une des du de et ou mais à au aux en dans par pour sur avec sous entre depuis
        chez que qui dont où comme quand est sont était étaient été être a ont avait avoir se son sa ses
        leur leurs ce cet cette ces il elle ils elles je nous vous on y plus très aussi déjà tout tous
        après avant c'est d'un d'une qu'il s'est lui alors""",
        "ne pas jamais aucun aucune rien ni sans non n'est n'a n'ont n'y nie",
        """si s'il pourrait pourraient peut aurait auraient serait seraient devrait présumé présumée
        selon probablement presque environ semble soupçonné accusé""",
        "et mais cependant toutefois pourtant de_plus par_ailleurs en_effet ainsi donc alors puis enfin or",
        "il elle ils elles cela ça ce cet cette ces celui celle son sa ses leur leurs c'est",
    ),
    "it": (
        """il lo la i gli le un uno una e o ma di del della dei delle degli a al alla ai in nel nella da
        dal dalla per con su sul tra che come quando dove è sono era erano stato stata essere ha hanno
        si suo sua più molto anche questo questa""",
        "non mai nessuno nessuna niente nulla né senza",
        "se potrebbe può forse presunto presunta secondo probabilmente quasi circa sembra avrebbe sarebbe",
        "e ma però tuttavia inoltre quindi infatti",
        "lui lei loro ciò questo questa questi queste suo sua",
    ),
    "nl": (
        """de het een en of maar van te in op aan bij met naar voor over uit door om tot als dat die is
        zijn was waren wordt worden werd heeft hebben had zich hij zij ze ik wij we hun haar deze dit
        ook nog al er dan meer""",
        "niet nooit geen niets niemand zonder noch",
        "als indien zou zouden kan mogelijk misschien waarschijnlijk vermoedelijk volgens bijna ongeveer",
        "en maar want",
        "hij zij ze dit dat deze die hun haar daar daarom daardoor ook",
    ),
    "ru": (
        """и а но или в во на с со к по из за от до у о об для при над под между через что как когда где
        который которая которые которых это этот эта эти этом этого тот то так также же ли бы был была
        было были быть есть является он она оно они его её ее их мы я вы все всех уже еще ещё более чем
        после того""",
        "не ни нет никогда без никто ничего",
        "если может могут возможно вероятно якобы предположительно почти около",
        "и а но однако также кроме_того таким_образом поэтому итак например при_этом",
        "он она оно они это этот эта эти его её ее их такой такие там данный данная данные",
    ),
    "tr": (
        """ve veya ama ile için gibi kadar bir bu şu o da de ki mi mı ise daha en çok her olan olarak
        olduğu olduğunu oldu sonra önce göre ben biz onlar kendi ne var diye dedi söyledi ancak ya
        tarafından arasında""",
        "değil yok hiç asla",
        "eğer belki iddia muhtemelen yaklaşık neredeyse",
        "ve ama ancak fakat ayrıca öte_yandan dolayısıyla",
        "o bu şu onlar bunlar bunun onun bunu böylece burada",
    ),
    "ja": (
        "",
        "ない なかった ません ず 否定",
        "可能性 疑い かもしれ とみられ",
        "しかし また 一方 だが ただ そして さらに ただし",
        "この その これ それ 彼 同 こう そう",
    ),
    "zh": (
        "一个 我们 他们 这个 这些 表示 没有 以及 因为 但是 可以 已经 他們 我們 一個",
        "不 没 沒 未 无 無 否认 否認",
        "可能 据称 據稱 涉嫌 如果 或许",
        "但是 但 然而 此外 不过 不過 而且 而 同时 同時 因此 另外",
        "他 她 它 这 這 那 该 該 此 其",
    ),
    "ko": (
        "그 이 저 및 등 수 것 있다 했다 있는",
        "안 못 없다 않다",
        "",
        "그러나 하지만 그리고 또한",
        "그는 그녀는 이는 이것은 그",
    ),
    "ar": (
        "في من على إلى عن أن إن التي الذي هذا هذه مع كان قد ما",
        "لا لم لن ليس",
        "ربما",
        "لكن",
        "هو هي هم هذا هذه ذلك",
    ),
}

LANGUAGES = tuple(_CLASSES)
UNKNOWN = "und"


@cache
def lexicon(language: str) -> Lexicon:
    plain, negations, hedges, connectives, pointers = (
        frozenset(word.replace("_", " ") for word in words.split())
        for words in _CLASSES.get(language, ("",) * 5)
    )
    return Lexicon(
        language,
        plain | {word for word in negations if len(word) < 4 or "'" in word},
        negations,
        hedges,
        connectives,
        pointers,
    )
