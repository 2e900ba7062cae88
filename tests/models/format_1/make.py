"""Makes the kept samples of format 1 from the simulated examples.

    python tests/models/format_1/make.py

A sample that exists is never replaced: it stands for the files that users have saved. A later
format gets a folder of its own.
"""

import json
import re
import tempfile
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import get_args

import numpy as np
import polars as pl

import tenfold
from tenfold import Payoff
from tenfold.models.combined import Blend, Calibrated, Curve
from tenfold.models.file import load_data, save_data
from tenfold.models.stored import TYPES, saved_fields
from tenfold.models.transforms.formulas import CalendarPart, Operation
from tenfold.models.transforms.joining import SourceTable
from tenfold.preparation import FittedRecipe, Recipe

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[2] / "examples"
SOURCES = {"regions": HERE / "regions.csv"}
SEEN_FORMAT = "%d.%m.%y %H:%M"
FEW_TREES = "boosting:trees=8"

JOIN = {"do": "join", "source": str(SOURCES["regions"]), "on": "region"}
IN_FOLDS = [
    JOIN,
    {"do": "fill", "columns": ["income"], "method": "median", "by": "region"},
    {"do": "discretize", "columns": ["age"], "edges": [30, 60]},
]
EVERY_COLUMN_STEP = [
    {"do": "stack", "sources": [str(HERE / "customers.csv")], "source_column": "origin"},
    {"do": "drop_duplicates", "columns": ["customer_id"]},
    {"do": "keep_rows", "column": "age", "min": 21},
    JOIN,
    {"do": "rename", "columns": {"orders": "purchases"}},
    {"do": "date_parts", "columns": ["signed_up"]},
    {"do": "lag", "columns": ["age"], "by": "region"},
    {"do": "calculate", "into": "yearly", "multiply": ["age", "purchases"]},
    {"do": "fill", "columns": ["income"], "method": "model", "using": ["age", "channel"]},
    {"do": "drop_incomplete", "columns": ["days_since_order"]},
    {"do": "outliers", "columns": ["income"], "action": "clip"},
    {"do": "outliers", "columns": ["age", "income"], "method": "clusters"},
    {"do": "scale", "columns": ["income"], "method": "z_score"},
    {"do": "one_hot", "columns": ["channel"]},
]
OTHER_CHOICES = [
    *(
        {**JOIN, "how": how, "prefer": prefer, "relation": "many_to_many"}
        for how, prefer in [("inner", "right"), ("full", "both")]
    ),
    *(
        {**JOIN, "on": "customer_id", "source_on": "region", "relation": relation}
        for relation in ("one_to_one", "one_to_many")
    ),
    {"do": "drop_duplicates", "columns": ["age"], "keep": "last"},
    {"do": "date_parts", "columns": ["signed_up"], "parts": list(get_args(CalendarPart))},
    *({"do": "calculate", "into": each, each: ["age", "orders"]} for each in get_args(Operation)),
    {"do": "lag", "columns": ["orders"], "time": "signed_up"},
    {"do": "recode", "columns": ["channel"], "values": {"web": "online"}},
    {"do": "outliers", "columns": ["orders"], "action": "blank", "max": 4},
    {"do": "smooth", "columns": ["days_since_order"], "method": "regression", "using": ["age"]},
    {"do": "pca", "columns": ["age", "income"], "components": 1},
]
KEPT_COLUMNS = [{"do": "keep_columns", "columns": ["region", "age"]}]
ROLL_UP = {
    "do": "roll_up",
    "id": "customer_id",
    "date": "date",
    "order": "order_id",
    "amount": ["quantity", "price"],
    "last": ["country"],
    "item": "product",
    "top_items": 2,
    "as_of": "2024-09-30",
    "outcome": "again",
    "outcome_days": 60,
}
SUMMARIES = {each: ["price"] for each in ("sum", "mean", "min", "max", "distinct", "first")}
OTHER_ROLL_UPS = {
    "orders_counts": {**ROLL_UP, **SUMMARIES, "item_value": "count", "history_days": 200},
    "orders_sums": {**ROLL_UP, "item_value": "sum"},
}
# Alone, these cells could be read in several ways. The styles that were saved settle it.
SPELLINGS = """price;joined;seen;member;due;town
1,250;01/02/2021;03.04.21 09:30;true;2022-03-01; MÜNCHEN
2,500;02/01/2021;04.03.21 18:00;0;2021-06-30;st.  gallen
9,125;11/12/2021;12.11.21 00:15;N;2023-01-15;Gießen
"""


