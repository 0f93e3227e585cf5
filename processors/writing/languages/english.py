"""English."""

from turnlog.processors.writing.languages.language import (
    CAPITALIZED,
    MEDICINE,
    SOFTWARE,
    Language,
    one_of,
    pattern,
    rule,
)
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
_PLACE = rf"(?!{_NOT_PLACES}|\w+ \d\b)\w+"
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
_BELONGINGS = one_of(
    "car bike house apartment flat garden boat motorcycle piano guitar business shop studio farm bakery restaurant cafe"
)
_DETAILS = one_of(
    "birthday anniversary address email email_address phone_number number time_?zone pronouns blood_type shoe_size "
    "native_language first_language hometown car phone laptop salary rent major surname last_name nickname commute"
)
_EVENTS = one_of(
    "went visited travell?ed flew attended adopted bought sold graduated married won launched founded "
    "published signed_up enrolled volunteered booked retired broke_up took_up hiked met "
    "celebrated hosted performed moved"
)
_OCCASIONS = one_of("wedding flight trip interview surgery exam appointment birthday marathon lease visa passport")
_WHEN = one_of(
    r"yesterday today tonight tomorrow ago (?:last|next|this)_(?:night|week|weekend|month|year|spring|summer|fall|"
    r"autumn|"
    r"winter|\w+day) (?:19|20)\d\d january february march april (?-i:May) june july august september october "
    "november december"
)

_NAME = rf"{CAPITALIZED}(?-i:[a-zà-ÿ])+"
_DATED = rf"(?=.*\b{_WHEN}\b)"
_DATED_OR_NAMED = rf"(?=.*(?:\b{_WHEN}\b| {_NAME}))"
_JOB_TALK = one_of("job jobs role position employer career left quit hired resigned as_an?")
_OFTEN = (
    r"(?:(?:every|each) (?:\w*day|morning|evening|night|week|weekend|month|summer|year)|"
    r"(?:once|twice|times) a (?:day|week|month)|on (?:\w+days|weekends)|daily)"
)
_AT_THE_KEYBOARD = one_of(
    "tried asked wanted needed looked checked tested installed updated upgraded changed added removed deleted used "
    "noticed called emailed talked mentioned worked fixed deployed pushed merged created wondered seemed opened passed"
)
_RELATIVE = rf"(?:my|our) (?:\w+ )?(?:{_RELATIVES}|{_PETS})(?:'s (?:name|birthday)|,? {_NAME},?)?{_ADV}"

_ONE_AT_A_TIME = (
    rule(
        r"my (?:first |full )?name(?: is|'s) (?!not\b|on\b|spelled|missing|wrong)\w+",
        rf"(?:i'm|i am) (?!{_NOT_NAMES}\b){_NAME}(?: {_NAME})?(?=,|$| and )",
        slot="name",
    ),
    rule(rf"(?:call me|i go by) (?!{_WHEN}|\w+day){_NAME}", slot="nickname"),
    rule(rf"(?:{_AM}|{_DID} turned) \d\d?(?: years? old|(?=,|$| now| today| yesterday| last | and ))", slot="age"),
    rule(rf"(?:{_NOT} work (?:at|for)|{_DID} (?:left|quit|lost) my job at) {_ENDS}", slot="employer"),
    rule(
        rf"{_DID} (?:quit|left|resigned from|(?:got|was) (?:fired|laid off) from) (?={CAPITALIZED}){_ENDS}",
        slot="employer",
    ),
    rule(
        rf"{_DID} (?:(?:quit|lost|left) my job|(?:got|was|been) (?:fired|laid off))|{_AM} unemployed",
        rf"(?:{_I} work|{_AM} (?:working|employed)|{_HAVE} been working)(?: now)? {_EMPLOYER}",
        rf"(?:{_I} work as|{_AM} working as|{_AM}) {_JOB} at \w+",
        rf"{_DID} (?:started|got|took|accepted|landed) (?:working|(?:an?|my) (?:new )?(?:job|role)) {_EMPLOYER}",
        rf"{_DID} (?:switched|changed) jobs to \w+|my (?:new |current )?employer is \w+",
        slot="employer",
    ),
    rule(rf"(?:{_DID} (?:joined|started at)|{_AM} at(?=.* now$)) {CAPITALIZED}\w*", slot="employer", beside=_JOB_TALK),
    rule(
        rf"(?:{_I} work|{_AM} working) as an? \w+",
        rf"{_AM} {_JOB}|my (?:job|profession) is (?:an? )?{_JOBS}",
        slot="occupation",
    ),
    rule(rf"{_NOT} live in {_ENDS}", slot="home"),
    rule(
        rf"(?:{_I} live|{_AM} (?:living|based)|{_HAVE} (?:lived|been living))(?: now)? in {_PLACE}",
        rf"{_DID} (?:moved|relocated)(?: back| house)?(?: from [\w ]{{1,30}}?)? to (?={CAPITALIZED}|the ){_PLACE}",
        slot="home",
    ),
    rule(rf"(?:{_AM} (?:not|no longer)|{_DID} (?:stopped|quit) being) (?:an? )?(?P<ends>{_DIETS})", slot="diet"),
    rule(
        rf"(?:{_AM}|{_HAVE} been|{_DID} (?:went|gone|became|become|turned)) (?:an? )?(?:strict |fully )?{_DIETS}",
        rf"{_I} eat meat (?:again|now)|{_DID} started eating meat",
        slot="diet",
    ),
    rule(rf"(?:{_AM}|{_DID} got) (?:happily |newly )?{_STATUS}", slot="relationship"),
    rule(r"my (?:new |current |all-time )?fav(?:ou?rite|e)? (?P<thing>\w+(?: \w+)?) (?:is|are) \w+", slot="favorite"),
    rule(r"[\w' ]{2,40}(?: is| are|'s) my (?:new |all-time )?favou?rite (?P<thing>\w+)", slot="favorite"),
    rule(
        rf"my (?:new |current )?(?P<thing>{_DETAILS}|\w+(?: \w+)? (?:number|code|id|size)) (?:is|are) "
        rf"(?:now )?(?:an? |on |in |{CAPITALIZED}|[\d+$€£[]|\S+[@/])\S*",
        slot="my",
    ),
    rule(rf"{_I} drive an? \w+", slot="my:car"),
    rule(
        rf"(?:{_I}|{_NOT}) (?:like|love|enjoy|adore|hate|dislike|can'?t stand) (?!the (?-i:[a-z])|all the){_THING}",
        slot="taste",
    ),
    rule(rf"{_AM}(?: not| no longer)?(?: \w+ly| very)? allergic to {_THING}", slot="allergy"),
    rule(rf"(?:{_I}(?: can'?t| cannot)?|{_NOT}) (?:eat|drink|smoke|play|speak) (?!too\b){_THING}", slot="habit"),
    rule(rf"{_DID} (?:stopped|quit|gave up) (?:eating|drinking|playing) {_THING}", slot="habit"),
)

