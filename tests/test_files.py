"""Writing never loses a file."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import dtviz
from dtviz.diagram.style import Style, View
from dtviz.export.formats import FORMATS
from dtviz.export.output import Output
from support import PROJECT

WEATHER = (PROJECT / "datasets" / "weather.csv").read_bytes()
unix = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev")


def command(*arguments, **streams):
    return subprocess.run([sys.executable, "-m", "dtviz", *map(str, arguments)], stderr=subprocess.PIPE, **streams)


@unix
def test_standard_output_by_name_appends_to_a_log(tmp_path):
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open("ab") as stream:
        command("draw", "weather", "--format", "text", "-o", "/dev/stdout", stdout=stream)
    assert log.read_text("utf-8").startswith("earlier\noutlook?")


@unix
def test_a_full_disk_on_standard_output_is_one_error():
    with Path("/dev/full").open("wb") as stream:
        done = command("draw", "weather", stdout=stream)
    assert done.returncode == 1 and done.stderr.decode().splitlines()[-1].startswith("Error: Cannot write to standard")


def test_the_file_on_standard_input_is_not_overwritten(tmp_path):
    (table := tmp_path / "in.txt").write_bytes(WEATHER)
    with table.open("rb") as stream:
        assert b"also an input" in command("draw", "-", "-o", table, stdin=stream).stderr
    assert table.read_bytes() == WEATHER


@pytest.mark.parametrize(
    "learn",
    [dtviz.id3, lambda path: dtviz.cart(dtviz.read_table(path)), lambda path: dtviz.prune(dtviz.id3(path), "weather")],
)
def test_a_picture_does_not_overwrite_the_table_behind_its_tree(learn, tmp_path):
    (table := tmp_path / "data.txt").write_bytes(WEATHER)
    with pytest.raises(dtviz.OutputError, match="also an input"):
        dtviz.draw(learn(table)).save(table)
    assert table.read_bytes() == WEATHER


@pytest.mark.parametrize("first_exists", [True, False])
def test_a_locked_second_file_leaves_the_first_as_it_was(first_exists, tmp_path, monkeypatch):
    before = {"b.dot": "old b"} | ({"a.txt": "old a"} if first_exists else {})
    for name, text in before.items():
        (tmp_path / name).write_text(text)
    replace = os.replace

    def locked(source, destination):
        if Path(destination).name == "b.dot":
            raise PermissionError(13, "The file is open in another program")
        replace(source, destination)

    monkeypatch.setattr(os, "replace", locked)
    with pytest.raises(dtviz.OutputError, match=r"b\.dot.*Close it"):
        dtviz.draw(dtviz.id3("weather")).save(tmp_path / "a.txt", tmp_path / "b.dot")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == before


class Series(Output):
    suffixes = {".svg": "svg"}  # noqa: RUF012

    def __init__(self, count):
        self.count = count

    def _files(self, path, format):
        return {path.with_stem(f"{path.stem}-{number:02}"): b"" for number in range(1, self.count + 1)}

    def _write(self, format):
        raise NotImplementedError


def test_frames_of_a_longer_run_stay_and_are_named(tmp_path, caplog):
    for name in ("t-09.svg", "t-2024.svg", "t-03.png"):
        (tmp_path / name).touch()
    Series(4).save(tmp_path / "t.svg")
    assert not caplog.messages
    before = set(tmp_path.iterdir())
    Series(2).save(tmp_path / "t.svg")
    assert set(tmp_path.iterdir()) == before
    assert caplog.messages == ["Not from this run, and left untouched: t-03.svg, t-04.svg."]


@pytest.mark.parametrize(
    ("arguments", "pattern"),
    [("worksheet weather --variants 2 -o exam.pdf", "exam-{:02}.pdf"), ("slides weather -o x.svg", "x-{:03}.svg")],
)
def test_the_users_own_numbered_files_are_kept(arguments, pattern, cli, tmp_path):
    own = [tmp_path / pattern.format(number) for number in range(1, 13)]
    for path in own:
        path.write_text("mine")
    done = cli(*arguments.split())
    assert done.status == 0 and own[0].name in done.err
    assert [path.read_text() for path in own] == ["mine"] * 12


def test_the_home_folder_is_expanded(cli, tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    assert cli("draw", "weather", "--output=~/t.json").status == 0
    dtviz.draw(dtviz.load_tree("~/t.json")).save("~/t.txt")
    dtviz.save_tree(dtviz.id3("weather"), "~/u.json")
    assert sorted(path.name for path in home.iterdir()) == ["t.json", "t.txt", "u.json"]


def test_a_figure_shares_nothing_with_its_tree():
    tree = dtviz.id3("weather")
    figure, expected = dtviz.draw(tree), dtviz.draw(tree).render("json")
    tree.nodes[0]["counts"]["yes"] = 900
    tree.graph["classes"].reverse()
    assert figure.render("json") == expected


@pytest.mark.parametrize(
    ("arguments", "note"),
    [
        ("--page a4 -o t.svg", "--page has no effect on svg output."),
        ("--levels 1 --format rules", "--levels has no effect on rules output."),
        ("--dpi 90 --bare -o t.txt -o t.dot", "--dpi, --bare have no effect on text or dot output."),
    ],
)
def test_an_option_that_cannot_affect_the_output_gets_a_note(arguments, note, cli):
    assert note in cli("draw", "weather", *arguments.split()).err


def test_an_option_that_one_output_uses_gets_no_note(cli):
    assert "no effect" not in cli("draw", "weather", "--levels", "1", "-o", "t.rules", "-o", "t.txt").err


def test_every_option_of_a_figure_is_matched_with_its_formats():
    assert {name for each in FORMATS.values() for name in each.options} == {*vars(Style()), *vars(View())}


def test_a_name_that_starts_with_a_tilde_is_an_ordinary_name(cli, tmp_path):
    (tmp_path / "~$weather.csv").write_bytes(WEATHER)
    assert cli("draw", "~$weather.csv", "-o", "~draft.txt").status == 0
    assert (tmp_path / "~draft.txt").read_text("utf-8").startswith("outlook?")
    assert "~$gone.xlsx" in cli("draw", "~$gone.xlsx").err
