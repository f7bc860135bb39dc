import json

import pytest
from retraining_setup import add_version

import sentorder
from sentorder import InputError, ModelError
from sentorder.cli import main
from sentorder.models import versions
from sentorder.runtime.paths import SHIPPED_MODELS
from sentorder.web.active_orderer import ActiveOrderer


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("SENTORDER_HOME", str(tmp_path / "home"))


def test_rolling_back_undoes_promotions_one_by_one():
    assert (versions.active_folder(), versions.root().exists()) == (None, False)
    assert [add_version(), add_version(), versions.active()] == ["v1", "v2", "shipped"]
    for name in ("v1", "v2", "v2", "shipped"):
        versions.promote(name)
    assert versions.summary()["previous"] == "v2"
    assert [versions.roll_back() for _ in range(2)] == ["v2", "v1"]
    assert versions.active_folder() == versions.root() / "v1"
    assert versions.roll_back() == "shipped"
    with pytest.raises(InputError, match="nothing to roll back"):
        versions.roll_back()


def test_a_version_that_failed_the_gate_needs_force():
    name = add_version(passed=False, reason="It is no better.")
    with pytest.raises(InputError, match=r"no better.*--force"):
        versions.promote(name)
    assert not versions.promote(name, force=True, instead_of="v7")
    assert versions.active() == "shipped"
    assert versions.promote(name, force=True)


@pytest.mark.parametrize("name", ["v9", "", "../models/v1", "staged", None, ["v1"]])
def test_only_a_listed_version_can_be_named(name):
    add_version()
    for change in (versions.promote, versions.delete):
        with pytest.raises(InputError, match="Choose from: v1, shipped"):
            change(name)


def test_a_deleted_version_leaves_the_history_and_its_name_is_not_used_again():
    for name in (add_version(), add_version(), "v1"):
        versions.promote(name)
    for name, cause in (("v1", "active"), ("shipped", "shipped")):
        with pytest.raises(InputError, match=cause):
            versions.delete(name)
    versions.delete("v2")
    assert (versions.names(), versions.roll_back(), add_version()) == (["v1", "shipped"], "shipped", "v3")


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("version.json", '{"format": 2}', "newer"),
        ("version.json", "{", "cannot be read"),
        ("calibration.json", None, "missing"),
    ],
)
def test_a_newer_or_damaged_version_is_refused_and_can_be_rolled_back(file, text, cause):
    versions.promote(add_version())
    path = versions.active_folder() / file
    path.write_text(text) if text else path.unlink()
    with pytest.raises(ModelError, match=cause):
        versions.active_folder()
    assert cause in versions.summary()["versions"][0]["problem"]
    assert versions.roll_back() == "shipped"
    with pytest.raises(InputError, match=cause):
        versions.promote("v1")


def test_the_app_follows_promotions_and_outlives_a_bad_one(monkeypatch, tmp_path):
    class Orderer:
        def __init__(self, folder, device):
            self.folder = folder

        def with_models(self, folder):
            return Orderer(folder, None)

        def order(self, items):
            if self.folder.name == "v2":
                raise ModelError("Its weights are cut off.")

    monkeypatch.setitem(vars(sentorder), "Orderer", Orderer)
    active, fixed = ActiveOrderer(), ActiveOrderer(tmp_path)
    assert (active.orderer().folder, active.version) == (SHIPPED_MODELS, "shipped")
    versions.promote(add_version())
    first = active.orderer()
    assert (first.folder.name, active.version, fixed.orderer().folder, fixed.version) == (
        "v1",
        "v1",
        tmp_path,
        "custom",
    )
    versions.promote(add_version())
    assert (active.orderer(), active.version, active.failure) == (first, "v1", "Its weights are cut off.")
    versions.roll_back()
    assert (active.orderer().folder.name, active.failure) == ("v1", None)


def test_the_models_command(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as exit_info:
            main(["models", *arguments])
        return exit_info.value.code or 0, *capsys.readouterr()

    add_version()
    assert run("promote", "v1") == (0, "The active version is v1.\n", "")
    _, out, err = run()
    assert "v1 (active)" in out and "50 more" in err
    assert run("rollback")[1] == "The active version is shipped.\n"
    assert run("promote", "v5") == (2, "", "sentorder: There is no version 'v5'. Choose from: v1, shipped.\n")
    assert run("delete", "v1")[0] == 0
    assert json.loads(run("list", "--json")[1])["versions"] == [{"name": "shipped", "active": True}]
