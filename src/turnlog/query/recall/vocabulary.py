"""The word lists of keyword search. English has the most; other languages need none to be searchable."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Never indexed.
STOP_WORDS = _words("""
    a an the and or but if of at by for with about to from in on as up out into than so too very just not no
    is are was were be been being am do does did doing have has had having can will would could should
    i me my we our you your he him his she her it its they them their this that these those there here some any
    what which who whom when where why how s t d ll m re ve don didn doesn isn
""")

# Left out of a query that has other words: they say that something is asked, not what about.
ASKING_WORDS = _words("""
    say said tell told talk talked talking discuss discussed mention mentioned remember remind recall know
    happen happened kind type sort thing things something anything please again ever
""")

# A query of only these asks for nothing.
PLEASANTRIES = _words("""
    ok okay thanks thank hello hi hey bye goodbye yes yeah yep nope sure great cool nice good perfect welcome noted
    hola gracias vale adios merci bonjour danke hallo obrigado obrigada ciao grazie
""")

# A turn with one of these, or a year, says when something happened.
TIME_WORDS = _words("""
    yesterday today tonight tomorrow ago last next recently since week weekend month year
    monday tuesday wednesday thursday friday saturday sunday ayer hoy hace pasado pasada 昨天 今天 明天 上周 下周 个月
""")

# Stop words of other languages, without accents. A list applies to a query that has more of its words than of any
# other's, as "son", "die" and "pour" mean something in English.
FOREIGN_STOP_WORDS = (
    _words("""el la los las un una unos unas de del al a en y o que cual cuales quien cuando donde como cuanto cuanta
        por para con sin es son soy era fue esta estoy estan mi mis tu tus su sus me te se lo le yo no he ha hay
        tengo"""),
    _words("""le la les l un une des de du d au aux a en et ou que qu quel quelle quels qui quoi quand comment combien
        pour par avec sur dans est sont suis ai mon ma mes ton ta tes son sa ses je j tu il elle ce c ne pas se me"""),
    _words("""der die das den dem des ein eine einen einem einer und oder was wer wann wo wie warum welche welcher
        welches ist sind bin war habe hat ich du er sie es wir mein meine meinen meiner mir mich zu von mit fur
        im in"""),
    _words("""o a os as um uma de do da dos das em no na e ou que qual quem quando onde como quanto por para com sao
        sou foi esta meu minha meus minhas eu se me nao tenho"""),
    _words("""il lo la i gli le un una di del della a al in nel e o che quale qual chi quando dove come quanto per con
        sono ho ha mio mia miei io mi si non cosa"""),
    _words("""и в во не что как я ты он она мы они у меня мне мои моя мой мое на с со к по за из о от а но это где
        когда кто какой какая какие почему был была ли"""),
)

# The same, for Chinese and Japanese queries, which have no spaces to find words by.
PARTICLES = "什么|哪里|怎么|时候|一下|です|ます|[的了吗呢吧是在我你他她谁哪过和私何はがをのにか]"

# What a stemmer cannot know: each base form, then its irregular forms.
_IRREGULAR = """
    begin began begun, break broke broken, bring brought, build built, buy bought, catch caught, come came,
    choose chose chosen, draw drew drawn, drink drank, drive drove driven, eat ate eaten, fall fell fallen, feel felt,
    find found, fly flew flown, foot feet, forget forgot forgotten, get got gotten, child children kid kids,
    give gave given, go went gone, grow grew grown, hear heard, hold held, keep kept, lose lost, make made, man men,
    meet met, pay paid, person people, ride rode ridden, run ran, say said, see saw seen, sell sold, send sent,
    sing sang sung, sleep slept, speak spoke spoken, spend spent, steal stole stolen, swim swam, take took taken,
    teach taught, tell told, think thought, throw threw thrown, tooth teeth, wear wore worn, win won, woman women,
    fight fought, write wrote written, mother mom mum, father dad, favorite favourite fave fav
"""
BASE_FORMS = {form: forms[0] for group in _IRREGULAR.split(",") if (forms := group.split()) for form in forms[1:]}
