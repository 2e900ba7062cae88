"""Databases that hold a frame as a table, and run a query on it."""

import os
import re
import runpy
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, date, timedelta, timezone
from decimal import Decimal
from functools import cache
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import psycopg
import pytest

import tenfold
from tenfold import preparation as steps
from tenfold.models.additive import Additive, Bins
from tenfold.models.combined import Blend, Calibrated, Curve

DATABASES = Path(__file__).parents[2] / "tables" / "databases" / "conftest.py"
postgres_server = runpy.run_path(DATABASES)["postgres_server"]

TYPES = {
    pl.Boolean: "boolean",
    pl.Date: "date",
    pl.Datetime: "timestamp",
    pl.Decimal: "numeric",
    pl.Float32: "real",
    pl.Float64: "double precision",
    pl.Int64: "bigint",
    pl.String: "text",
}


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def definition(frame, name):
    types = {column: TYPES[dtype.base_type()] for column, dtype in frame.schema.items()}
    return f"{quoted(name)} ({', '.join(f'{quoted(c)} {kind}' for c, kind in types.items())})"


class Engine:
    def __init__(self, connection):
        self.connection = connection

    def run(self, query):
        cursor = self.connection.execute(query)
        names, rows = [each[0] for each in cursor.description], cursor.fetchall()
        return {name: [row[at] for row in rows] for at, name in enumerate(names)}

    def scores(self, model, frame, table="people", **options):
        self.store(frame, table)
        return self.run(tenfold.export(model, sql=self.dialect, table=table, **options))

    def agrees(self, model, frame, table="people", **options):
        """Asserts that the query gives what `score` gives, and returns that."""
        expected = tenfold.score(model, frame, **options)
        self.compare(self.scores(model, frame, table, **options), expected, frame)
        return expected

    def compare(self, found, expected, frame):
        assert list(found) == expected.columns
        for name, dtype in frame.schema.items():
            if dtype in (pl.String, pl.Int64):
                assert found[name] == frame.get_column(name).to_list()
        for added in expected.get_columns()[frame.width :]:
            if added.dtype == pl.Float64:
                np.testing.assert_allclose(found[added.name], added, rtol=0, atol=1e-6)
            else:
                assert found[added.name] == added.to_list(), added.name


class Duck(Engine):
    dialect, error = "duckdb", duckdb.Error

    def store(self, frame, name):
        self.connection.register("given", frame.to_arrow())
        self.connection.execute(f"CREATE OR REPLACE TABLE {quoted(name)} AS FROM given")


class SQLite(Engine):
    dialect, error = "sqlite", sqlite3.Error

    def store(self, frame, name):
        self.connection.execute(f"DROP TABLE IF EXISTS {quoted(name)}")
        self.connection.execute(f"CREATE TABLE {definition(frame, name)}")
        rows = [[self.cell(each) for each in row] for row in frame.iter_rows()]
        marks = ", ".join("?" * frame.width)
        self.connection.executemany(f"INSERT INTO {quoted(name)} VALUES ({marks})", rows)

    def cell(self, value):
        if isinstance(value, date):
            return value.isoformat()
        return value if isinstance(value, str | int | None) else float(value)


class Postgres(Engine):
    dialect, error = "postgres", psycopg.Error

    def store(self, frame, name):
        self.connection.execute(f"DROP TABLE IF EXISTS {quoted(name)} CASCADE")
        with self.connection.transaction():
            self.connection.execute(f"CREATE TABLE {definition(frame, name)}")
            # Without FREEZE, short rows fill gaps in earlier pages, which changes their order.
            with self.connection.cursor().copy(f"COPY {quoted(name)} FROM STDIN FREEZE") as copy:
                for row in frame.iter_rows():
                    copy.write_row(row)
        self.connection.execute(f"ANALYZE {quoted(name)}")


class Spark(Engine):
    dialect, error = "spark", Exception

    def __init__(self, session, folder):
        self.session, self.folder = session, folder

    def store(self, frame, name):
        path = Path(tempfile.mkdtemp(dir=self.folder), "rows.parquet")
        frame.write_parquet(path)
        self.session.read.parquet(str(path)).createOrReplaceTempView(f"`{name.replace('`', '``')}`")

    def run(self, query):
        result = self.session.sql(query)
        rows = result.collect()
        return {name: [row[at] for row in rows] for at, name in enumerate(result.columns)}


@contextmanager
def spark_engine():
    from pyspark.sql import SparkSession

    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        settings = {
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.driver.host": "127.0.0.1",
            # The tables are too small to repay Java's optimising compiler.
            "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.sql.warehouse.dir": folder,
            "spark.sql.session.timeZone": "UTC",
        }
        session = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
        try:
            yield Spark(session, folder)
        finally:
            session.stop()


@pytest.fixture
def spark():
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("Java, which Spark needs, is not installed")
    with spark_engine() as engine:
        yield engine


