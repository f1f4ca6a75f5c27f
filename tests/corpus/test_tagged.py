import io

import pytest

from exactness.corpus import read_tagged


@pytest.mark.parametrize(
    "text",
    [
        "\n\tAdd/VB 1/2/CD ./.\n\n\tStir/VB\n",
        "Add_VB 1/2_CD ._. Stir_VB",
        '<s n="1">\nAdd_VB 1/2_CD ._. </s>\n<s> Stir_VB </s>',
        "=====\n\nAdd/VB\n[ 1\\/2/CD ]\n./.\n\nStir/VB\n",
    ],
)
def test_layouts(text):
    corpus = read_tagged(io.StringIO(text))
    assert list(corpus) == [["add", "1/2", "."], ["stir"]]
    assert list(corpus.layer("tag")) == [["VB", "CD", "."], ["VB"]]


def test_a_token_without_a_tag_is_named():
    with pytest.raises(ValueError, match=r"line 2: 'ale\|NN' is not .* separator="):
        read_tagged(io.StringIO("tea/NN\nale|NN"))
    assert list(read_tagged(io.StringIO("ale|NN"), separator="|")) == [["ale"]]


def test_a_folder_laid_out_as_the_brown_corpus_is(tmp_path):
    for name, text in {"ca01": "Tea/nn", "cats.txt": "ca01 news", "CONTENTS": "A. Press"}.items():
        (tmp_path / name).write_text(text)
    assert read_tagged(tmp_path).documents == (str(tmp_path / "ca01"),)
