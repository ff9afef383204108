import random
import re

import pytest

from cspkit import InputError, LimitReached
from cspkit.budget import Budget
from cspkit.drawing.text import graphemes
from cspkit.puzzles.crossword import Word, WordList, default_words, layout, read_words
from cspkit.puzzles.crossword.grid.letters import as_phrase, normalise
from cspkit.puzzles.crossword.words.english import offensive_words
from cspkit.puzzles.crossword.words.text_files.reader import words_in


@pytest.fixture
def read(tmp_path):
    def reader(text, **keywords):
        (tmp_path / "words.txt").write_bytes(text.encode())
        return list(read_words(tmp_path / "words.txt", **keywords))

    return reader


@pytest.mark.parametrize(
    ("word", "cells"), [("क्षति", 2), ("শিক্ষা", 2), ("ёж", 2), ("がっこう", 4), ("cafe\u0301", 4)]
)
def test_a_cell_is_a_grapheme_cluster(word, cells):
    assert len(graphemes(normalise(word))) == cells
    assert WordList([word, "ab"]).lengths.tolist() == [cells, 2]


@pytest.mark.parametrize(
    ("typed", "plain", "folded"),
    [
        ("ice-cream cone", "ICECREAMCONE", "ICECREAMCONE"),
        ("o’clock!", "OCLOCK", "OCLOCK"),
        ("Cre\u0300me", "CRÈME", "CREME"),
        ("smørrebrød", "SMØRREBRØD", "SMORREBROD"),
        ("ёлочный", "ЁЛОЧНЫЙ", "ЕЛОЧНЫЙ"),
        ("がっこう", "がっこう", "がっこう"),
        ("শিক্ষা", "শিক্ষা", "শিক্ষা"),
    ],
)
def test_normalising(typed, plain, folded):
    assert (normalise(typed), normalise(typed, fold_accents=True)) == (plain, folded)


@pytest.mark.parametrize(
    "text",
    [
        "sun\tOur star, seen by day\nice cream\tCold treat\n",
        '\ufeffword,clue\r\nsun,"Our star, seen by day"\r\n\r\nice cream,Cold treat\r\n,\r\n',
        "sun, Our star, seen by day\nice cream, Cold treat",
        "sun;Our star, seen by day\nice cream;Cold treat\n",
        'Week 3\n\nNo.,Clue,Answer\n1,"Our star, seen by day",sun\n2,Cold treat,ice cream\n',
        '"sun","Our star, seen by day"\n"ice cream","Cold treat"\n',
        'sun;"Our star, seen by day"\nice cream;"Cold treat"\n',
        "1. Sun: Our star, seen by day\n2. Ice cream: Cold treat\n",
        "# mine\nsun - Our star, seen by day\nice-cream - Cold treat\n",
        "sun          Our star, seen by day\nice cream    Cold treat\n",
        "sun: Our star, seen by day\nice cream — Cold treat\n",
        "Mot;Définition\nsun;Our star, seen by day\nice cream;Cold treat\n",
        "```\nsun | Our star, seen by day\nice cream | Cold treat\n```\n",
    ],
)
def test_lists_with_clues_as_people_save_them(read, text):
    assert read(text) == [
        Word("SUN", 50, "Our star, seen by day"),
        Word("ICECREAM", 50, "Cold treat"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "CAT;60\nDOG;25\n",
        "cat,60.0\ndog,25",
        "Score\tWord\n60\tcat\n25\tdog",
        "CAT;9\nDOG;25\nCAT;60",
    ],
)
def test_scores(read, text):
    assert read(text) == [Word("CAT", 60), Word("DOG", 25)]


@pytest.mark.parametrize(
    "text", ["cat\ndog\nhen\n", "cat, dog, hen", "Words\ncat\n\n dog \nhen\nCAT"]
)
def test_plain_words(read, text):
    assert [word.text for word in read(text)] == ["CAT", "DOG", "HEN"]


def test_a_title_is_reported(read):
    with pytest.warns(UserWarning, match="line 1: took 'Farm animals' for a title"):
        assert len(read("Farm animals\n\ncat\ndog\nhen\n")) == 3


CLUED = "cat,Pet\ndog,Barker\nhen,Layer\nox,Puller\n"
PLAIN = "cat\ndog\nhen\nox\n"
FARM = ["CAT", "DOG", "HEN", "OX"]


