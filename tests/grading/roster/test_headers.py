"""Finding classmates' names in the headers of students' files."""

import pytest

from pokerlab.grading.roster.headers import classmates_named, header_of


def named(header, own_name, classmates):
    names = [[own_name], *([name] for name in classmates)]
    headers = [{"card.py": header_of(header)}, *({} for _ in classmates)]
    return {other for _, _, other in classmates_named(names, headers)}


@pytest.mark.parametrize(("namesakes", "found"), [(5, 5), (6, 0)])
def test_a_name_that_many_students_have_points_to_none_of_them(namesakes, found):
    assert len(named("# With Bo Sample", "Ann Other", ["Bo Sample"] * namesakes)) == found


def test_an_import_names_nobody():
    assert not named("import bo_sample", "Ann Other", ["Bo Sample"])


@pytest.mark.parametrize(("own_name", "found"), [("bo", set()), ("Bo Other", {1}), ("???", {1})])
def test_only_a_folder_with_one_word_of_the_signature_is_the_signers(own_name, found):
    assert named("# Name: Bo Sample", own_name, ["Bo Sample"]) == found