_LASTING = (
    # Tastes and habits.
    rule(
        rf"{_I} (?:like|love|enjoy|hate|prefer|avoid) (?!the (?-i:[a-z])|all the|not to)\w+",
        rf"{_I} (?:study|teach|own|collect|coach|practi[sc]e|volunteer|grow|keep (?:bees|chickens|hens|kosher)) ?\w*",
        rf"(?:{_I} (?:use|support)|(?:my|our) (?:team|company) uses) {CAPITALIZED}\w*(?!\.\w)",
        rf"{_NOT} (?:drive|smoke|drink)$|{_DID} (?:quit|stopped|gave up) (?:smoking|drinking|alcohol|coffee|sugar)",
        r"i (?:always|never|usually) (?!\w+ed\b|thought|knew|said|heard|saw|get|got|feel|felt|forget|know|seem)\w+ \w+",
        rf"{_I} (?!was|had|am|have|feel|get|keep|need|want)\w+ .*\b{_OFTEN}",
        rf"{_AM} (?:(?:afraid|scared|terrified) of|passionate about|fluent in|into(?! the)) \w+",
    ),
    # Work, home and origin.
    rule(
        rf"{_I} (?:work|live) (?:in(?! fear| hope)|as|from|with|remotely|alone|near|on an?|nights?|\w+[- ]time)",
        rf"{_I} (?:run|manage|lead) (?:an?|my own) (?:\w+ ){{0,2}}(?:{_BELONGINGS}|team|company)",
        rf"{_I} (?:grew up|was born|were born|used to (?:live|work|play|be an?)|studied|majored|graduated|come from)",
        rf"{_AM} (?:originally )?from (?!now\b)\w+|{_DID} (?:got promoted|started at {CAPITALIZED}\w*)",
        rf"(?:{_AM} a|{_I} wear(?: a)?) size \w+|{_I} (?:get up|wake up|go to bed) at \d\S*",
        rf"{_AM} an? (?:\w+ ){{0,2}}(?:fan|mom|mum|mother|dad|father|parent|beginner|runner|member|\w+vert|owl)",
    ),
    rule(rf"(?:{_AM}|{_HAVE}|{_I}) \w+ .*\b(?:for (?:\w+ ){{1,2}}years|since (?:19|20)\d\d)"),
    # Health.
    rule(
        rf"(?:{_I} take|{_AM} (?:on|taking)) {MEDICINE}",
        rf"{_AM} (?:\w+ (?:months|weeks) )?{_CONDITIONS}|{_I} was diagnosed with \w+",
        rf"(?:{_HAVE}|i suffer from|(?:{_AM} on|{_I} take) [\w ]{{3,30}} for) (?:[\w-]+ ){{0,3}}{_AILMENTS}",
        rf"{_I} take [\w ]{{3,30}} for my|{_DID} (?:broke|broken|sprained|tore|injured) my|{_I} had (?:\w+ )?surgery",
    ),
    # People, pets and things.
    rule(
        rf"(?:my|our) (?:\w+ )?(?:{_RELATIVES}|{_PETS}),? {_NAME},? (?!is \w+ing|was|and|wants|asked)\w+ \w+",
        r"(?:my|our) \w+(?: \w+)? is (?:called|named) (?!twice|from|by|with|in\b)\w+",
        rf"(?:{_HAVE}(?: got)?|{_I} (?:got|adopted)) (?:an?|{_NUMBER}) "
        rf"(?:[\w-]+ ){{0,3}}(?:{_RELATIVES}|{_PETS}|{_BELONGINGS})",
        rf"(?:{_HAVE}|{_I} got) an? (?:[\w-]+ ){{1,3}}(?:named|called) \w+|{_DID} adopted an? \w+",
        rf"{_RELATIVE} (?:is|are) (?:named|called|allergic|from|getting married|studying|{_JOB}|{_DIETS}|"
        rf"{_CONDITIONS})",
        rf"{_RELATIVE} (?:(?:is|are|turns|turned) (?:\d|{CAPITALIZED})\w*|has (?:[\w-]+ ){{0,3}}{_AILMENTS})",
        rf"{_RELATIVE} (?:lives?|works?|studies|teaches|plays?|loves?|hates?|moved|died|passed away|was born)",
    ),
    # Pursuits and plans.
    rule(
        rf"{_AM} (?:training for|studying|learning|saving (?:up )?for|expecting an?) (?!a lot|so much|more)\w+",
        rf"{_AM} (?:building|writing|restoring|renovating) (?:an?|my) "
        rf"(?:\w+ ){{0,2}}(?:app|novel|book|thesis|game|{_BELONGINGS})",
        rf"{_AM} (?:moving|relocating|flying|travell?ing|going|planning a trip) to {CAPITALIZED}\w*|"
        rf"{_AM} getting married",
        rf"{_HAVE} been (?:learning|studying|playing|practi[sc]ing|training|teaching|volunteering|married|diagnosed)",
        rf"{_I} want to learn (?!to\b|more|about|how)\w+",
        rf"{_DID} (?:started|took up|began) (?:learning|playing|studying|taking|my own)",
        rf"(?:{_DID} decided (?:to|on)|my (?:goal|dream|budget|hobby|hobbies) (?:is|are)) \S+",
    ),
    # Events, if they have a date or a name.
    rule(
        rf"{_DID} (?!{_AT_THE_KEYBOARD}\b)\w{{2,}}ed(?!.* today\b){_DATED} \w+",
        rf"{_DID} {_EVENTS}{_DATED_OR_NAMED} \w+",
        rf"{_DID} (?:ran|passed|opened|completed|finished|joined|started) (?:an?|my|reading){_DATED} \w+",
        rf"(?:my|our) (?:\w+ )?{_OCCASIONS}(?: \w+){{0,3}} (?:is|are|expires|ends|leaves){_DATED}",
        rf"{_HAVE} (?:an?|my) (?:\w+ )?{_OCCASIONS}{_DATED}",
    ),
)

