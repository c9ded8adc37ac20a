"""What the editor's program refuses, and what it leaves alone."""

import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest


class Client:
    def __init__(self, program):
        address = urlsplit(program.url)
        self.host, self.token = address.netloc, address.query.removeprefix("token=")

    def request(self, method, path, body=None, **headers):
        connection = HTTPConnection(self.host, timeout=60)
        connection.request(method, path, body, headers)
        with connection.getresponse() as response:
            return response.status, response.read()

    def post(self, message, **headers):
        return self.request(
            "POST", "/message", json.dumps(message), **{"Authorization": f"token {self.token}"} | headers
        )

    def ask(self, action, **details):
        return json.loads(self.post({"action": action, "revision": 0} | details)[1])


def test_a_request_with_no_token_a_foreign_host_or_a_foreign_origin_is_refused(serve, tmp_path):
    client = Client(program := serve("weather", "-o", "w.tree"))
    page, step, saved = (
        f"/?token={client.token}",
        {"action": "collapse", "revision": 0},
        (tmp_path / "w.tree").read_text(),
    )
    assert client.host.startswith("127.0.0.1:") and len(client.token) >= 32
    foreign = [{"Host": "example.org"}, {"Host": "localhost.example.org"}, {"Origin": "http://example.org"}]
    foreign += [{"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}]
    refused = [client.request("GET", path) for path in ("/", "/?token=", "/?token=wrong", "/?token=%C3%A9")]
    refused += [client.request("GET", page, **headers) for headers in foreign]
    refused += [client.post(step, **headers) for headers in [*foreign, {"Authorization": ""}]]
    assert {status for status, _ in refused} == {403} and not any(b"outlook" in body for _, body in refused)
    assert (tmp_path / "w.tree").read_text() == saved
    assert client.request("GET", f"/w.tree?token={client.token}")[0] == 404
    assert client.request("GET", page)[0] == client.post(step, Origin=f"http://{client.host}")[0] == 200
    assert client.token not in program.stop()


def test_a_bad_message_gets_a_problem_and_only_the_one_file_is_written(serve, tmp_path):
    client = Client(program := serve("weather-numeric", "-o", "w.tree"))
    saved = (tmp_path / "w.tree").read_text()
    bad = [
        ("delete", {}),
        ("choose", {"node": 99}),
        ("choose", {"node": "0"}),
        ("name", {"node": -1, "text": "x"}),
        ("split", {"feature": "rain"}),
        ("split", {"feature": "humidity", "at": "damp"}),
        ("split", {"feature": "humidity", "at": [[0]]}),
        ("split", {"feature": "outlook", "at": [[7], [0]]}),
        ("split", {"feature": "outlook", "at": [[0], [0]]}),
        ("export", {"format": "figure/../x.svg"}),
        ("round", {"path": "other.tree"}),
    ]
    assert [list(client.ask(action, **details)) for action, details in bad] == [["problem"]] * len(bad)
    assert "one side" in client.ask("try", feature="humidity", at=5)["trial"]["problem"]
    assert client.post([1])[0] == 400
    assert client.ask("export", format="rules.sql")["file"]["name"] == "w.sql"
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"w.tree": saved}
    assert "Traceback" not in program.stop()


def test_a_step_from_a_tab_that_is_behind_is_not_made(serve, tmp_path):
    client = Client(serve("weather", "-o", "w.tree"))
    assert client.ask("name", node=2, text="Mine")["tree"]["revision"] == 1
    assert "was not made" in client.ask("collapse")["note"]
    assert '"Mine"' in (tmp_path / "w.tree").read_text()


def test_a_step_that_cannot_be_saved_is_not_made(serve, tmp_path):
    (folder := tmp_path / "trees").mkdir()
    client = Client(serve("weather", "-o", "trees/w.tree"))
    before = client.ask("open")
    folder.rename(tmp_path / "moved")
    assert "there is no folder" in client.ask("collapse")["problem"]
    assert client.ask("open") == before


def test_the_same_command_goes_on_from_its_file(serve, tmp_path):
    (tmp_path / "w.tree").write_text(typed := "# Mine\nwindy?\n")
    assert "windy?" in Client(program := serve("weather", "-o", "w.tree")).ask("open")["tree"]["outline"]
    assert "Going on from the tree in w.tree" in program.stop() and (tmp_path / "w.tree").read_text() == typed


def test_rows_are_called_held_out_only_if_the_tree_was_made_without_them(serve, tmp_path):
    def label(*options):
        client = Client(program := serve("iris", "-o", "i.tree", *options))
        found = client.ask("score")["scores"][1]["label"]
        client.ask("name", text=str(len(labels)))
        program.stop()
        return found

    labels = []
    for options in (["--holdout", "0.2"], ["--holdout", "0.2"], [], ["--holdout", "0.2"]):
        labels.append(label(*options))
    assert labels[:2] == ["Accuracy on 30 rows held out"] * 2 and "may have seen" in labels[3]


def test_the_comments_at_the_top_of_the_file_are_kept(serve, tmp_path):
    (tmp_path / "w.tree").write_text("# Agreed with sales\nwindy?\n")
    Client(serve("w.tree", "--data", "weather")).ask("name", node=1, text="Calm")
    assert (saved := (tmp_path / "w.tree").read_text()).startswith("# Agreed with sales\n") and "Calm" in saved


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("weather", "such as -o weather.tree"),
        ("weather -o w.csv", "such as -o"),
        ("a.tree", "--data"),
        ("a.tree --data weather -o b.tree", "Will not overwrite b.tree"),
        ("weather -o w.tree --holdout 2", "between 0 and 1"),
        ("weather -o w.tree --holdout 0.3 --test weather", "not both"),
        ("weather -o w.tree --target rain", "no column 'rain'"),
    ],
)
def test_a_bad_start_is_one_error_and_changes_no_file(arguments, message, cli, tmp_path):
    before = {"a.tree": "windy?\n", "b.tree": "outlook?\n"}
    for name, text in before.items():
        (tmp_path / name).write_text(text)
    done = cli("edit", *arguments.split(), "--no-browser")
    assert done.status == 1 and message in done.err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == before


def test_a_port_that_is_taken_is_one_error(serve, cli):
    port = urlsplit(serve("weather", "-o", "w.tree").url).port
    assert "Give another --port" in cli("edit", "weather", "-o", "v.tree", "--port", port, "--no-browser").err