@pytest.fixture(params=["duckdb", "sqlite", "postgres"])
def engine(request):
    if request.param == "postgres":
        url = f"{request.getfixturevalue('postgres_server')}/postgres"
        engine = Postgres(psycopg.connect(url, autocommit=True))
    elif request.param == "sqlite":
        engine = SQLite(sqlite3.connect(":memory:"))
    else:
        engine = Duck(duckdb.connect(config={"threads": 1}))
    with closing(engine.connection):
        yield engine


@pytest.fixture(scope="session")
def fitted(simulate):
    """The model of one learner for a task."""

    @cache
    def fitted(task, learner):
        frame, learners = simulate(300, task=task), ["tree" if learner == "baseline" else learner]
        result = tenfold.compare(frame, target="y", learners=learners, folds=2)
        forms = result.trained.forms
        return replace(result.model, form=forms[learner if learner in forms else list(forms)[-1]])

    return fitted


@pytest.fixture(scope="session")
def blend(fitted):
    names = ("network", "boosting", "bayes")
    curve = Curve(np.linspace(-3, 3, 20), np.linspace(-1.5, 1.2, 20) ** 3)
    members = tuple(Calibrated(fitted("binary", name).form, curve) for name in names)
    return replace(fitted("binary", "bayes"), form=Blend(names, members, np.array([0.3, 0.5, 0.2])))


@pytest.fixture(scope="session")
def prospects(simulate):
    """With blanks in every column, an unseen category and values far outside the training's."""
    frame = simulate(150, seed=1).drop("y")
    row = pl.int_range(frame.height)
    return frame.with_columns(
        x=pl.when(row % 11 == 0).then(None).when(row == 1).then(1e9).otherwise("x"),
        z=pl.when(row % 13 == 0).then(None).when(row == 2).then(-1e9).otherwise("z"),
        region=pl.when(row % 7 == 0).then(pl.lit("moon")).when(row % 9 > 0).then("region"),
    )


@pytest.fixture(scope="session")
def case_depth():
    def case_depth(query):
        steps = [1 if word == "CASE" else -1 for word in re.findall(r"\b(CASE|END)\b", query)]
        return np.cumsum(steps).max()

    return case_depth


ODD = 'it\'s "a" `b` [c] %s \\'
PLACES = [
    "O'Brien",
    'say "hi"',
    "a\\b",
    "${x}",
    "Köln",
    "Straße",
    "ΟΔΟΣ",
    "new  york",
    "7",
    "--;",
    "İzmir",
]
RESPELLED = [
    *(" o'brien.", 'SAY "HI"', "A\\B\t", "${X}", "KÖLN", "Ko\u0308ln", "STRASSE", "οδος", "Koln"),
    *("\xa0New\xa0 \tYork ", "\uff2eew york", "7.0", "7.", "07", "7.00.", "70", "7.5", "newyork"),
    *(
        "",
        "  ",
        "?",
        "NULL",
        "Null",
        "#N/A",
        "NA",
        ".",
        None,
        "Zürich",
        "İZMİR",
        "izmir",
        "'); DROP TABLE people; --",
    ),
]


@pytest.fixture(scope="session")
def awkward():
    """A model that every column matters to, and a table for it with other spellings."""
    random, rows = np.random.default_rng(0), 400
    seconds = random.integers(-2e8, 1.9e9, rows) * 1_000_000 + random.integers(0, 2, rows) * 250_000
    frame = pl.DataFrame(
        {
            ODD: random.choice(PLACES, rows),
            "a:[x]": random.normal(50, 20, rows).round(2),
            "member": random.random(rows) < 0.5,
            "letters": random.choice(["Yes", "No"], rows),
            "flag": random.integers(0, 2, rows),
            "code": random.choice(["10000000", "2", "30"], rows),
            "seen": pl.Series(seconds).cast(pl.Datetime("us")),
            "joined": pl.Series(random.integers(15000, 20000, rows)).cast(pl.Date),
            "y": random.choice(["it's", 'a "b"', "c`d]"], rows),
        }
    )
    kept = frame.columns[:-1]
    result = tenfold.compare(
        frame, target="y", keep=kept, types={"code": "category"}, learners=["bayes"], folds=2
    )
    levels = result.model.schema.levels
    bins = [
        Bins(at, np.zeros(0) if count else np.unique(values)[::4], int(count))
        for at, (count, values) in enumerate(zip(levels, result.trained.cases.rows.T, strict=True))
    ]
    tables = tuple(random.normal(0, 0.3, (each.count, 3)) for each in bins)
    model = replace(result.model, form=Additive(np.zeros(3), tuple(bins), tables, "softmax"))
    places = pl.Series(ODD, [*PLACES * 5, *RESPELLED])
    new = frame.drop("y").head(len(places)).with_columns(places)
    return model, pl.concat([new, new.clear(1)])


