"""Compressed model files."""

import bz2
import gzip
import lzma
from functools import partial

import pytest

import cspkit as csp
from cspkit.formats import unpack

PACKERS = {
    "gz": gzip.compress,
    "BZ2": bz2.compress,
    "xz": lzma.compress,
    "lzma": partial(lzma.compress, format=lzma.FORMAT_ALONE, preset=0),
}

# Each has two solutions.
MODELS = {
    "xml": '<instance format="XCSP3"><variables><var id="x"> 0..4 </var></variables>\r\n'
    "<constraints><intension> lt(x,2) </intension></constraints></instance>",
    "dlx": "\ufeffa b\r\na b\r\na\r\nb\r\n",
    "non": "width 2\nheight 2\nrows\n1\n1\ncolumns\n1\n1\n",
    "py": "import cspkit as csp\ndef build():\n    (m := csp.Model()).bool('b')\n    return m",
}


@pytest.mark.parametrize("ending", PACKERS)
@pytest.mark.parametrize("kind", MODELS)
def test_it_is_read_as_the_plain_file_is(kind, ending, tmp_path):
    (path := tmp_path / f"a.{kind}.{ending}").write_bytes(PACKERS[ending](MODELS[kind].encode()))
    assert csp.count(csp.load(path)) == 2


@pytest.mark.parametrize("ending", PACKERS)
def test_a_damaged_file_is_named_as_one(ending, tmp_path):
    whole, path = PACKERS[ending](MODELS["xml"].encode()), tmp_path / f"a.xml.{ending}"
    for data in whole[:-12], whole[:20] + b"\xff" * 9 + whole[29:], MODELS["xml"].encode():
        path.write_bytes(data)
        with pytest.raises(csp.InputError, match=r"a\.xml\.\w+: is (not a whole|damaged)"):
            csp.load(path)


def test_a_missing_file(tmp_path):
    with pytest.raises(csp.InputError, match="cannot be read"):
        csp.load(tmp_path / "a.xml.gz")


def test_the_limit_is_on_the_unpacked_text(tmp_path, monkeypatch):
    monkeypatch.setattr(unpack, "MAX_TEXT", 100_000)
    (path := tmp_path / "a.xml.gz").write_bytes(gzip.compress(b" " * 10**6) + b"never reached")
    with pytest.raises(csp.InputError, match="limit of 100,000 characters"):
        csp.load(path)