ENGLISH = Language(
    speaker_words=word_set("i i'm im i've i'd i'll my we we're we've our me"),
    boundary=pattern(
        r"(?:[,;:]? (?:and|but|so|because|though|although|plus)|[,;:]| ?[–—]| ?--?(?= )) ?(?<!\w)"
        r"(?=(?:(?:now|then|also|these days) )?(?:i|im|we)\b|(?:my|our) (?:[\w']+ ){1,3}(?:is|are|has|was|\w+s)\b|"
        r"it(?:'s| is| was)\b|things\b|(?:can|could|would|do|are|will|should) (?:you|i|we)\b|"
        r"(?:what|how|any|please|just keep|keep that|remember|don't|thanks)\b)"
        r"|,? (?:and|but) (?P<subjectless>)(?=(?:now )?(?:live|work|have|love|like|hate|prefer|speak|study|own|"
        r"moved|joined)\b)"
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
        r"question|idea|option|version|suggestion|to (?:bother|ask)|the (?:store|shops?|supermarket)|error|bug|"
        r"problem|issue|clue|these(?! days)|those|"
        r"this(?! (?:week|weekend|month|year|morning|spring|summer|fall|autumn|winter|\w+day)))\b|"
        r"^(?:\w+[' ]){1,4}(?:it|that|them|him|her|one|there|here|both|how|what|when)\b"
        rf"(?! (?:{_RELATIVES}|{_PETS})\b)"
    ),
    additional=pattern(
        r"\b(?:also|too|as well|part-time|on the side|weekends|sometimes|used to|when i|as a (?:kid|child|teen)|"
        r"years ago|in (?:19|20)\d\d|for (?:the|a) (?:summer|winter|week|month))\b"
    ),
    rules=(*_ONE_AT_A_TIME, *_LASTING),
    things={"colour": "color", "film": "movie", "dish": "food", "meal": "food", "email address": "email"},
    relatives=pattern(rf"\b(?:{_RELATIVES}|{_PETS})\b"),
    negation=pattern(
        r"n['’]t\b|\b(?:not|no|never|cannot|dont|without|stopped|quit|left|former|dislikes?|avoids?|used to)\b"
    ),
    decision_words=word_set(
        "decide decided agreed chose choose settled let's must deadline budget confirmed booked canceled cancelled "
        "instead prefer allergic remember never plan planning"
    ),
)
