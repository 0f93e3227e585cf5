"""Spanish. Accents that people often leave out are optional."""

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
    r"yo nosotr[oa]s a_m[ií] ahora actualmente todav[ií]a a[uú]n tambi[eé]n ya solo "
    "normalmente siempre por_fin"
)
_I = rf"(?:{_ADVERBS} ){{0,3}}"
_NOT = rf"{_I}(?:no|nunca) "
_NUMBER = rf"(?:\d+|{one_of('una? dos tres cuatro cinco seis siete ocho nueve diez')})"
_THING = (
    r"(?:mucho |nada |much[ií]simo )?(?:el |la |los |las )?"
    r"(?P<thing>[^,.;(]{1,40}?)(?= (?:otra vez|de nuevo|desde)\b|[,.;(]|$)"
)
_ENDS = r"(?:el |la |una? )?(?P<ends>[\w&-]+)"

_RELATIVES = one_of(
    "espos[oa] marido mujer pareja novi[oa] prometid[oa] ex hij[oa]s? niñ[oa]s? beb[eé] gemel[oa]s madre mamá padres? "
    "papá herman[oa]s? abuel[oa]s? niet[oa]s? t[ií][oa]s? prim[oa]s? sobrin[oa]s? suegr[oa]s? cuñad[oa] amig[oa]s? "
    "compañer[oa] soci[oa] vecin[oa] jef[ea] médic[oa]"
)
_PETS = one_of(
    "perr(?:it)?[oa]s? gat(?:it)?[oa]s? cachorr[oa]s? mascotas? conejos? loros? h[aá]mster caballos? tortugas?"
)
_DIETS = one_of("vegan vegetarian pescetarian flexitarian omn[ií]vor")
_JOBS = one_of(
    r"(?!optimista|pesimista|realista|perfeccionista|feminista|budista|turista|ciclista|egoísta)\w+ista \w+[oó]log[oa] "
    "ingenier[oa] enfermer[oa] m[eé]dic[oa] doctora? profesora? maestr[oa] abogad[oa] programadora? desarrolladora? "
    "diseñadora? arquitect[oa] estudiante cociner[oa] chef camarer[oa] contadora? contable escritora? traductora? "
    "investigadora? veterinari[oa] fot[oó]graf[oa] m[uú]sic[oa] piloto bomber[oa] polic[ií]a gerente consultora? "
    "fisioterapeuta farmac[eé]utic[oa] mec[aá]nic[oa] panader[oa] carpinter[oa] cient[ií]fic[oa] aut[oó]nom[oa] "
    "directora? funcionari[oa] pediatra cirujan[oa] matrona administrativ[oa] inform[aá]tic[oa]"
)
_NOT_EMPLOYERS = one_of(
    r"casa remoto equipo ello eso esto mis? silencio turnos? \w+[aei]r(?-i:(?<=[a-z]{5})) un_proyecto el_proyecto "
    r"la_noche"
)
_EMPLOYER = rf"(?:en|para) (?!(?:{_NOT_EMPLOYERS}|{SOFTWARE})\b)\w+"
_PLACE = rf"(?!(?:una?|mi|casa|paz|pareja|{SOFTWARE})\b|(?:el|la|las) (?-i:[a-z]))\w+"
_CONDITIONS = one_of(
    "diab[eé]tic[oa] cel[ií]ac[oa] asm[aá]tic[oa] dalt[oó]nic[oa] zurd[oa] sord[oa] disl[eé]xic[oa] autista "
    "intolerante "
    "cat[oó]lic[oa] musulm[aá]na? jud[ií][oa] ate[oa] budista gay lesbiana trans madre padre mamá papá fan "
    "aficionad[oa]"
)
_AILMENTS = one_of(
    "diabetes asma tdah artritis epilepsia ansiedad migrañas alergia intolerancia hipertensi[oó]n insomnio"
)
_BELONGINGS = one_of(
    "coche carro auto bici bicicleta casa piso apartamento departamento huerto moto negocio tienda panadería "
    "restaurante bar taller empresa"
)
_DETAILS = one_of("cumpleaños aniversario direcci[oó]n correo email tel[eé]fono coche sueldo alquiler apellido talla")
_EVENTS = one_of(
    "fui fuimos visité visitamos viajé viajamos asistí adopté adoptamos (?:me_)?compré compramos vendí me_gradué gané "
    "abrí fundé publiqué me_apunté me_inscribí corrí aprobé reservé reservamos me_jubilé conocí estuve estuvimos "
    "empecé me_mudé nos_mudamos"
)
_OCCASIONS = one_of("boda vuelo viaje entrevista operaci[oó]n examen cita marat[oó]n pasaporte contrato")
_WHEN = one_of(
    r"ayer anoche anteayer hoy mañana hace_\w+ pasad[oa] que_viene pr[oó]xim[oa] (?:19|20)\d\d enero febrero marzo "
    "abril mayo junio julio agosto septiembre octubre noviembre diciembre"
)
_VERBS = (
    "soy somos estoy estamos vivo vivimos trabajo tengo tenemos me nos mi mis nuestro nuestra prefiero odio hablo "
    "juego toco estudio como bebo tomo fumo nací crecí llevo sigo he hemos acabo dejé cumplí decidí conduzco manejo "
    "uso practico suelo voy hago corro salgo llámame fui fuimos visité visitamos viajé viajamos asistí adopté "
    "adoptamos compré compramos vendí gané abrí fundé publiqué corrí aprobé reservé reservamos conocí estuve "
    "estuvimos empecé estudié renuncié perdí entré detesto soporto entreno nado calzo quiero"
)
# After "y" or a comma these are more often nouns or conjunctions.
_OPENERS = one_of(
    " ".join(verb for verb in _VERBS.split() if verb not in ("como", "mi", "mis", "uso", "nuestro", "nuestra"))
)