def spelled_abroad(table, folder):
    """A file with decimal commas, the day first, and a spreadsheet's day numbers."""
    day = pl.col("signed_up").str.to_date()
    towns = {"north": "München", "east": "St. Gallen", "south": "GIESSEN"}
    table.select(
        "bought",
        price=pl.col("age") / 8,
        joined=day.dt.strftime("%d/%m/%Y"),
        seen=(day.cast(pl.Datetime) + pl.duration(hours="age")).dt.strftime(SEEN_FORMAT),
        member="newsletter",
        due=44_000 + pl.col("days_since_order"),
        town=pl.col("region").replace(towns),
    ).write_csv(path := Path(folder, "abroad.csv"), separator=";", decimal_comma=True)
    return path


def with_money(table):
    spent = pl.when(pl.col("bought") == "yes").then(pl.col("age") + 5 * pl.col("orders"))
    return table.drop("email").with_columns(postage=1 + pl.col("orders") % 3, spent=spent)


def recipe(steps, folder):
    """Through TOML, as a user would write it."""

    def spelled(value):
        is_table = isinstance(value, dict)
        return json.dumps(value, separators=(", ", " = ") if is_table else None)

    lines = (["[[step]]", *(f"{k} = {spelled(v)}" for k, v in step.items())] for step in steps)
    (path := Path(folder, "recipe.toml")).write_text("\n".join(map("\n".join, lines)))
    return Recipe.of(path)


def fitted_samples(folder):
    everyone = with_money(pl.read_csv(EXAMPLES / "customers.csv"))
    customers = everyone.head(800)

    def model(learners, target="bought", table=customers, **options):
        if isinstance(table, pl.DataFrame) and not getattr(options.get("payoff"), "spend", None):
            table = table.drop("spent", strict=False)
        result = tenfold.compare(table, target=target, learners=learners, folds=3, **options)
        # The learner that is asked for is kept, whether or not it wins on so few rows.
        forms = result.trained.forms
        [name] = forms.keys() - {"baseline"}
        if result.best == name:
            return result.model
        return replace(result.model, name=name, form=forms[name])

    campaign = Payoff.campaign(revenue=40, contact_cost=3, fixed_cost=50, population=5000)
    by_row = Payoff.campaign(spend="spent", contact_cost="postage", budget=30, success_rate=0.5)
    costs = {"shop": {"web": 1, "catalogue": 3}, "web": {"shop": 2, "catalogue": 1}}
    matrix = Payoff.matrix(costs | {"catalogue": {"shop": 1, "web": 1}})
    blended = model(["logistic"], top="25%")
    orders = pl.read_csv(EXAMPLES / "orders.csv", infer_schema=False)
    abroad = spelled_abroad(customers, folder)
    histogram = [{"do": "histogram", "columns": ["age"], "bins": 4}]
    return {
        "logistic_campaign": model(["logistic"], payoff=campaign),
        "network_spend_budget": model(["network"], payoff=by_row),
        "bayes_error_costs": model(["bayes"], payoff=Payoff.errors(cost_fn=8), base_rate=0.1),
        "tree_cutoff": model(["tree"], table=everyone, cutoff=0.15),
        "neighbors_top": model(["neighbors"], table=customers.head(200), top=5),
        "blend_share": blend_of(blended, model([FEW_TREES]), model(["clusters"])),
        "boosting_cost_matrix": model([FEW_TREES], target="channel", payoff=matrix),
        "forest_classes": model(["forest:trees=3"], "region", customers.head(200), enrich="over"),
        "linear_number": model(["linear"], target="income"),
        "segments": tenfold.segment(customers.drop("spent"), segments=3, method="mixture").model,
        "recipe_in_folds": model(["logistic"], recipe=recipe(IN_FOLDS, folder)),
        "orders_model": model(["logistic"], "again", orders, recipe=recipe([ROLL_UP], folder)),
        "spellings": model(["logistic"], table=abroad, date_format=SEEN_FORMAT),
        "other_choices": recipe(OTHER_CHOICES, folder).fit(customers).preparation,
        "kept_columns": recipe(KEPT_COLUMNS, folder).fit(customers).preparation,
        **{
            name: recipe([step], folder).fit(orders).preparation
            for name, step in OTHER_ROLL_UPS.items()
        },
        "column_steps": recipe(EVERY_COLUMN_STEP, folder).fit(customers).preparation,
        "histogram": recipe(histogram, folder).fit(customers).preparation,
        "orders_recipe": recipe([ROLL_UP], folder).fit(orders).preparation,
    }


