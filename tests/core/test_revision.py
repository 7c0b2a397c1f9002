"""The model's edits are kept when they are safe, and undone when they could change the claim."""

import pytest
from gistlet.editing.openings import points_back, requoted, standalone
from gistlet.editing.revision import revise, shorter_forms
from gistlet.text.lexicon import lexicon
from gistlet.text.words import split_words
from hypothesis import given, settings
from hypothesis import strategies as st
from scripted_runtime import ARTICLE

ENGLISH = lexicon("en")


def revised(marked, language="en"):
    """`marked` has the model's edits as [removed] or [removed>written]. Returns source, draft and result."""
    source, draft = "", ""
    for index, piece in enumerate(marked.replace("]", "[").split("[")):
        removed, _, written = piece.partition(">") if index % 2 else (piece, "", piece)
        source, draft = source + removed, draft + written
    return source, draft, revise(source, draft, lexicon(language), lambda _: 0)


@pytest.mark.parametrize(
    "marked",
    [
        "The bridge[, which opened in 1931,] was closed for repairs.",
        "The bridge[ - a narrow iron structure -] was closed for repairs.",
        "The council closed the old bridge[ after engineers found cracks].",
        "The council closed the bridge[ on Monday] after a long debate.",
        "The council closed the bridge for a year[, leaving drivers with a detour].",
        "The town built [an enormous>a] ferry terminal by the harbour.",
        "The crowd cheered [veteran captain ]Ida Moss as the ferry left.",
        "The bridge [has been>was] closed by the council for repairs.",
        "Four people were hurt in a fire at the port[ after a leak], police said.",
        "[On Monday, the>The] council closed the old harbour bridge.",
    ],
)
def test_safe_edits_are_kept(marked):
    _, draft, result = revised(marked)
    assert result == draft


@pytest.mark.parametrize(
    "marked",
    [
        "[Harwick>Leeds] beat the visitors in the final on Sunday.",
        "[Harwick beat Leeds>Leeds beat Harwick] in the final on Sunday.",
        "The repairs to the bridge will cost [£14>£40] million.",
        "The work on the bridge began in [March>May] last year.",
        "The minister did [not ]approve the plan for the ferry.",
        "The chemical is [reportedly ]harmful to the fish in the bay.",
        "The mayor [may have>has] known about the cracks for years.",
        "The mayor took money from the builders[, a rival claimed].",
        "The mayor took money from the builders[, according to a rival].",
        "[A rival said that the>The] mayor took money from the builders.",
        "The port will lose its buyers this year[ if the bridge closes].",
        "Tenants of the building can be evicted[ after three warnings].",
        "She was the first woman to win the race[ since 1990].",
        "It was the biggest storm to hit the coast[ in ten years].",
        "The new drug reduced the size of tumours[ in mice].",
        "Sales of the new model rose 5%[ in Europe].",
        "The club was banned from signing players[ from Spain].",
        "The mayor['s brother] was arrested at the port on Friday.",
        "The [deputy ]mayor was arrested at the port on Friday.",
        "The [former ]mayor was arrested at the port on Friday.",
        "The captain of the ferry suffered [a heart>an] attack at sea.",
        "The firm opened an office in [New ]Mexico last spring.",
        "Drivers[ who drink] will lose their licences under the plan.",
        "[Small dogs>Dogs] live for about fifteen years on average.",
        "The ferry carried [almost ]a million people last year.",
        'She called it "a [huge ]mistake" in a letter to the paper.',
        "The captain was arrested at the port[ on Saturday] morning by two officers.",
        "Several stars [including ]Ida Moss joined the campaign for the ferry.",
        "The bridge was closed [and>because] the mayor resigned.",
        "The bridge was closed for repairs[> after a fire].",
        "The plan was popular with local voters[, but it was illegal].",
        "The council fined a 13[ - year -] old girl for the damage.",
        "Water is vanishing from the Leeds[ - Harwick ship canal -] - and nobody knows why.",
        "The survey has a long way to go[, with new,] detailed maps arriving daily.",
        "The mayor spent much of her [early ]life on a farm.",
        "The charity gave a large sum to the school[ and the hospital].",
    ],
)
def test_unsafe_edits_are_undone(marked):
    source, _, result = revised(marked)
    assert result == source


