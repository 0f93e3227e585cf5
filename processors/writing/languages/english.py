"""English."""

from turnlog.processors.writing.languages.language import CAPITALIZED, SOFTWARE, Language, one_of, pattern, rule
from turnlog.processors.writing.text import word_set

_ADVERBS = one_of(
    "now currently still also actually really just recently finally usually always often mostly only absolutely "
    "already even generally normally mainly totally officially definitely both strongly much"
)
_ADV = rf"(?: {_ADVERBS}){{0,2}}"
_I = rf"(?:i|we){_ADV}"
_AM = rf"(?:i'?m|i{_ADV} am|we're|we are){_ADV}"
_HAVE = rf"(?:i've|we've|{_I} have){_ADV}"
_DID = rf"(?:{_HAVE}|{_I})"
_NOT = rf"{_I} (?:don'?t|do not|no longer|never){_ADV}"
_NUMBER = rf"(?:\d+|{one_of('one two three four five six seven eight nine ten twelve twin')})"
_THING = (
    r"(?P<thing>[^,.;(]{1,40}?)(?= (?:anymore|any more|a lot|so much|very much|too|at all|again|these days)\b|[,.;(]|$)"
)
_ENDS = r"(?:the |an? )?(?P<ends>[\w&-]+)"

_RELATIVES = one_of(
    "wife husband partner spouse girlfriend boyfriend fiancée? ex sons? daughters? kids? child children baby twins "
    "mother mom mum father dad parents sisters? brothers? siblings grandma grandmother grandpa grandfather "
    "grandparents grandson granddaughter aunt uncle cousin niece nephew friends? roommate flatmate neighbou?r boss "
    "manager colleague coworker landlord doctor therapist"
)
_PETS = one_of("dogs? cats? puppy puppies pup kittens? pets? rabbits? parrots? hamsters? horses? turtles? guinea_pigs?")
_DIETS = one_of("vegan vegetarian pescatarian pescetarian flexitarian omnivore")
_STATUS = one_of("married single divorced engaged widowed separated")
_JOBS = one_of(
    r"\w+(?:ist|ian|eer|ologer|grapher) developer programmer designer teacher nurse doctor lawyer manager student "
    "professor researcher writer editor chef cook baker accountant architect consultant analyst pilot driver farmer "
    "plumber carpenter mechanic surgeon vet midwife paramedic firefighter translator founder freelancer officer "
    "director assistant barista waiter waitress actor coach trainer tutor lecturer recruiter realtor attorney dev "
    "worker owner cto ceo"
)
_NOT_JOBS = one_of(
    r"\w*(?:tarian|optimist|pessimist|perfectionist|realist|feminist|atheist|christian|buddhist|tourist|minimalist|"
    "cyclist|hobbyist|volunteer|lesbian|canadian|italian|indian|australian|brazilian|russian|asian|activist) "
    "bit little big huge good bad terrible great slow fast new nervous amateur aspiring former dog cat pet home"
)
_JOB = rf"an? (?!(?:[\w-]+ ){{0,2}}{_NOT_JOBS}\b)(?:[\w-]+ ){{0,3}}{_JOBS}"
_NOT_EMPLOYERS = one_of(
    r"home night nights weekends it that this free fun myself hours about around "
    r"a_(?:desk|standing|slow|fast|few|living) "
    r"my the_(?:moment|weekend|office|kitchen|same) \d\w* least most two three four five six eight ten long "
    r"\w+ing(?<!boeing)"
)
_EMPLOYER = rf"(?:at|for) (?!{_NOT_EMPLOYERS}\b)\w+"
_NOT_PLACES = one_of(r"an? my our fear hope constant denial pain the_(?-i:[a-z])\w* jeans") + rf"\b|{SOFTWARE}\b"
_PLACE = rf"(?!{_NOT_PLACES})\w+"
_NOT_NAMES = one_of(
    r"\w+(?:ish|ese|ican|ian) french german dutch greek swiss thai czech jewish muslim catholic hindu buddhist sorry "
    "ok okay fine good back here done ready not so very sure"
)
_CONDITIONS = one_of(
    "diabetic asthmatic coeliac celiac pregnant dyslexic autistic colou?r-?_?blind deaf blind left-handed retired "
    "transgender trans gay bisexual lesbian non-?binary muslim jewish catholic christian hindu buddhist atheist sober "
    r"\w+.intolerant \w+-free"
)
_AILMENTS = one_of(
    "diabetes asthma adhd arthritis epilepsy anxiety depression migraines allergy allergies intolerance disease "
    "disorder syndrome insomnia blood_pressure cholesterol degree phd master's mortgage"
)
_BELONGINGS = one_of("car bike house apartment flat garden boat motorcycle piano guitar business shop studio farm")
_DETAILS = one_of(
    "birthday anniversary address email email_address phone_number number time_?zone pronouns blood_type shoe_size "
    "native_language first_language hometown car phone laptop salary rent major surname last_name nickname commute"
)
_EVENTS = one_of(
    "went visited travell?ed flew attended joined adopted bought sold graduated married won launched opened founded "
    "published signed_up enrolled volunteered ran completed passed booked retired broke_up took_up hiked met "
    "celebrated hosted performed moved"
)
_OCCASIONS = one_of("wedding flight trip interview surgery exam appointment birthday marathon lease visa passport")
_WHEN = one_of(
    r"yesterday today tonight tomorrow ago (?:last|next|this)_(?:night|week|weekend|month|year|spring|summer|fall|"
    r"autumn|"
    r"winter|\w+day) (?:19|20)\d\d january february march april (?-i:May) june july august september october "
    "november december"
)

