import copy
import hashlib
import json
import runpy
import subprocess
import sys
import tracemalloc
import zipfile
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tenfold
from tenfold import TenfoldError
from tenfold.models.file import load_data
from tenfold.preparation import FittedRecipe


@pytest.fixture(scope="module")
def result(simulate):
    payoff = tenfold.Payoff.campaign(revenue=10, contact_cost=3, top="20%")
    return tenfold.compare(simulate(), target="y", payoff=payoff, folds=3)


@pytest.fixture(scope="module")
def saved(result, tmp_path_factory):
    result.model.save(path := tmp_path_factory.mktemp("model") / "model.tenfold")
    return path


def test_a_loaded_model_saves_to_the_same_bytes(result, saved, tmp_path):
    loaded = tenfold.load(saved)
    loaded.save(tmp_path / "again.tenfold")
    assert loaded.rule == result.model.rule
    assert (tmp_path / "again.tenfold").read_bytes() == saved.read_bytes()


def test_scoring_imports_no_training_library(saved, simulate, tmp_path):
    simulate(5).write_csv(table := tmp_path / "new.csv")
    program = (
        f"import sys, tenfold; tenfold.score({str(saved)!r}, {str(table)!r});"
        "print([m for m in ('sklearn', 'lightgbm', 'pandas', 'altair') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


@given(st.data())
def test_damage_is_refused_or_harmless(result, saved, simulate, data):
    content = bytearray(saved.read_bytes())
    place = data.draw(st.integers(0, len(content) - 1))
    place = data.draw(st.sampled_from([place, place % 200, len(content) - 1 - place % 200]))
    content[place] ^= data.draw(st.integers(1, 255))
    (path := saved.with_name("damaged.tenfold")).write_bytes(
        content[: data.draw(st.sampled_from([None, place]))]
    )
    try:
        scored = tenfold.load(path).score(simulate(5))
    except TenfoldError as error:
        scored = str(error)
    assert (
        "is damaged" in scored
        if isinstance(scored, str)
        else scored.equals(result.model.score(simulate(5)))
    )


def rewritten(saved, path, name, change):
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(path, "w") as target:
        for each in source.namelist():
            target.writestr(each, change(source.read(each)) if each == name else source.read(each))
    return path


def test_an_edited_file_fails_its_checksum(saved, tmp_path):
    path = rewritten(
        saved, tmp_path / "m", "model.json", lambda text: text.replace(b"north", b"North")
    )
    with pytest.raises(TenfoldError, match="is damaged"):
        tenfold.load(path)


def test_a_newer_format_is_refused(saved, tmp_path):
    path = rewritten(
        saved,
        tmp_path / "m",
        "header.json",
        lambda text: json.dumps(json.loads(text) | {"version": 99}),
    )
    with pytest.raises(TenfoldError, match=r"format 99.*Upgrade Tenfold"):
        tenfold.load(path)


def test_a_tree_that_points_outside_itself_is_refused(result, tmp_path):
    trees = result.trained.forms["boosting"]
    looping = replace(trees, children=np.zeros_like(trees.children))
    replace(result.model, form=looping).save(tmp_path / "m")
    with pytest.raises(TenfoldError, match="is damaged"):
        tenfold.load(tmp_path / "m")


SAMPLES = Path(__file__).with_name("format_1")
INPUTS = runpy.run_path(str(SAMPLES / "make.py"))["inputs"]
ODD = [None, -1, 0, 2**40, 10**30, 0.5, "", "x", "\ud800", [], [[]], True, {"number": "nan"}]


def signed(path, structure, arrays, method=zipfile.ZIP_DEFLATED):
    """A file whose checksum is right, whatever it holds."""
    text = json.dumps(structure).encode()
    checksum = hashlib.sha256(text + arrays).hexdigest()
    header = json.dumps({"format": "tenfold model", "version": 1, "sha256": checksum})
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in {
            "header.json": header,
            "model.json": text,
            "arrays.bin": arrays,
        }.items():
            archive.writestr(name, content)
    return path


def opened(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("model.json")), archive.read("arrays.bin")


def places(value):
    for key, each in value.items() if isinstance(value, dict) else enumerate(value[:2]):
        yield value, key
        if isinstance(each, dict | list):
            yield from places(each)


def spoiled(sample, path, random):
    structure, arrays = opened(sample)
    found = list(places(structure))
    holder, key = random.choice(found)
    if key == "offset" and random.random() < 0.7:
        at, number = holder[key], random.choice([-2, -1, 0, 99, 2**31 - 1, 2**62])
        arrays = arrays[:at] + number.to_bytes(8, "little", signed=True) + arrays[at + 8 :]
    else:
        alike = [other[name] for other, name in found if name == key]
        holder[key] = copy.deepcopy(random.choice(random.choice([ODD, alike])))
    return signed(path, structure, arrays)


def use(path, sample):
    table, sources = INPUTS(sample)
    if isinstance(fitted := load_data(path), tenfold.Model):
        fitted.score(table, sources=sources, reasons=1)
        tenfold.monitor(fitted, table, sources=sources).to_dict()
    else:
        FittedRecipe(fitted).apply(table, sources=sources)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.tenfold")), ids=lambda path: path.stem)
def test_a_wrongly_written_file_works_or_is_refused(sample, tmp_path):
    random, refusals = Random(0), 0
    for _ in range(12):
        try:
            use(spoiled(sample, tmp_path / "m", random), sample)
        except TenfoldError:
            refusals += 1
    assert refusals


@pytest.mark.parametrize("fault", ["bomb", "bzip2", "shared bytes", "foreign type", "address"])
def test_a_file_that_asks_too_much_is_refused_in_little_memory(fault, tmp_path):
    structure, arrays = opened(SAMPLES / "recipe_in_folds.tenfold")
    own, method = (
        structure["fields"],
        zipfile.ZIP_BZIP2 if fault == "bzip2" else zipfile.ZIP_DEFLATED,
    )
    if fault == "bomb":
        arrays += bytes(2**25)
    elif fault == "shared bytes":
        own["typical"] = [{"array": "<f8", "shape": [len(arrays) // 8], "offset": 0}] * 5000
    elif fault == "foreign type":
        own["form"] = {"type": "Path", "fields": {}}
    elif fault == "address":
        link = own["preparation"]["fields"]["transforms"][0]["fields"]["source"]
        link["fields"]["given"] = f"sqlite:///{tmp_path}/other.db"
    path = signed(tmp_path / "m", structure, arrays, method)
    tracemalloc.start()
    with pytest.raises(TenfoldError, match="is damaged"):
        load_data(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**23


def test_a_model_that_packs_like_a_bomb_still_loads(result, tmp_path):
    model = replace(result.model, typical=np.zeros((200_000, len(result.model.schema.slots))))
    model.save(tmp_path / "m")
    assert tenfold.load(tmp_path / "m").typical.shape == model.typical.shape
