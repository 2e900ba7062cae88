import openpyxl
import pytest

import tenfold


@pytest.fixture
def workbook(tmp_path):
    def workbook(result):
        tenfold.write_workbook(result, tmp_path / "tables.xlsx")
        return openpyxl.load_workbook(tmp_path / "tables.xlsx")

    return workbook


def column(sheet, name):
    return next(cells for heading, *cells in sheet.columns if heading.value == name)


def test_every_table_is_a_sheet_of_formatted_numbers(workbook, campaign):
    book = workbook(campaign)
    wanted = "leaderboard differences leads profit gains deciles roc folds importance rules"
    assert set(book.sheetnames) >= set(wanted.split())
    assert book["summary"]["B2"].value == campaign.recommendation[0]
    gains = column(book["deciles"], "gain")
    assert [cell.value for cell in gains] == pytest.approx(campaign.deciles["gain"].to_list())
    assert gains[0].number_format == "0.0%"
    assert column(book["leaderboard"], "auc")[0].number_format == "0.0000"
    assert column(book["profit"], "profit")[0].number_format.startswith("#,##0")
    assert column(book["profit"], "cutoff")[0].value is None


def test_names_and_values_stay_text(workbook, awkward, awkward_texts):
    cells = [cell for sheet in workbook(awkward) for row in sheet for cell in row]
    assert {cell.value for cell in cells} >= set(awkward_texts)
    assert [cell.value for cell in cells if cell.data_type == "f" or cell.hyperlink] == []


def test_a_regression_has_the_sheets_that_apply(workbook, customers):
    book = workbook(tenfold.evaluate(customers, target="x", scores=["z"]))
    assert "residuals" in book
    assert not {"gains", "confusion", "importance"} & set(book.sheetnames)


def test_only_a_comparison_has_one(workbook, customers):
    with pytest.raises(tenfold.TenfoldError, match="A DataFrame has no workbook"):
        workbook(customers)


def test_error_costs_have_their_curve(workbook, compare):
    sheet = workbook(compare(tenfold.Payoff.errors(cost_fp=1, cost_fn=1)))["cost"]
    assert all(0 < cell.value < 1 for cell in column(sheet, "cost"))
