import io
import json
import os
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from texts import BAKING, ESSAY, EXAM, JUMBLED_BAKING

import sentorder
from sentorder.cli import main


@pytest.fixture
def run(orderer, monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(sentorder, "Orderer", lambda *_: orderer, raising=False)  # load the models once
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as exit_info:
            main(list(arguments))
        return exit_info.value.code or 0, *capsys.readouterr()

    return run


def test_order_prints_an_item_a_line(run):
    Path("story.txt").write_text(" ".join(JUMBLED_BAKING), encoding="utf-16")
    status, out, _ = run("order", "story.txt")
    assert (status, out.splitlines()) == (0, BAKING)


def test_order_gives_an_exams_answer_and_names_what_it_left_out(run):
    _, _, err = run("order", stdin=EXAM.encode())
    assert {"Answer: (b) Q R P", "Left out: (a) PQR (b) QRP"} <= set(err.splitlines())
    result = json.loads(run("order", "--json", "--no-verify", stdin=EXAM.encode())[1])
    assert (result["order"], result["answer"], result["coherence"]) == ([1, 2, 0], "Q R P", None)


def test_order_takes_pins_and_groups_by_name(run):
    assert "Answer: (a) P Q R" in run("order", "--pin", "p=1", "--pin", "R=last", stdin=EXAM.encode())[2]
    assert "Answer: R Q P" in run("order", "--together", "R,Q", "--pin", "P=3", stdin=EXAM.encode())[2]


def test_order_keeps_paragraphs_apart(run):
    out = run("order", "--split", "paragraphs", stdin="\n".join(ESSAY[::-1]).encode())[1]
    assert out == "\n\n".join(ESSAY) + "\n"


def test_batch(run):
    Path("many.txt").write_text(f"{' '.join(JUMBLED_BAKING)}\n\n{EXAM}")
    status, out, _ = run("batch", "many.txt", "--json", "--pin", "Q=1")
    failed, exam = map(json.loads, out.splitlines())
    assert (status, "--pin names 'Q'" in failed["error"], exam["answer"]) == (2, True, "Q R P")


def test_evaluate(run):
    rows = [BAKING, BAKING[::-1], ["Alone."]]
    Path("corpus.jsonl").write_text("\n".join(json.dumps({"sentences": row}) for row in rows))
    metrics = json.loads(run("evaluate", "corpus.jsonl", "--json")[1])
    assert metrics == {"acc": 0.6, "tau": 0, "pmr": 0.5, "documents": 2, "too_short": 1, "too_long": 0, "seed": 0}
    assert run("evaluate", "corpus.jsonl", "--no-verify")[1] == "Acc 60.0%  τ 0.000  PMR 50.0%  (2 documents)\n"


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        ("order", b"", "empty"),
        ("order", b"Only this.", "only one sentence"),
        ("order", b"A line.\n" * 51, "limit is 50"),
        ("order", bytes(range(256)), "binary"),
        ("order gone.txt", b"", "gone.txt"),
        ("order .", b"", "Cannot read"),
        ("order --method magic", b"", "Choose from: joint"),
        ("order --split paragraphs", b"It grew. It fell.", "only one paragraph"),
        ("order --pin 1=0", b"", "count from 1"),
        ("order --pin 1=3", b"It grew. It fell.", "from 1 to 2"),
        ("order --pin 1=1 --pin 2=1", b"It grew. It fell.", "“It grew.” and “It fell.” cannot both be in place 1"),
        ("order --together 1,7", b"It grew. It fell.", "names '7'"),
        ("order --sideways", b"", "--sideways"),
        ("evaluate gone.jsonl", b"", "gone.jsonl"),
        ("evaluate x --limit 0", b"", "--limit"),
        ("train gone.toml", b"", "gone.toml"),
        ("dance", b"", "dance"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_exits_2_with_one_line(run, arguments, stdin, cause):
    status, out, err = run(*arguments.split(), stdin=stdin)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert cause in err


def test_a_busy_port_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        status, _, err = run("serve", "--port", port)
    assert status == 2
    assert f"port {port}" in err


def test_the_wheel_works_outside_the_checkout_and_offline(tmp_path, orderer):
    orderer.score(BAKING), orderer.order(BAKING, verify=False)  # fetch the base models, if they are not here yet
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=Path(__file__).parents[1], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name.partition("/")[0].partition("-")[0] for name in wheel.namelist()} == {"sentorder"}
        package = Path(__file__).parents[1]
        static = {path.relative_to(package).as_posix() for path in package.glob("sentorder/web/**/static/*.*s")}
        assert "sentorder/web/static/dom.js" in static and static <= set(wheel.namelist())
        wheel.extractall(tmp_path)
    code = """
import socket, sys
def no_network(*_): sys.exit("the network was asked")
socket.socket.connect = socket.getaddrinfo = no_network
from sentorder import cli
from sentorder.runtime import paths
from sentorder.store import Store
from sentorder.web import app
from sentorder.web import active_orderer
from sentorder.web import services
assert paths.ASSETS.parent.name == "sentorder", paths.ASSETS
app.create_app(services.Services(active_orderer.ActiveOrderer(), Store()))
cli.main(["order"])
"""
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONIOENCODING": "ascii"}
    story = [line.replace("Omar", "Zoë’s brother") for line in BAKING]
    done = subprocess.run(
        [sys.executable, "-c", code],
        input="\n".join(story[::-1]).encode(),
        cwd=tmp_path,
        env=environment,
        capture_output=True,
    )
    assert done.stdout.decode().splitlines() == story, done.stderr.decode()