_NAME = rf"{CAPITALIZED}(?-i:[a-zà-ÿ])+"
_DATED = rf"(?=.*\b{_WHEN}\b)"
_DATED_OR_NAMED = rf"(?=.*(?:\b{_WHEN}\b| {_NAME}))"
_JOB_TALK = one_of("trabajo empleo puesto empresa dejé contrataron")
_OFTEN = (
    r"(?:tod[oa]s l[oa]s \w+|cada (?:día|mañana|noche|semana)|veces (?:a la|por) semana|a diario|"
    r"los (?:lunes|martes|miércoles|jueves|viernes|sábados|domingos|fines de semana))"
)
_AT_THE_KEYBOARD = one_of("probé intenté pregunté miré instalé actualicé cambié borré usé llamé hablé escribí abrí vi")
_RELATIVE = rf"{_I}(?:mis?|nuestr[oa]s?) (?:{_RELATIVES}|{_PETS})(?: mayor| menor| pequeñ[oa])?(?:,? {_NAME},?)?"

_ONE_AT_A_TIME = (
    rule(rf"{_I}me llamo \w+|mi nombre es \w+|{_I}soy {_NAME}(?: {_NAME})?(?=,|$)", slot="name"),
    rule(rf"llámame {_NAME}", slot="nickname"),
    rule(rf"{_I}(?:tengo|cumplí|acabo de cumplir|he cumplido) \d\d? años(?! de (?!edad)| \w+ndo| en )", slot="age"),
    rule(rf"(?:{_NOT}trabajo|{_I}dejé (?:de trabajar|mi trabajo)) (?:en|para) {_ENDS}", slot="employer"),
    rule(rf"{_I}(?:dejé|he dejado|me despidieron de) (?={CAPITALIZED}){_ENDS}", slot="employer"),
    rule(
        rf"{_I}(?:(?:dejé|perdí|renuncié a) (?:mi|el) trabajo|me despidieron|estoy (?:en paro|desemplead[oa]))",
        rf"{_I}(?:trabajo|(?:estoy|sigo|llevo \w+ \w+) trabajando)(?: ahora)? {_EMPLOYER}",
        rf"{_I}(?:empecé|he empezado|acabo de empezar) (?:a trabajar|un (?:nuevo )?trabajo(?: nuevo)?) {_EMPLOYER}",
        rf"{_I}(?:soy|trabajo (?:de|como)) {_JOBS}(?: \w+){{0,2}} en \w+",
        slot="employer",
    ),
    rule(rf"(?:{_I}(?:empecé|entré)|ahora estoy) en {CAPITALIZED}\w*", slot="employer", beside=_JOB_TALK),
    rule(
        rf"{_I}(?:trabajo (?:de|como) (?!noche|día|lunes)\w+|soy (?:una? )?{_JOBS}|me dedico al? \w+)",
        slot="occupation",
    ),
    rule(rf"{_NOT}vivo en {_ENDS}", slot="home"),
    rule(
        rf"{_I}(?:vivo|vivimos|(?:estoy|sigo|llevo \w+ \w+) viviendo)(?: ahora)? en {_PLACE}",
        rf"{_I}(?:me mud[eé]|nos mudamos|(?:me he|nos hemos) mudado|me acabo de mudar|acabo de mudarme)"
        rf"(?: de [\w ]{{1,30}}?)? a {_PLACE}",
        slot="home",
    ),
    rule(rf"(?:{_NOT}soy|{_I}(?:dejé|he dejado) de ser) (?P<ends>{_DIETS}[oa])", slot="diet"),
    rule(rf"{_I}(?:soy|somos|me hice|me he hecho|me volví|sigo siendo) {_DIETS}[oa]s?", slot="diet"),
    rule(
        rf"{_I}(?:(?:estoy|soy) (?:casad|solter|divorciad|viud|separad|prometid)[oa]|me casé|me divorcié)",
        slot="relationship",
    ),
    rule(r"mis? (?P<thing>\w+) (?:favorit|preferid)[oa]s? (?:ahora )?(?:es|son) \w+", slot="favorite"),
    rule(
        rf"mi (?:nuev[oa] )?(?P<thing>{_DETAILS}|(?:número|código) de \w+) es "
        rf"(?:el |una? |[\d+[]|\S+@|{CAPITALIZED})\S*",
        slot="my",
    ),
    rule(rf"{_I}(?:conduzco|manejo) una? \w+", slot="my:car"),
    rule(
        rf"(?:{_I}|{_NOT})(?:me (?:gustan?|encantan?|apasionan?)|odio|detesto|soporto) (?!mucho$){_THING}",
        slot="taste",
    ),
    rule(rf"(?:{_I}|{_NOT})(?:soy (?:muy )?al[eé]rgic[oa]|tengo alergia) al? {_THING}", slot="allergy"),
    rule(
        rf"(?:{_NOT}(?:como|tomo|puedo (?:comer|tomar))|{_I}(?:dejé|he dejado) de (?:comer|tomar|beber)|"
        rf"(?:{_I}|{_NOT})(?:bebo|hablo(?! de| con| en serio)|toco|juego al?)) {_THING}",
        slot="habit",
    ),
)