def blend_of(first, *others):
    """Even weights, since a fitted blend may leave out all members but one."""
    models = (first, *others)
    names, members = tuple(m.name for m in models), tuple(m.form for m in models)
    blend = Blend(names, members, np.full(len(models), 1 / len(models)))
    curve = Curve(np.array([-6.0, -2.0, 2.0]), np.array([-5.0, -2.1, 1.0]))
    return replace(first, name="blend", form=Calibrated(blend, curve))


def without_folders(value):
    """A joined file by its name alone, so that no sample holds a path of this machine."""
    if isinstance(value, SourceTable):
        return replace(value, path=value.path and Path(value.path).name)
    if isinstance(value, tuple):
        return tuple(map(without_folders, value))
    if is_dataclass(value):
        return replace(
            value, **{f.name: without_folders(getattr(value, f.name)) for f in fields(value)}
        )
    return value


def inputs(path):
    """The kept table that a sample is applied to, and the tables that it joins."""
    own = HERE / f"{path.stem.partition('_')[0]}.csv"
    fitted = load_data(path)
    preparation = fitted.preparation if isinstance(fitted, tenfold.Model) else fitted
    sources = SOURCES if preparation and preparation.links else None
    return own if own.exists() else HERE / "customers.csv", sources


def applied(path):
    fitted, (table, sources) = load_data(path), inputs(path)
    if not isinstance(fitted, tenfold.Model):
        return FittedRecipe(fitted).apply(table, sources=sources)
    scored = fitted.score(table, sources=sources)
    added = r"probability|selected|expected_profit|prediction|low$|high$|segment"
    return scored.select(name for name in scored.columns if re.match(added, name))


def field_lists():
    return {name: list(saved_fields(name)) for name in sorted(TYPES)}


def kept_tables():
    customers = with_money(pl.read_csv(EXAMPLES / "customers.csv").tail(40))
    is_odd = pl.int_range(pl.len()) % 13 == 0
    orders = pl.read_csv(EXAMPLES / "orders.csv", infer_schema=False)
    return {
        "customers.csv": customers.with_columns(
            region=pl.when(is_odd).then(pl.lit("overseas")).otherwise("region"),
            channel=pl.when(is_odd.shift(1, fill_value=False).not_()).then("channel"),
        ),
        "orders.csv": orders.filter(pl.col("customer_id") < "0025"),
        "regions.csv": pl.DataFrame({"region": ["north", "east", "south"], "shops": [4, 9, 2]}),
    }


def main():
    for name, table in kept_tables().items():
        if not (HERE / name).exists():
            table.write_csv(HERE / name)
    if not (path := HERE / "spellings.csv").exists():
        path.write_text(SPELLINGS, encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        for name, fitted in fitted_samples(folder).items():
            if not (path := HERE / f"{name}.tenfold").exists():
                save_data(without_folders(fitted), path)
                applied(path).write_csv(path.with_suffix(".expected.csv"))
    if not (path := HERE / "fields.json").exists():
        lines = (f" {json.dumps(k)}: {json.dumps(v)}" for k, v in field_lists().items())
        path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