@pytest.mark.parametrize(
    ("text", "words", "remark"),
    [
        ("Animals\n\n" + PLAIN, FARM, "line 1: took 'Animals' for a title"),
        ("Animals:\n" + PLAIN, FARM, "line 1: took 'Animals:' for a title"),
        ("Unit 4: farms\n" + CLUED + "pig\n", [*FARM, "PIG"], "line 1: took 'Unit 4: farms' for a"),
        ("English,Español\n" + CLUED, FARM, "line 1: took English and Español for headings"),
        ("Word,Remarks\n" + CLUED, FARM, "line 1: took Word and Remarks for headings"),
        ("Beast,Definition\n" + CLUED, FARM, "line 1: took Beast and Definition for headings"),
        ("front,back\n" + CLUED, FARM, "line 1: took front and back for headings"),
        ("my_word,clue text\n" + CLUED, FARM, "line 1: took my_word and clue text for headings"),
        ("tier;wert\ncat;1\ndog;2\nhen;3\nox;4", FARM, "line 1: took tier and wert for headings"),
        ("Hint,Beast\nPet,cat\nBarker,dog\nLayer,hen\nPuller,ox", FARM, "line 1: took Hint and"),
        ("Vokabeln\n" + PLAIN.title(), ["VOKABELN", *FARM], "line 1: .* if it is a heading"),
        (
            "Sana,Vihje\nCat,A pet\nDog,It barks\nHen,It lays\nOx,It pulls",
            ["SANA", *FARM],
            "line 1",
        ),
        (CLUED + "cat,Mouser\n", FARM, "CAT is listed with 'Pet' and with 'Mouser'"),
        (CLUED + "Total,4\n", FARM, "line 5: took this for a total"),
        (PLAIN + "Total: 4 words\n", FARM, "line 5: took this for a total"),
        ("cat;1\ndog;2\nhen;3\nox;4\nTotal;10\n", FARM, "line 5: took this for a total"),
        ("Animals\n" + PLAIN, ["ANIMALS", *FARM], "line 1: .* if it is a heading, delete"),
        ("Beast,Job\n" + CLUED, ["BEAST", *FARM], "line 1: .* if it is a heading, delete"),
        (PLAIN + "Total\n", [*FARM, "TOTAL"], "line 5: took 'Total' for a word"),
        (CLUED + "pig it likes mud\n", [*FARM, "PIGITLIKESMUD"], "line 5: took all of"),
        (CLUED.replace("\n", ",ok\n"), FARM, "line 1: left out 'ok', and any more"),
        ("pig,Sow\nword,meaning\n" + CLUED, FARM, "line 2: took this for the header"),
    ],
)
def test_a_doubtful_line_is_reported(read, text, words, remark):
    with pytest.warns(UserWarning, match=remark) as remarks:
        assert [word.text for word in read(text)] == words
    assert len(remarks) == 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "text",
    [
        PLAIN + "total\n",
        CLUED + "total,The sum\n",
        CLUED + "total,The sum\nCat,Pet\n",
        "cat;1\ndog;2\nhen;3\nox;4\ntotal;50\n",
        "total\n" + CLUED,
        "total\n\n" + PLAIN,
        "cat - Pet\ndog: Barker\nhen – Layer\nox, Puller\ntotal - Sum\n",
    ],
)
def test_a_plain_line_is_not(read, text):
    assert sorted(word.text for word in read(text)) == [*FARM, "TOTAL"]


@pytest.mark.parametrize(
    ("typed", "phrase"),
    [
        (" pomme  de terre ", "POMME DE TERRE"),
        ("x-ray", "X-RAY"),
        ("aujourd’hui", "AUJOURD'HUI"),
        ("St. Paul's", "ST PAUL'S"),
        ("• cat!", ""),
    ],
)
def test_a_phrase_keeps_its_gaps(typed, phrase):
    assert as_phrase(typed) == phrase == next(iter(WordList([typed]))).phrase


def test_ascii_is_normalised_as_any_other_text_is():
    everything = "".join(map(chr, range(128)))
    assert normalise(everything) + "É" == normalise(everything + "é")


def test_a_spreadsheet_is_told_to_become_csv():
    with pytest.raises(InputError, match="CSV UTF-8"):
        read_words("list.xlsx")


@pytest.mark.parametrize("end", ["\n", ";50\n"])
def test_a_heading_above_a_long_list_is_reported(read, end):
    words = "".join(f"W{number}X{end}" for number in range(3000))
    with pytest.warns(UserWarning, match="line 1: took 'Sanat'"):
        assert read("Sanat\n" + words)[-1].text == "W2999X"


@pytest.mark.parametrize(
    ("text", "clues"),
    [
        ("Hastings\t1066\nWaterloo\t1815", ["1066", "1815"]),
        ("HASTINGS;1066\nWATERLOO;1815", ["1066", "1815"]),
        ("1066,Hastings\n1815,Waterloo", ["1066", "1815"]),
        ("Battle,Year\nHastings,1066\nWaterloo,1815", ["1066", "1815"]),
        ("1,Hastings,1066\n2,Waterloo,1815", ["1066", "1815"]),
        ("Hastings\t1066\nWaterloo\t1815\nCannae\t216 BC", ["1066", "1815", "216 BC"]),
        ("Cannae\t216 BC\nHastings\t1066\nWaterloo\t1815", ["1066", "1815", "216 BC"]),
        ("cat\t4\nrat\t4\nant\t6", ["4", "4", "6"]),
        ("douze;12\nonze;11", ["11", "12"]),
        ("mile\t1,609\nlight\t3e8", ["1,609", "3e8"]),
        ("CAT;60\nRAT;25", ["", ""]),
        ("word,score\ncat,60\nrat,25", ["", ""]),
        ("1,cat\n2,rat", ["", ""]),
    ],
)
@pytest.mark.filterwarnings("ignore:.*took")
def test_numbers_are_clues_on_a_sheet(read, text, clues):
    assert sorted(entry.clue for entry in layout(read(text)).entries) == clues


