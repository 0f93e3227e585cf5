import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.writing.material import chat
from turnlog.processors.writing.local_facts import FACT_CHARACTERS, extract_locally
from turnlog.processors.writing.text import fingerprint

PIECES = 'I my work at live in love and , . ? " soy y vivo en ¿ yesterday Acme \n - ( İ'


def facts(text):
    return [(fact.text, fact.slot) for fact in extract_locally(chat(text))]


@pytest.mark.parametrize(
    ("text", "slot"),
    [
        ("I work at A.", "employer"),
        ("I now work at B.", "employer"),
        ("I work for Initech now.", "employer"),
        ("I just started a new job at Globex.", "employer"),
        ("I'm a nurse at St. Mary's.", "employer"),
        ("I'm a data scientist.", "occupation"),
        ("I live in The Hague.", "home"),
        ("We moved to Lisbon.", "home"),
        ("My name is Dana.", "name"),
        ("I'm 34 years old.", "age"),
        ("I'm vegan.", "diet"),
        ("I'm married.", "relationship"),
        ("My favourite colour is green.", "favorite:color"),
        ("My birthday is March 3.", "my:birthday"),
        ("I love jazz.", "taste:jazz"),
        ("I don't like jazz anymore.", "taste:jazz"),
        ("I'm allergic to peanuts.", "allergy:peanuts"),
        ("I have a dog named Rex.", None),
        ("I have two kids.", None),
        ("I prefer window seats.", None),
        ("I swim every Tuesday.", None),
        ("My sister is vegan.", None),
        ("My brother works at Acme.", None),
        ("I also work at Globex.", None),
        ("I used to work at Acme.", None),
        ("I moved to Berlin in 2010.", None),
        ("I live in a small flat.", None),
        ("Trabajo en Telefónica.", "employer"),
        ("Ahora trabajo en Iberia.", "employer"),
        ("Soy enfermera.", "occupation"),
        ("Vivo en La Paz.", "home"),
        ("Me mudé a Sevilla.", "home"),
        ("Me llamo Lucía.", "name"),
        ("Tengo 29 años.", "age"),
        ("Soy vegetariana.", "diet"),
        ("Estoy casado.", "relationship"),
        ("Mi color favorito es el verde.", "favorite:color"),
        ("Mi cumpleaños es el 3 de marzo.", "my:birthday"),
        ("Me encanta el jazz.", "taste:jazz"),
        ("Ya no me gusta el jazz.", "taste:jazz"),
        ("Soy alérgica a los frutos secos.", "allergy:frutos secos"),
        ("Tengo un perro que se llama Toby.", None),
        ("Mi hermana es vegana.", None),
        ("También trabajo en Iberia.", None),
    ],
)
def test_a_lasting_statement_is_a_fact_in_the_users_words(text, slot):
    assert facts(text) == [(text, slot)]


@pytest.mark.parametrize(
    "text",
    [
        "ok thanks",
        "Hi! How are you?",
        "Do I work at Acme?",
        "I work at Acme?",
        "I have a question about Python.",
        "I'm tired.",
        "I'm Sorry",
        "I'm 5 minutes away.",
        "I'm a bit of a perfectionist.",
        "I love it!",
        "I like that idea.",
        "I love your suggestion.",
        "I live in fear of Mondays.",
        "If I lived in Paris, I work at a bakery.",
        "Suppose I live in Paris. I work at a bakery.",
        "Translate into French: I live in Paris.",
        "Proofread my letter.\nI am a nurse. I live in Leeds.",
        'He wrote "I live in Oslo. I am vegan."',
        "Tom said, I work at Acme.",
        "> I live in Oslo",
        "```\nI live in Oslo\n```",
        "Maybe I work at Acme, who knows.",
        "vale, gracias",
        "¿Dónde vivo en el juego?",
        "Tengo una pregunta.",
        "Me gusta mucho.",
        "Me gusta esa idea.",
        "Si vivo en Madrid, trabajo en Iberia.",
        "Traduce al inglés: vivo en Madrid.",
        "Soy milk is fine.",
        "I miei amici sono a Roma e mi piace la pizza.",
        "Eu vivo em Lisboa e prefiro café. Como está?",
        "Odio il lunedì.",
        "Ich wohne in Berlin, im Norden.",
        "I dag er jeg hjemme.",
        "My jsme doma.",
        "我住在北京。",
    ],
)
def test_anything_else_is_no_fact(text):
    assert facts(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "I work at night.",
        "I work for myself.",
        "We moved to Postgres.",
        "Trabajo en casa.",
        "Tengo 10 años de experiencia.",
    ],
)
def test_a_lookalike_supersedes_nothing(text):
    assert [slot for _, slot in facts(text) if slot] == []


def test_each_clause_is_a_fact_of_its_own():
    assert facts("Hi, I'm Dana, I work at Acme and live in Berlin, can you find me a gym?") == [
        ("I'm Dana.", "name"),
        ("I work at Acme.", "employer"),
        ("I live in Berlin.", "home"),
    ]
    assert facts("Hola, me llamo Lucía y vivo en Madrid, ¿me recomiendas un gimnasio?") == [
        ("Me llamo Lucía.", "name"),
        ("Vivo en Madrid.", "home"),
    ]


def test_a_relatives_second_verb_is_not_the_users():
    assert facts("My parents are retired and live in Nice.") == [("My parents are retired.", None)]


def test_only_users_state_facts():
    turns = chat(("system", "I am a doctor."), ("assistant", "I like jazz."), ("tool", "I live in Oslo."))
    assert extract_locally(turns) == []


def test_dates_are_pinned():
    assert facts("Yesterday, I adopted a cat.") == [("Yesterday (2023-05-06) I adopted a cat.", None)]
    assert facts("Ayer me mudé a Sevilla.") == [("Ayer (2023-05-06) me mudé a Sevilla.", "home")]


@pytest.mark.parametrize(
    ("text", "slot", "ends"),
    [
        ("I no longer work at Acme.", "employer", "Acme"),
        ("I quit my job.", "employer", None),
        ("I'm not vegan anymore.", "diet", "vegan"),
        ("Ya no vivo en Madrid.", "home", "Madrid"),
    ],
)
def test_an_ending_names_what_it_ends(text, slot, ends):
    assert [(fact.slot, fact.ends) for fact in extract_locally(chat(text))] == [(slot, ends)]


def test_equal_statements_share_a_fingerprint_and_no_others_do():
    assert fingerprint("I'm vegan.") == fingerprint("i am  still VEGAN!") == fingerprint("I’m vegan")
    different = [
        "I like C.",
        "I like C++.",
        "I like C#.",
        "I owe $5.",
        "I owe €5.",
        "I owe -5.",
        "I owe 5.",
        "मैं काम",
        "मैं कम",
    ]
    assert len(set(map(fingerprint, different))) == len(different)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split(" "))))
def test_a_fact_is_bounded_and_made_of_the_users_words(words):
    text = " ".join(words)
    for fact in extract_locally(chat(text)):
        assert len(fact.text) < 2 * FACT_CHARACTERS
        assert {w.strip(".").lower() for w in fact.text.split() if w.strip(".").isalpha()} <= set(text.lower().split())