_LASTING = (
    # Tastes and habits.
    rule(
        rf"{_I}(?:me (?:gustan?|encantan?)|prefiero|estudio(?! de)|practico|suelo \w+r) (?!mucho$|no\b)\w+",
        rf"{_I}(?:me (?:levanto|acuesto) a las?|calzo|uso la talla|(?:dejé|he dejado) (?:el|la) \w+(?= por|$)) ?\w*",
        r"ahora (?:hago|voy a clases de) (?!una?\b|l[oa]s?\b|el\b)\w+",
        rf"{_NOT}(?:fumo|bebo|conduzco)|{_I}(?:dejé|he dejado) de (?:fumar|beber)",
        rf"{_I}(?:voy|hago|corro|salgo|tomo|juego|nado|entreno|me levanto) .*\b{_OFTEN}",
        rf"{_I}(?:(?:uso|soy del) {CAPITALIZED}\w*|me dan? miedo)",
    ),
    # Work, home and origin.
    rule(
        rf"{_I}vivo (?:con|sol[oa]|cerca|en (?:una? (?:{_BELONGINGS}|pueblo|ciudad)|el|la|las))",
        rf"{_I}(?:trabajo (?:desde|en (?:remoto|casa)|de noche)|me ascendieron)",
        rf"{_I}(?:nací|crecí|me crié|estudié|me gradué|soy de {CAPITALIZED}\w*)",
    ),
    rule(rf"{_I}(?:{_OPENERS} .*\bdesde (?:hace \w+ años|(?:19|20)\d\d)|llevo \w+ años \w+)"),
    # Health.
    rule(
        rf"{_I}(?:tomo|estoy tomando) {MEDICINE}",
        rf"{_I}(?:soy {_CONDITIONS}|estoy (?:embarazada|jubilad[oa])|"
        rf"me (?:diagnosticaron|operaron|rompí|torcí|lesioné))",
        rf"{_I}(?:tengo (?:una? )?|tomo [\w ]{{3,30}} para (?:el |la )?){_AILMENTS}",
    ),
    # People, pets and things.
    rule(
        rf"(?:mis?|nuestr[oa]) (?:{_RELATIVES}|{_PETS}),? {_NAME},? (?!está \w+ndo|y\b|quiere|me\b)\w+ \w+",
        r"(?:mi|nuestr[oa]) \w+ se llama \w+",
        rf"{_I}(?:tengo|tenemos|adopté|adoptamos) {_NUMBER} (?:{_RELATIVES}|{_PETS}|{_BELONGINGS})",
        rf"{_RELATIVE} (?:se llaman?|viven?|trabajan?|estudian?|juegan?|murió|falleció|nació|se casa|se mudó|cumple)",
        rf"{_RELATIVE} (?:es|son) (?:{_JOBS}|{_DIETS}[oa]s?|{_CONDITIONS}|al[eé]rgic[oa]|de|{_NAME})",
        rf"{_RELATIVE} tiene (?:{_NUMBER} años|{_AILMENTS})",
    ),
    # Pursuits and plans.
    rule(
        rf"{_I}(?:estoy|llevo \w+ \w+) (?:aprendiendo(?! mucho)|estudiando|(?:entrenando|ahorrando) para)",
        rf"{_I}estoy (?:escribiendo|creando|reformando) (?:una?|mi) (?:novela|libro|tesis|app|{_BELONGINGS})",
        rf"{_I}(?:me mudo|nos mudamos|me voy a mudar|voy a viajar|me voy|nos vamos) a {CAPITALIZED}\w*",
        rf"{_I}(?:me caso|nos casamos|(?:decidí|he decidido|hemos decidido) \w+)",
        rf"{_I}(?:quiero aprender (?!a\b|más|sobre|cómo)\w+|(?:empecé|he empezado) "
        rf"(?:a (?:aprender|estudiar|tocar|jugar)|clases))",
        r"mi (?:objetivo|meta|sueño|presupuesto) es \S+",
    ),
    # Events, if they have a date or a name.
    rule(
        rf"{_I}(?:me |nos )?(?!{_AT_THE_KEYBOARD}\b|aquí|allí|café)(?:\w{{3,}}[éí]|"
        rf"(?:he|hemos) \w+[ai]do)(?!.* hoy\b){_DATED} \w+",
        rf"{_I}me (?:he )?(?:apuntado|inscrito|matriculado|apunté|inscribí|matriculé) (?:al?|en) \w+",
        rf"{_I}{_EVENTS}{_DATED_OR_NAMED} \w+",
        rf"(?:mi|nuestr[oa]) {_OCCASIONS}(?: \w+){{0,3}} (?:es|sale|caduca|vence){_DATED}",
        rf"{_I}tengo (?:una? |el |la )?{_OCCASIONS}{_DATED}",
    ),
)