def test_a_draft_is_repaired_edit_by_edit():
    _, _, result = revised(
        "The plant[, which opened in 1990,] makes a [reportedly ]toxic [gas>liquid] for export."
    )
    assert result == "The plant makes a reportedly toxic gas for export."


def test_an_edit_that_loses_the_point_is_undone():
    source, draft, _ = revised("The council met at the town hall[ after the bridge collapsed].")
    assert revise(source, draft, ENGLISH, lambda text: text.count("bridge") + 0.1) == source


def test_other_languages_lose_only_marked_clauses():
    _, draft, result = revised("El puente[, que se abrió en 1931,] fue cerrado por el ayuntamiento.", "es")
    assert result == draft
    source, _, result = revised("El alcalde [no ]aprobó el plan [presuntamente ]ilegal del puerto.", "es")
    assert result == source


@pytest.mark.parametrize(
    "sentence",
    [
        "Aided by dancers, cannons and a man in a mirrored suit, the band revived the crowd.",
        "Among those born in the decade after the toy was made, the effect was strong.",
        "The ferry carried cars, the bus, the mail van and two horses.",
    ],
)
def test_trimming_leaves_no_fragment(sentence):
    assert shorter_forms(sentence, ENGLISH) == []


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("And they left the port at dawn.", "They left the port at dawn."),
        ("However, the ferry (a small one) ran on time", "The ferry ran on time."),
        ("Oslo (Reuters) - The ferry ran on time.", "The ferry ran on time."),
        ("The Port Trust (PT) ran the ferry (allegedly).", "The Port Trust (PT) ran the ferry (allegedly)."),
        ("Now is the time to leave.", "Now is the time to leave."),
    ],
)
def test_a_source_sentence_is_made_to_stand_alone(sentence, expected):
    assert standalone(sentence, ENGLISH) == expected


def test_part_of_a_quotation_stays_a_quotation():
    assert requoted('They lied to us."', True) == '"They lied to us."'
    assert requoted("She said: “They lied.", False) == "She said: “They lied.”"


SENTENCES = [line for line in ARTICLE.replace(". ", ".\n").splitlines() if line.endswith(".")]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(SENTENCES), st.data())
def test_whatever_the_model_writes_no_word_is_added_moved_or_left_unhedged(sentence, data):
    draft = sentence.split()
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(draft)))
        written = data.draw(st.lists(st.sampled_from([*ARTICLE.split(), "not", "a"]), max_size=2))
        draft[start : start + data.draw(st.integers(0, 8))] = written
    result = revise(sentence, " ".join(draft), ENGLISH, lambda _: 0)
    remaining = iter(ENGLISH.terms(sentence))
    assert all(term in remaining for term in ENGLISH.terms(result))
    markers = ENGLISH.negations | ENGLISH.hedges
    assert markers.intersection(split_words(result)) == markers.intersection(split_words(sentence))


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("After running onto the stage at the Harwick Bowl, he stood still.", True),
        ("Ten years ago it was the dirtiest river in the region.", True),
        ("The plan would fail, she said.", True),
        ("The 43-year-old has led the party since 2010.", True),
        ("Most recently, he claimed to have crossed the bay.", True),
        ("About half of its passengers are tourists.", True),
        ("Judge Ida Moss remanded her into custody.", True),
        ("The harbour board paid them for the work.", True),
        ("As a result, the boat became known as the Gull.", True),
        ("Moss sold her boat to the council.", False),
        ("A man died after a mower overturned and trapped him.", False),
        ("When Moss arrived, she found the port empty.", False),
        ("It is unlikely that the bridge will reopen.", False),
    ],
)
def test_sentences_that_need_the_one_before(sentence, expected):
    assert points_back(sentence, ENGLISH) is expected