@pytest.fixture(scope="session")
def retyped(awkward):
    """The same rows in tables whose columns have other types."""

    def text(name, change=lambda cell: cell):
        cells = awkward[1].get_column(name).to_list()
        return pl.Series(name, [each if each is None else str(change(each)) for each in cells])

    frame = awkward[1]
    ahead = timezone(timedelta(hours=5, minutes=30))
    return {
        "text": frame.with_columns(text(name) for name in frame.columns),
        "padded": frame.with_columns(
            text("a:[x]", lambda number: "n/a" if number > 70 else f" {number:+E}\t"),
            text("member", lambda truth: " Y" if truth else "no"),
            text("flag", lambda flag: "TRUE" if flag else "false"),
            text("seen", lambda at: at.replace(tzinfo=UTC).astimezone(ahead).isoformat()),
            text("joined", lambda day: " " if day.day < 4 else f"{day.day}.{day.month}.{day.year}"),
        ),
        "numbers": frame.with_columns(
            pl.Series("a:[x]", [Decimal(each) if each else None for each in text("a:[x]")]),
            pl.col("member").cast(pl.Int64),
            (pl.col("letters") == "Yes").cast(pl.Float64).fill_null(np.nan),
            pl.col("flag").cast(pl.Boolean),
            pl.col("code").cast(pl.Float64),
            text("seen", lambda at: f"{at:%Y-%m-%dT%H:%M:%S}Z"),
            text("joined", lambda day: f"{day:%Y%m%d}").cast(pl.Int64),
        ),
    }


RECIPES = {
    "fixed": [
        steps.Rename(columns={"z": "x", "x": "z"}),
        steps.Calculate(into="amount", multiply=["count", "price"]),
        steps.Calculate(into="each", divide=["price", "count"]),
        steps.Discretize(columns=["amount"], edges=[0.3, 3.45, 15.3], into="size"),
        steps.Convert(columns=["price"], factor=10, digits=0),
        steps.Recode(columns=["region"], values={"north": "top", "south": ""}),
        steps.Recode(columns=["count"], values={"0": "", "6": 5}),
        steps.DateParts(parts=["year", "quarter", "month", "week", "day", "weekday"]),
        steps.KeepRows(column="x", below=2),
    ],
    "coded": [
        steps.Hierarchy(column="region", levels={"side": {"up": ["north"], "flat": ["east"]}}),
        steps.Recode(columns=["count"], values={"0": "none", "1": "few"}),
        steps.Ordinal(columns=["count"]),
        steps.OneHot(columns=["region", "member"]),
        steps.Smooth(method="mean", columns=["z"], bins=12),
        steps.Scale(method="z_score", columns=["x"], digits=2),
    ],
    "filled": [
        steps.Fill(columns=["gappy", "member"], by="region"),
        steps.Fill(columns=["region"], method="model", using=["x", "z"]),
        steps.Fill(columns=["day"]),
        steps.Outliers(columns=["x"], action="clip", deviations=1),
        steps.Outliers(columns=["z"], action="blank", deviations=1.5),
        steps.Fill(columns=["z"], method="model", using=["x", "region"]),
    ],
    "reduced": [
        steps.Outliers(method="clusters", columns=["x", "z", "gappy"], iqr=0.5),
        steps.Outliers(columns=["x"], deviations=1),
        steps.Smooth(method="regression", columns=["gappy"], using=["x", "z"]),
        steps.Pca(columns=["x", "z", "gappy"], components=3),
    ],
}


@pytest.fixture(params=RECIPES)
def recipe_name(request):
    return request.param


@pytest.fixture(scope="session")
def with_recipe(simulate):
    """A model behind some steps that every column of theirs matters to, and a table for it."""

    def table(rows, seed):
        frame, random = simulate(rows, task="regression", seed=seed), np.random.default_rng(seed)
        row = pl.int_range(rows)
        return frame.with_columns(
            region=pl.when(row % 9 > 0).then("region"),
            count=pl.Series(random.integers(0, 7, rows)),
            price=pl.Series(random.choice([2.55, 0.1, 1.15, 7.0], rows)),
            day=pl.when(row % 8 > 0)
            .then(pl.Series(random.integers(18200, 19800, rows)))
            .cast(pl.Date),
            member=pl.when(row % 6 > 0).then(pl.Series(random.random(rows) < 0.7)),
        )

    @cache
    def with_recipe(name):
        recipe = tenfold.Recipe(RECIPES[name])
        frame = table(200, 0)
        model = tenfold.compare(
            frame, target="y", recipe=recipe, learners=["linear"], folds=2, keep=["day"]
        ).model
        assert model.name == "linear"
        new = table(120, 1).drop("y")
        return model, new.with_columns(pl.col("region").replace({"east": " EAST", "west": "moon"}))

    return with_recipe