SPANISH = Language(
    speaker_words=word_set(f"{_VERBS} ayer anoche anteayer hace pasado pasada"),
    boundary=pattern(
        r"(?:[,;:]? (?:y|pero|porque|aunque|así que)|[,;:]| ?[–—]) ?(?<!\w)"
        rf"(?={_I}(?:no |nunca )?{_OPENERS}\b|(?:no|nunca) como\b|"
        rf"mis? (?:\w+ ){{1,3}}(?:es|son|se|tiene|vive|trabaja)\b|"
        r"(?:necesito|quiero|busco|puedes|podrías|qué|cómo|dime|dame|recuerda|por favor|gracias)\b)"
        r"|,? ?(?=¿)|,? así que "
    ),
    subject="",
    preamble=pattern(
        "(?:"
        + one_of(
            r"para_\w+r(?:me)? "
            "hola buenas bueno pues vale ah oye mira y pero adem[aá]s s[ií](?=,) no(?=,) por_cierto en_realidad "
            "la_verdad(?:_es_que)? gracias perd[oó]n recuerda_que ten_en_cuenta_que para_que_lo_sepas "
            "te_cuento(?:_que)? "
            "buenas_noticias novedad(?:es)? (?:lo_\\w+_|resulta_|el_caso_)?(?:es_)?que(?=_soy|_tengo|_vivo|_trabajo|"
            "_me|_mi) es_que al_final como(?=_soy|_tengo|_vivo)"
        )
        + r"\b[,:!]? |[-*•] |¡)+"
    ),
    time=pattern(
        r"(?:ayer|anoche|anteayer|hoy|mañana|últimamente|(?:desde )?hace \w+ \w+|"
        r"(?:el|la) [\w ]{3,15} (?:pasad[oa]|que viene)|"
        r"(?:en|desde) (?:\d{4}|\w+(?:ero|zo|il|yo|io|sto|bre))|est[ea] (?:semana|mes|año|mañana)|"
        r"los \w+(?:es|dos|gos))(?:,? |$)"
    ),
    pretence=pattern(
        r"\b(?:imagina(?:te)?|imagínate|imaginemos|supón|supongamos|finge|haz de cuenta|actúa como|digamos que)\b|"
        r"^¿?(?:por favor,? |puedes )?(?:traduc|tradúc|corrig|correg|reescrib|resum|escrib)\w+|\bcómo se dice\b|"
        r"\b(?:escribió|dice|dijo):"
    ),
    condition=pattern(r"\b(?:si|ojalá|dijo|dice|cree que|soñé)\b"),
    request=pattern(r"¿|(?:qué|cómo|cuál|dónde|cuándo|puedes|podrías)\b"),
    fleeting=pattern(
        r"\b(?:tu|tus|tú|te|usted|quizás?|tal vez|a lo mejor|broma|ahora mismo|pregunta|duda|idea|opción|versión|"
        r"sugerencia|súper|la (?:primera|segunda|otra)$|error|problema|"
        r"eso|esto|es[ae]|aquí|allí|est[ae](?! (?:semana|mes|año|mañana|verano|fin)))\b|"
        r"\b(?:gusta|encanta) (?:cómo|que|lo)\b|"
        # Words of the neighbouring languages, which share some of the verbs.
        r"\b(?:não|uma|em|com|muito|você|il|di|che|non|sono|une|est|els|amb)\b"
    ),
    additional=pattern(
        r"\b(?:tambi[eé]n|a veces|fines de semana|cuando|de (?:niñ|pequeñ)[oa]|(?<!desde )hace \w+ años|"
        r"en (?:19|20)\d\d)\b"
    ),
    rules=(*_ONE_AT_A_TIME, *_LASTING),
    things={
        "comida": "food",
        "plato": "food",
        "libro": "book",
        "película": "movie",
        "canción": "song",
        "grupo": "band",
        "equipo": "team",
        "deporte": "sport",
        "bebida": "drink",
        "cumpleaños": "birthday",
        "dirección": "address",
        "correo": "email",
        "teléfono": "phone number",
        "coche": "car",
    },
    relatives=pattern(rf"\b(?:{_RELATIVES}|{_PETS})\b"),
    negation=pattern(r"\b(?:no|nunca|jamás|ni|sin|dej[éó]|evita)\b"),
    decision_words=word_set(
        "decidí decidido decidimos acordado acordamos elegí elegido elegimos quedamos plazo presupuesto confirmado "
        "reservé reservado reservamos cancelé cancelado prefiero alérgico alérgica recuerda nunca"
    ),
)
