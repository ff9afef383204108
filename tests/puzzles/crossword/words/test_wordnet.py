import pytest

from cspkit.puzzles.crossword.words.wordnet import wordnet_clues

NOUNS = """\
00000001 06 n 01 controlled_substance 0 000 | what the law restricts
00000002 06 n 01 upper 0 001 @ 00000001 n 0000 | a stimulant
00000003 06 n 02 ice 0 shabu 0 001 @ 00000002 n 0000 | a crystalline powder
00000004 06 n 01 ice 0 000 | frozen water
00000005 06 n 01 shabu 0 000 | a dish
00000006 10 n 01 ethnic_slur 0 000 | an insult
00000007 18 n 01 bounder 0 001 ;u 00000006 n 0000 | a person
00000008 15 n 02 Maine 0 ME 0 000 | a state
00000009 26 n 03 sty 0 hordeolum 0 eye_infection 0 000 | a sore on the lid
00000010 04 n 02 homicide 0 murder 0 000 | a killing
"""
INDEX = """\
bounder n 1 0 1 0 00000007
controlled_substance n 1 0 1 0 00000001
ethnic_slur n 1 0 1 0 00000006
homicide n 1 0 1 0 00000010
ice n 2 0 2 2 00000004 00000003
me n 1 0 1 0 00000008
shabu n 2 0 2 0 00000003 00000005
sty n 1 0 1 0 00000009
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "data.noun").write_text(NOUNS)
    (tmp_path / "index.noun").write_text(INDEX)
    return tmp_path


def test_clues_are_fit_for_a_class(folder):
    assert wordnet_clues(folder) == {
        "ICE": ["Frozen water"],
        "STY": ["A sore on the lid", "Eye infection"],
    }


def test_the_rest_can_be_asked_for(folder):
    clues = wordnet_clues(folder, offensive=True)
    assert {"SHABU", "BOUNDER", "HOMICIDE"} <= clues.keys()
    assert clues["ICE"] == ["Frozen water", "A crystalline powder"]