ENGLISH = Language(
    speaker_words=word_set("i i'm im i've i'd i'll my we we're we've our me"),
    boundary=pattern(
        r"(?:[,;:]? (?:and|but|so|because|though|although|plus)|[,;:]| ?[–—]| ?--?(?= )) ?(?<!\w)"
        r"(?=(?:(?:now|then|also|these days) )?(?:i|im|we)\b|(?:my|our) (?:[\w']+ ){1,3}(?:is|are|has|was|\w+s)\b|"
        r"it(?:'s| is| was)\b|(?:can|could|would|do|are|will|should) (?:you|i|we)\b|"
        r"(?:what|how|any|please|just keep|keep that|remember|don't|thanks)\b)"
        r"|,? (?:and|but) (?P<subjectless>)(?=(?:now )?(?:live|work|have|love|like|hate|prefer|speak|study|own|"
        r"moved)\b)"
        r"|, so "
    ),
    subject="I ",
    preamble=pattern(
        "(?:"
        + one_of(
            r"hi hello hey there oh ah well ok okay so and but also plus yes yeah yep no nope actually anyway btw fyi "
            "by_the_way honestly personally sorry thanks thank_you please "
            "(?:remember|note|keep_in_mind|forget)(?:_that)? "
            "don't just_so_you_know for_(?:context|the_record|reference) (?:big|good|great)_news guess_what "
            "(?:quick_)?update correction as_you_know unfortunately luckily since because"
        )
        + r"\b[,:!]? |[-*•] )+"
    ),
    time=pattern(
        r"(?:now|these days|nowadays|lately|recently|currently|yesterday|today|tomorrow|(?:last|next|this) \w+|"
        r"(?:\w+ ){2,4}ago|(?:back )?in (?:\d{4}|(?-i:[A-Z])\w+)|(?:on|every) \w+|as of \w+(?: \w+)?)(?:,? |$)"
    ),
    pretence=pattern(
        r"\b(?:pretend|imagine|suppose|hypothetically|role-?play|let'?s say|act as|in character)\b|"
        r"^(?:please |(?:can|could) you )?(?:translate|proofread|rewrite|rephrase|correct|fix|edit|summari[sz]e|"
        r"continue|write)\b|\bhow (?:do|would) (?:you|i) say\b|\b(?:wrote|writes|reads|says|sent me|this \w+):"
    ),
    condition=pattern(r"\b(?:if|unless|wish|assuming|said|says|told|thinks|claims|dreamt|dreamed|whether)\b"),
    request=pattern(r"(?:can|could|would|should|do|does|did|are|is|will|what|how|where|when|why|which|who|any)\b"),
    fleeting=pattern(
        r"\b(?:you|your|yours|ya|maybe|might|probably|perhaps|kidding|joking|right now|at the moment,|"
        r"question|idea|error|bug|problem|issue|clue|these(?! days)|those|"
        r"this(?! (?:week|weekend|month|year|morning|spring|summer|fall|autumn|winter|\w+day)))\b|"
        r"^(?:\S+ ){1,5}(?:it|that|them|him|her|one|there|here|both|how|what)\b(?! (?:dog|cat|son|daughter|kid|child))"
    ),
    beside=pattern(
        r"\b(?:also|too|as well|part-time|on the side|weekends|sometimes|used to|when i|as a (?:kid|child|teen)|"
        r"years ago|in (?:19|20)\d\d|for (?:the|a) (?:summer|winter|week|month))\b"
    ),
    rules=(
        rule(r"my (?:first |full )?name(?: is|'s) (?!not\b|on\b|spelled|missing|wrong)\w+", "name"),
        rule(rf"(?:call me|i go by) (?!{_WHEN}|\w+day){CAPITALIZED}\w+", "nickname"),
        rule(
            rf"(?:i'm|i am) (?!{_NOT_NAMES}\b){CAPITALIZED}(?-i:[a-zà-ÿ])+(?: {CAPITALIZED}\w+)?(?=,|$| and )", "name"
        ),
        rule(rf"(?:{_AM}|{_DID} turned) \d\d?(?: years? old|(?=,|$| now| today| yesterday| last | and ))", "age"),
        rule(rf"(?:{_NOT} work (?:at|for)|{_DID} (?:left|quit|lost) my job at) {_ENDS}", "employer"),
        rule(
            rf"{_DID} (?:quit|resigned from|(?:got|was) (?:fired|laid off) from) (?={CAPITALIZED}){_ENDS}", "employer"
        ),
        rule(rf"{_DID} (?:(?:quit|lost|left) my job|(?:got|was|been) (?:fired|laid off))|{_AM} unemployed", "employer"),
        rule(rf"(?:{_I} work|{_AM} (?:working|employed)|{_HAVE} been working)(?: now)? {_EMPLOYER}", "employer"),
        rule(rf"(?:{_I} work as|{_AM} working as|{_AM}) {_JOB} at \w+", "employer"),
        rule(
            rf"{_DID} (?:started|got|took|accepted|landed) (?:working|a (?:new )?(?:job|role)) {_EMPLOYER}", "employer"
        ),
        rule(rf"{_DID} (?:joined|started at) {CAPITALIZED}\w*(?: \w+)? as an?|my (?:new )?employer is \w+", "employer"),
        rule(
            rf"(?:{_I} work|{_AM} working) as an? \w+|{_AM} {_JOB}|my (?:job|profession) is (?:an? )?{_JOBS}",
            "occupation",
        ),
        rule(rf"{_NOT} live in {_ENDS}", "home"),
        rule(rf"(?:{_I} live|{_AM} (?:living|based)|{_HAVE} (?:lived|been living))(?: now)? in {_PLACE}", "home"),
        rule(
            rf"{_DID} (?:moved|relocated)(?: back| house)?(?: from [\w ]{{1,30}}?)? to (?={CAPITALIZED}|the ){_PLACE}",
            "home",
        ),
        rule(rf"{_AM} (?:not|no longer) (?:an? )?(?P<ends>{_DIETS})", "diet"),
        rule(rf"{_DID} (?:stopped|quit|gave up) being (?:an? )?(?P<ends>{_DIETS})", "diet"),
        rule(
            rf"(?:{_AM}|{_HAVE} been|{_DID} (?:went|gone|became|become|turned)) (?:an? )?(?:strict |fully )?{_DIETS}",
            "diet",
        ),
        rule(rf"{_I} eat meat (?:again|now)|{_DID} started eating meat", "diet"),
        rule(rf"(?:{_AM}|{_DID} got) (?:happily |newly )?{_STATUS}", "relationship"),
        rule(r"my (?:new |current |all-time )?fav(?:ou?rite|e)? (?P<thing>\w+(?: \w+)?) (?:is|are) \w+", "favorite"),
        rule(r"[\w' ]{2,40}(?: is| are|'s) my (?:new |all-time )?favou?rite (?P<thing>\w+)", "favorite"),
        rule(
            rf"my (?:new |current )?(?P<thing>{_DETAILS}) (?:is|are) "
            rf"(?:now )?(?:an? |on |in |{CAPITALIZED}|[\d+$€£[]|\S+[@/])\S*",
            "my",
        ),
        rule(rf"{_I} drive an? \w+", "my:car"),
        rule(
            rf"(?:{_I} (?:like|love|enjoy|adore|hate|dislike|can'?t stand)|{_NOT} (?:like|enjoy|love)) {_THING}",
            "taste",
        ),
        rule(rf"(?:{_AM}(?: not| no longer)?)(?: \w+ly| very)? allergic to {_THING}", "allergy"),
        rule(rf"(?:{_I}|{_NOT}|{_I} (?:can'?t|cannot)) (?:eat|drink|smoke|play|speak) {_THING}", "habit"),
        rule(
            rf"{_I} (?:like|love|enjoy|hate|prefer|avoid|play|speak|study|teach|own|collect|coach|practi[sc]e|"
            rf"volunteer) \w+"
        ),
        rule(
            rf"{_I} (?:work|live) (?:in|as|from|with|remotely|alone|near|on an?|nights|part-time|full-time)(?! fear|"
            rf" hope)"
        ),
        rule(
            rf"{_I} (?:run|manage|lead) (?:an?|my own) (?:\w+ ){{0,2}}(?:{_BELONGINGS}|team|company|bakery|restaurant|"
            rf"cafe)"
        ),
        rule(rf"{_I} (?:use (?={CAPITALIZED})\w+|take [\w ]{{3,30}} for my)|{_NOT} (?:drive|smoke|drink)$"),
        rule(r"i (?:always|never|usually) (?!thought|knew|said|get|got|feel|felt|forget|know|seem)\w+ \w+"),
        rule(
            rf"{_I} (?!was|had|am|have|feel|get|keep|need|want)\w+ "
            rf".*\b(?:(?:every|each) (?:\w*day|morning|evening|night|week|weekend|month|summer|year)|"
            rf"(?:once|twice|times) a (?:day|week|month)|on (?:\w+days|weekends)|daily)"
        ),
        rule(
            rf"{_I} (?:grew up|was born|were born|used to (?:live|work|play|be an?)|studied|majored|graduated|"
            rf"come from)"
        ),
        rule(rf"{_AM} (?:originally )?from \w+|{_AM} (?:\w+ (?:months|weeks) )?{_CONDITIONS}"),
        rule(
            rf"{_AM} (?:an? (?:\w+ )?(?:fan|mom|mum|mother|dad|father|parent|beginner|runner|member|volunteer)|{_JOB})"
        ),
        rule(
            rf"{_AM} (?:afraid of|scared of|passionate about|fluent in|into|training for|studying|learning|"
            rf"saving (?:up )?for|expecting an?) \w+"
        ),
        rule(rf"{_AM} (?:moving|relocating|flying|travell?ing|going) to {CAPITALIZED}\w*|{_AM} getting married"),
        rule(
            rf"{_HAVE} been (?:learning|studying|playing|practi[sc]ing|training|teaching|volunteering|married|"
            rf"diagnosed)"
        ),
        rule(
            rf"(?:{_HAVE}(?: got)?|{_I} (?:got|adopted)) (?:an?|{_NUMBER}) "
            rf"(?:[\w-]+ ){{0,3}}(?:{_RELATIVES}|{_PETS}|{_BELONGINGS})"
        ),
        rule(
            rf"{_HAVE} an? (?:[\w-]+ ){{1,3}}(?:named|called) \w+|(?:{_HAVE}|i suffer from) "
            rf"(?:[\w-]+ ){{0,3}}{_AILMENTS}"
        ),
        rule(
            rf"{_I} was diagnosed with \w+|{_DID} (?:got promoted|(?:started|took up|began) "
            rf"(?:learning|playing|studying|taking|my own))"
        ),
        rule(rf"(?:{_DID} decided (?:to|on)|my (?:goal|dream|budget|hobby|hobbies) (?:is|are)) \S+"),
        rule(rf"(?=.*(?:\b{_WHEN}\b|\w {CAPITALIZED}(?-i:[a-z]))){_DID} {_EVENTS} \w+"),
        rule(rf"(?=.*\b{_WHEN}\b)(?:my|our) (?:\w+ )?{_OCCASIONS}(?: \w+){{0,3}} (?:is|are|expires|ends|leaves)"),
        rule(
            rf"(?:my|our) (?:\w+ )?(?:{_RELATIVES}|{_PETS})(?:'s (?:name|birthday)|,? {CAPITALIZED}\w+,?)? "
            rf"(?:{_ADVERBS} )?(?:(?:is|are) (?:an? |named |called |allergic |from |\d|{CAPITALIZED}|{_DIETS}|"
            rf"{_CONDITIONS}|"
            rf"getting married|studying)\w*|lives?|works?|studies|teaches|plays?|loves?|hates?|turn(?:s|ed) \d+|moved|"
            rf"died|passed away|was born|has (?:[\w-]+ ){{0,3}}{_AILMENTS})"
        ),
    ),
    things={"colour": "color", "film": "movie", "dish": "food", "meal": "food", "email address": "email"},
    relatives=pattern(rf"\b(?:{_RELATIVES}|{_PETS})\b"),
    negation=pattern(
        r"n['’]t\b|\b(?:not|no|never|cannot|dont|without|stopped|quit|left|former|dislikes?|avoids?|used to)\b"
    ),
    decision=pattern(
        r"\b(?:decided?|agreed?|chose|go with|going with|settled|let's|must|deadline|budget|confirmed|booked|"
        r"cancell?ed|instead|prefer|allergic|remember|never|plan(?:ning)? to)\b"
    ),
    empty_words=word_set(
        """a about absolutely actually after again ago agree all almost along already also always am amazing an and
        another any anything anyway appreciate are aren't around as at aw awesome aww back be beautiful because been
        before being best better big bit both but by bye came can can't certainly cheers come congrats
        congratulations cool could couldn't definitely did didn't do does doesn't doing don't done down each else
        enough especially even ever every everything exactly excited exciting fantastic feel feeling feels felt few
        fine for from fun get gets getting give glad go goes going gonna good got gotta great had haha happy has have
        haven't having he he's hear hello help helpful helps her here here's hey hi him his hope how how's i i'd i'll
        i'm i've if im important in incredible indeed inspiring into is isn't it it'll it's its just keep kind kinda
        know lately let let's like little lol look looking looks lot lots lovely made make makes making many matter
        may maybe me mean means might more most much my myself need nice no nope not noted nothing now of off oh ok
        okay on once one only or other others our out over own perfect please pretty proud quite really right said
        same say see seeing seems she she's should since so some something sorry sound sounds special still stuff such
        super sure take talk tell than thank thankful thanks that that's the their them then there there's these they
        they're they've thing things think this those though through time to too totally true truly try understand
        understood up us very wait wanna want was wasn't way we we'll we're we've welcome well were what what's when
        where which while who why will with woah won't wonderful would wow ya yay yeah yep yes yet you you'd you'll
        you're you've your yours yourself yup"""
    ),
)
