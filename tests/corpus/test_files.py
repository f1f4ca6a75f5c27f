import bz2
import codecs
import gzip
import io
import lzma
import os
import pickle
import tempfile
import zipfile

import pytest

from exactness.corpus import Corpus, read_conllu, read_texts, read_vertical, tokenize

from .samples import TREEBANK


def test_folders_in_order_without_hidden_files(tmp_path):
    for name in "b.txt", "a/z", "c", ".git/x", "a/.DS_Store":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name[0])
    (tmp_path / "a/loop").symlink_to(tmp_path)
    texts = read_texts([tmp_path, str(tmp_path / "c")])
    assert list(texts) == list(texts) == [["a"], ["b"], ["c"]]


@pytest.mark.large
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
        ('<?xml version="1.0"?><a><p>Strong tea</p></a>', "read_xml"),
        ("The/at old/jj mill/nn burned/vbd ./.\n", "read_tagged"),
        ("The_DT old_JJ mill_NN burned_VBD ._.\n", "read_tagged"),
        ("14/03/2024, 21:00 - Ann: safe trip\n" * 3, "chat"),
        ("[3/14/24, 9:00:01\u202fPM] Ann: safe trip\nand write\n\nsoon\n" * 3, "chat"),
        ("14.03.24, 21:00 - Ann: gute Reise\n" * 3, "chat"),
        ("[21:00] <ann> safe trip\n" * 3, "chat"),
        ("Ann, [14.03.2024 21:00]\nsafe trip\n\n" * 3, "chat"),
        ("Ann Lee  9:00 AM\nsafe trip\n" * 3, "chat"),
        ("2024-03-14T21:00:01Z INFO the server has started\n" * 3, "a log"),
        ("[Script Info]\nTitle: A film\n", "SubStation"),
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
    [
        "1 In the beginning\n2 And the earth\n3 And there was light\n",
        "\tOne.\n\tTwo.\n\tSix.\n",
        "3:16 And it was so\n\n3:17 And he went up\n\n3:18 And he came down\n",
        "Bring tea and/or ale, w/ his/her cup, 24/7, to my_house on 1/2/2020.",
        "14/03/2024\nIt rained all day long.\n" * 3,
    ],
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


def saved(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def test_a_folder_and_its_archive_have_the_same_documents(tmp_path):
    others = "README", "b/readme.md", "LICENSE.txt", "desktop.ini", "Thumbs.db", "__MACOSX/a.txt"
    files = {"b/license-to-kill.txt": "two", "notice.txt": "three", "a/1.txt": "one"}
    files |= dict.fromkeys([*others, "notice.txt~", "~$notice.txt"], "no")
    for place in saved(tmp_path / "all", files), zipped(tmp_path / "all.zip", files):
        texts = read_texts(place)
        assert (
            list(texts) == list(pickle.loads(pickle.dumps(texts))) == [["one"], ["two"], ["three"]]
        )
        assert Corpus(texts).metadata["folder"] == ("a", "b", "all")
    assert list(read_texts(tmp_path / "all/README")) == [["no"]]


def test_a_damaged_archive_is_named(tmp_path):
    path = zipped(tmp_path / "a.zip", {"a.txt": "Strong tea. " * 99})
    whole = path.read_bytes()
    for damaged in whole[:-30], whole[:40] + b"xxxx" + whole[44:]:
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match=r"a\.zip.* is damaged"):
            list(read_texts(path))


def test_zstandard_with_several_frames_or_cut_short(tmp_path):
    path, packed = tmp_path / "a.zst", pytest.importorskip("zstandard").compress(b"Tea. " * 30_000)
    path.write_bytes(packed * 2)
    assert list(read_texts(path)) == [["tea"]] * 60_000
    path.write_bytes(packed + packed[:-3])
    with pytest.raises(ValueError, match="damaged"):
        list(read_texts(path))


@pytest.mark.parametrize(
    "table",
    [
        "year,name\n1815,emma.txt\n1861,ge.txt\n1900,absent.txt\n",
        "Our books\n\nyear;path\n1861;.\\dickens\\ge.txt\n1815;austen/emma.txt\n",
        "book\tyear\nemma\t1815\nge\t1861\n",
    ],
)
def test_a_table_beside_the_texts_is_joined_by_file_name(tmp_path, table):
    saved(tmp_path, {"austen/emma.txt": "Tea", "dickens/ge.txt": "Ale", "books.csv": table})
    corpus = Corpus(read_texts(tmp_path, metadata=tmp_path / "books.csv"))
    assert corpus.metadata["year"] == (1815, 1861)
    assert list(corpus.select(folder="dickens")) == [["ale"]]


def test_a_table_that_does_not_fit_the_texts(tmp_path):
    saved(tmp_path, {"1.txt": "Tea", "2.txt": "Ale"})
    with pytest.warns(UserWarning, match=r"no row for 1 of 2 files, such as .*2\.txt"):
        texts = read_texts(tmp_path, metadata=[{"file": "1.txt", "year": 1815}])
    assert Corpus(texts).metadata["year"] == (1815, None)
    assert Corpus(read_texts(tmp_path, metadata={"n": [1, 2], "id": [2, 1]})).metadata["n"] == (
        2,
        1,
    )
    for table, message in [
        ({"title": ["Emma"]}, "no column"),
        ({"file": ["1", "1", "2"]}, "2 rows for"),
        ({"a": [1, 2], "b": [2, 1]}, "a and b could each"),
    ]:
        with pytest.raises(ValueError, match=message):
            read_texts(tmp_path, metadata=table)


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_frame_describes_the_texts(tmp_path, library):
    frame = pytest.importorskip(library).DataFrame({"file": ["b", "a"], "party": [None, "Whig"]})
    texts = read_texts(saved(tmp_path, {"a.txt": "Tea", "b.txt": "Ale"}), metadata=frame)
    assert Corpus(texts).metadata["party"] == ("Whig", None)


@pytest.mark.parametrize(("read", "text"), [(read_conllu, TREEBANK), (read_vertical, "a\tb\tc\n")])
def test_annotated_documents_have_their_folder(tmp_path, read, text):
    assert set(read(saved(tmp_path, {"2020/a": text})).metadata["folder"]) == {"2020"}
