"""Function words and pleasantries, which say nothing by themselves."""

from turnlog.processors.writing.text import word_set

_ENGLISH = word_set(
    """
    a about absolutely actually after again ago agree all almost along already also always am amazing an and another
    any anything anyway appreciate are aren't around as at aw awesome aww back be beautiful because been before being
    best better big bit both but by bye came can can't certainly cheers come congrats congratulations cool could
    couldn't definitely did didn't do does doesn't doing don't done down each else enough especially even ever every
    everything exactly excited exciting fantastic feel feeling feels felt few fine for from fun get gets getting give
    glad go goes going gonna good got gotta great had haha happy has have haven't having he he's hear hello help
    helpful helps her here here's hey hi him his hope how how's i i'd i'll i'm i've if im important in incredible
    indeed inspiring into is isn't it it'll it's its just keep kind kinda know lately let let's like little lol look
    looking looks lot lots lovely made make makes making many matter may maybe me mean means might more most much my
    myself need nice no nope not noted nothing now of off oh ok okay on once one only or other others our out over own
    perfect please pretty proud quite really right said same say see seeing seems she she's should since so some
    something sorry sound sounds special still stuff such super sure take talk tell than thank thankful thanks that
    that's the their them then there there's these they they're they've thing things think this those though through
    time to too totally true truly try understand understood up us very wait wanna want was wasn't way we we'll we're
    we've welcome well were what what's when where which while who why will with woah won't wonderful would wow ya yay
    yeah yep yes yet you you'd you'll you're you've your yours yourself yup everywhere
    """
)

_SPANISH = word_set(
    """
    a acuerdo además adiós ah ahora al algo algún alguna alegro antes aquí así aunque ayuda ayudar ayudarte bien buena
    buenas bueno buenos cada casi claro como cómo con cosa cosas creo cual cuál cuando cuándo de del desde después
    días donde dónde e el él ella ellos en encantado entendido entonces entre era eres es esa ese eso esta está están
    estar estás este esto estoy estupendo excelente favor fue genial gracias gran ha hace hacer han has hasta hay he
    hemos hola igual jaja la las le les lo los luego más me mejor mi mí mis mismo mucha muchas mucho muchos muy nada
    ni no nos nosotros nuestra nuestro o otra otro para parece pero perfecto poco podría por porque puede puedes puedo
    pues que qué quien quieres quiero sé se sea ser si sí siempre sin sobre solo somos son soy su suena supuesto sus
    tal también tan tanto te tengo ti tiene tienes toda todas todo todos tu tú tus un una unas uno unos usted va vale
    vamos ver verdad vez voy y ya yo
    """
)

EMPTY_WORDS = _ENGLISH | _SPANISH