FRENCH = "le chat\tcat\nle chien\tdog"
RIDDLES = "Our star, seen by day\tsun\nIt is cold\tice-cream"


@pytest.mark.parametrize(
    ("text", "first", "column"), [(FRENCH, "LECHAT", "first"), (RIDDLES, "SUN", "second")]
)
def test_a_doubtful_order_of_columns_is_reported(read, text, first, column):
    with pytest.warns(UserWarning, match=f"line 1: took the {column} column for the words"):
        assert read(text)[0].text == first


@pytest.mark.filterwarnings("error")
def test_the_order_of_columns_can_be_given():
    assert next(words_in(FRENCH, "list", clue_first=True)) == Word("cat", clue="le chat")
    assert next(words_in(RIDDLES, "list", clue_first=False)).clue == "sun"
    assert next(words_in("word\tclue\n" + FRENCH, "list", clue_first=True)).clue == "cat"


@pytest.mark.parametrize(
    ("text", "clue"),
    [
        ('eureka\t"I have it!"\nsun\tStar', '"I have it!"'),
        ('be\t"To be, or not"', '"To be, or not"'),
        ('eureka\t"I have it!"\nalas\t"Woe, woe"', '"I have it!"'),
        ('eureka,"I have it!"\nsun,Star', '"I have it!"'),
        ('eureka - "I have it!"', '"I have it!"'),
        ('eureka\t"""I have it!"""\nsun\tStar', '"I have it!"'),
        ('eureka\t"I have\nit!"\nsun\tStar', "I have it!"),
        ('"eureka"\t"I have it!"\n"sun"\t"Star"', "I have it!"),
    ],
)
def test_quotes_are_kept_unless_a_spreadsheet_added_them(read, text, clue):
    assert read(text)[0].clue == clue


def test_quotes_that_excel_puts_round_commas_are_dropped_with_a_warning(read):
    with pytest.warns(UserWarning, match="line 1: dropped the quotes"):
        assert read('sun\t"Star, ours"\nox\tPuller\ncat\t"Pet, often"')[0].clue == "Star, ours"


@pytest.mark.parametrize("end", ["\n", ";50\n", "\tA clue\n", ',"A clue, quoted"\n'])
def test_reading_a_long_list_stops_at_the_time_limit(read, end):
    with Budget(0).in_force(), pytest.raises(LimitReached):
        read("".join(f"W{number}X{end}" for number in range(5000)))


def test_a_clue_may_start_with_a_quotation(read):
    assert read('be\t"To ___ or not" (Hamlet)\nsun\tStar')[0].clue == '"To ___ or not" (Hamlet)'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no words"),
        ("CAT;60\nHEN;50\nDOG;high\n", "line 3: the score 'high' must be a number"),
        ("CAT;60\nDOG;1,200\n", "line 2: the score 1,200 could be thousands"),
        ("CAT;60\nDOG;1e400\n", "line 2: the score"),
        ("cat\tPet\n\tBarker\n", "line 2: has no word"),
        ("a" * 1000, "line 1: has a word of over 200"),
    ],
)
def test_bad_lists(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_long_tidy_list_reads_as_an_untidy_one_does(read):
    source = random.Random(1)
    words = {"".join(source.choices("ABCDE", k=7)): source.randrange(100) for _ in range(2000)}
    text = "".join(f"{word};{score}\n" for word, score in words.items())
    assert read(text) == read("# untidy\n" + text) == [Word(*pair) for pair in words.items()]
    assert len(read(text + text)) == len(words)


def test_match_agrees_with_regular_expressions():
    source = random.Random(2)
    texts = {"".join(source.choices("ABÉ", k=source.randint(1, 5))) for _ in range(150)}
    words = WordList({text: source.randrange(9) for text in sorted(texts)})
    for _ in range(200):
        pattern = "".join(source.choices("abéz?*", k=source.randint(1, 5)))
        expression = pattern.upper().replace("?", ".").replace("*", ".*")
        found = words.match(pattern)
        assert {word.text for word in found} == {t for t in texts if re.fullmatch(expression, t)}
        assert [w.score for w in found] == sorted((w.score for w in found), reverse=True)


def test_merging_and_filtering():
    words = WordList([Word("cat", 30, "Pet", 2), ("dog", 70)]) + WordList({"cat": 60, "ox": 9})
    assert list(words) == [Word("CAT", 60, "Pet", 2), Word("DOG", 70), Word("OX", 9)]
    assert (
        list(words.only(min_score=60, without="Dog"))
        == list(words.only(clued=True))
        == [words["cat"]]
    )


def test_the_default_list():
    words = default_words()
    assert len(words) > 100_000
    assert words["the"].score > words["otter"].score > words["xebec"].score
    assert "ox" in words and "qq" not in words
    assert "shit" not in words and "shit" in default_words(offensive=True)
    assert "SHITTING" in offensive_words() and "SCUNTHORPE" not in offensive_words()
