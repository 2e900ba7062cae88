"""One test of few queries, since Spark is slow to start and to plan."""

import pytest

import tenfold


def test_spark_agrees_with_score(spark, awkward, retyped, blend, fitted, prospects, with_recipe):
    model, frame = awkward
    numbers, padded = retyped["numbers"], retyped["padded"]
    mixed = frame.with_columns(*numbers["letters", "flag", "code"], *padded["a:[x]", "seen"])
    spark.agrees(model, mixed, table="it's a `table`")
    spark.agrees(*with_recipe("fixed"))
    spark.agrees(
        blend, prospects, payoff=tenfold.Payoff.campaign(revenue=9, contact_cost=1, top=30)
    )

    spark.agrees(fitted("multiclass", "tree"), prospects)

    tree = fitted("binary", "tree")
    query = tenfold.export(tree, sql="spark", table="people", top="7%")
    found = spark.run(f"SELECT customer_id FROM ({query}) WHERE selected")["customer_id"]
    assert found == tree.score(prospects, top="7%").filter("selected")["customer_id"].to_list()

    payoff = tenfold.Payoff.campaign(revenue=9, contact_cost="cost", budget=6.8)
    spark.agrees(tree, prospects.with_columns(cost=0.68), payoff=payoff)

    with pytest.raises(spark.error, match='"region" is blank or unknown'):
        spark.scores(tree, prospects.with_columns(region=1))
