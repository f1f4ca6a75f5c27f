import bz2
import codecs
import gzip
import io
import lzma
import os
import tempfile

import pytest

from exactness.corpus import Corpus, read_texts, tokenize

from .samples import TREEBANK


def test_folders_in_order_without_hidden_files(tmp_path):
    for name in "b.txt", "a/z", "c", ".git/x", "a/.DS_Store":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name[0])
    (tmp_path / "a/loop").symlink_to(tmp_path)
    texts = read_texts([tmp_path, str(tmp_path / "c")])
    assert list(texts) == list(texts) == [["a"], ["b"], ["c"]]


def test_a_long_file_is_streamed_and_reads_as_a_whole():
    text = "".join(f"Word{i} isn't {'é' * (i % 7)}{'. ' * (i % 50 == 0)}" for i in range(30_000))
    stream = io.StringIO(text)
    sentences = iter(read_texts(stream))
    first = next(sentences)
    assert stream.tell() < len(text) / 4
    assert [first, *sentences] == tokenize(text)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_other_encodings_are_named_not_guessed(tmp_path, encoding):
    path = tmp_path / "menu.txt"
    text = "cafe noir" if encoding == "utf-16-le" else "café noir"
    path.write_text(text, encoding)
    assert list(read_texts(path, encoding=encoding)) == [text.split()]
    with pytest.raises(ValueError, match=r"menu\.txt.*encoding="):
        list(read_texts(path))


def test_bad_paths_fail_at_once(tmp_path):
    with pytest.raises(FileNotFoundError, match="missing"):
        read_texts(tmp_path / "missing")
    with pytest.raises(ValueError, match="no files"):
        read_texts(tmp_path)
    with pytest.raises(TypeError, match="paths"):
        read_texts([["a", "sentence"]])


def test_a_file_reached_twice_counts_once_and_a_pipe_in_a_folder_is_passed_over(tmp_path):
    (tmp_path / "a.txt").write_text("once")
    (tmp_path / "link.txt").symlink_to(tmp_path / "a.txt")
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe")
    assert list(read_texts([tmp_path, tmp_path / "a.txt"])) == [["once"]]


def test_any_stream_is_read_once(tmp_path):
    (tmp_path / "a").write_text("Thé noir", "utf-8")
    with (
        codecs.getreader("utf-8")(open(tmp_path / "a", "rb")) as decoded,
        tempfile.NamedTemporaryFile() as binary,
    ):
        binary.write("Thé noir".encode())
        binary.seek(0)
        for texts in map(read_texts, (decoded, binary)):
            assert list(texts) == [["thé", "noir"]]
            with pytest.raises(ValueError, match="only once"):
                list(texts)


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files(tmp_path, ending, module):
    path, packed = tmp_path / f"a.txt.{ending}", module.compress(b"Strong tea. " * 99)
    path.write_bytes(packed)
    assert list(read_texts(path)) == [["strong", "tea"]] * 99
    path.write_bytes(packed[:-9])
    with pytest.raises(ValueError, match="damaged"):
        list(read_texts(path))


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ("the 90\nof 50\nand 40\nto 9\n", "--input frequencies"),
        ("     90 the\n     50 of\n      4 and\n", "--input frequencies"),
        (TREEBANK, "read_conllu"),
        ("<s>\nWe\tPRP\twe\ndrink\tVB\tdrink\ntea\tNN\ttea\n</s>\n", "read_vertical"),
        ('{"text": "Strong tea"}\n', "--input jsonl"),
        ("id,text\n1,Strong tea is good\n2,Old ale is too\n", "--input csv"),
        ('[\n {\n  "text": "Strong tea"\n }\n]', "JSON"),
        ("<!DOCTYPE html><p>Strong tea</p>", "HTML"),
        ("%PDF-1.4 Strong tea", "PDF"),
        ("PK\3\4", "office"),
        ("{\\rtf1 Strong tea}", "RTF"),
    ],
)
def test_what_is_not_prose_is_refused_with_advice(tmp_path, content, advice):
    (tmp_path / "a.txt").write_text(content)
    with pytest.raises(ValueError, match=rf"a\.txt.*{advice}"):
        list(read_texts(tmp_path))


@pytest.mark.parametrize(
    "prose",
    ["1 In the beginning\n2 And the earth\n3 And there was light\n", "\tOne.\n\tTwo.\n\tSix.\n"],
)
def test_prose_that_is_numbered_or_indented_is_still_prose(prose):
    assert list(read_texts(io.StringIO(prose))) == tokenize(prose)


def test_a_table_of_contents_is_not_a_frequency_list():
    book = "".join(f"Chapter {n}\n" for n in range(1, 40)) + "It was a dark night.\n" * 200
    assert list(read_texts(io.StringIO(book))) == tokenize(book)


def test_a_document_to_a_line_and_ready_tokens():
    text = "It 's $ 5 . Yes\n\nNew-York\n"
    corpus = Corpus(read_texts(io.StringIO(text), input="lines"))
    assert corpus.documents == ("the stream:1", "the stream:3")
    assert list(corpus) == [["it", "s", "5"], ["yes"], ["new", "york"]]
    for read in list, Corpus:
        found = read(read_texts(io.StringIO(text), input="tokens"))
        assert list(found) == [["it", "'s", "$", "5", ".", "yes"], ["new-york"]]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("before", [0, 2, 30_000])
def test_a_byte_that_cannot_be_decoded_is_named_by_its_line(tmp_path, end, before):
    data = f"thé{end}".encode() * before + b"caf\xe9 noir"
    (tmp_path / "a").write_bytes(data)
    for source in tmp_path / "a", io.BytesIO(data):
        with pytest.raises(ValueError, match=rf"line {before + 1}: .*0xe9.*errors="):
            list(read_texts(source))
    assert list(read_texts(tmp_path, errors="ignore"))[-1][-2:] == ["caf", "noir"]


def test_errors_pass_over_a_stray_nul_but_not_over_utf_16():
    assert list(read_texts(io.BytesIO(b"strong\0tea"), errors="replace")) == [["strong", "tea"]]
    with pytest.raises(ValueError, match="utf-16"):
        list(read_texts(io.BytesIO("strong tea".encode("utf-16")), errors="replace"))
