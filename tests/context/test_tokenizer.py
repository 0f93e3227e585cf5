from importlib import resources

from mistral_common.tokens.tokenizers.tekken import Tekkenizer

from turnlog.models.tokenizer import count_tokens, first_tokens

SAMPLES = [
    "",
    "Hello, world.",
    "<s>[INST] 2024-01-02",
    "我们明天见 🙂",
    "def f(x):\n\treturn x",
    "a long text, " * 3000,
]


def test_counts_agree_with_the_makers_own_tokenizer():
    theirs = Tekkenizer.from_file(str(resources.files("mistral_common") / "data" / "tekken_240911.json"))
    assert [count_tokens(text) for text in SAMPLES] == [len(theirs.encode(text, False, False)) for text in SAMPLES]


def test_counting_stops_soon_after_the_limit():
    assert 10 < count_tokens("word " * 1_000_000, limit=10) < 10_000


def test_a_cut_never_splits_a_character():
    text = "🙂🙃 我们"
    starts = [first_tokens(text, count) for count in range(count_tokens(text) + 1)]
    assert all(text.startswith(start) for start in starts)
    assert (starts[0], starts[-1]) == ("", text)
