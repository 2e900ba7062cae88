"""A web server's log, in Common or Combined format, to the pages seen in each visit."""

import re
from collections.abc import Iterator
from itertools import islice

import polars as pl

from tenfold.defaults import VISIT_TIMEOUT
from tenfold.errors import TenfoldError, counted
from tenfold.notices import Notice
from tenfold.tables.content import Content
from tenfold.tables.options import ReadOptions
from tenfold.tables.saved import Saved

LOG_COLUMNS = ("visitor", "visit", "time", "page")

# A site's name, or the proxies after a forwarded address, may stand beside the address.
_LINE = (
    r"^\s*(?:[\w.-]+\.[a-zA-Z]+:\d+ )?(?P<address>[^\s,\"]+)(?:, \S+?)* +\S+ +[^\[]+ "
    r"\[(?P<time>\d\d?/\w{3}/\d{4}:\d\d:\d\d:\d\d [+-]\d{4})\] +"
    r'"(?P<request>(?:[^"\\]|\\.)*)" +(?P<status>\d{3})(?: +\S+)?'
    r'(?: +"(?:[^"\\]|\\.)*" +"(?P<agent>(?:[^"\\]|\\.)*)")?'
)
_PAGE = r"^(?:GET|POST) +(?:https?://[^/\s]+)?(/[^\s?#;]*)"
_ASSET = (
    r"(?i)\.(?:css|m?js|map|png|jpe?g|gif|svg|ico|webp|avif|bmp|xbm|tiff?|woff2?|[ot]tf|eot"
    r"|swf|wasm|webmanifest)$"
)
# Cubot makes telephones.
_ROBOT = (
    r"(?i)(?:^|[^u]|[^c]u)bot|crawl|spider|slurp|scrap|archiver|fetch|feed|monitor|preview"
    r"|headless|lighthouse|pingdom|externalhit|mediapartners|check|probe|\+https?:"
    r"|^(?:curl|wget|python|java|go-http|libwww|okhttp|apache-http|axios|node|ruby|php)"
)
_TOP_LINES = 20
_BATCH_LINES = 100_000


def is_log(head: bytes) -> bool:
    """Whether most first lines are requests. A log that was cut may start in the middle of one."""
    lines = [line[:4000] for line in head.splitlines()[:_TOP_LINES] if line.strip()]
    requests = [
        line for line in lines if b'] "' in line and re.match(_LINE, line.decode(errors="replace"))
    ]
    return bool(requests) and 2 * len(requests) >= len(lines)


def read_log(text: Content, name: str, options: ReadOptions) -> Saved:
    """One row for each page that a person saw, visit by visit and in order of time."""
    requests = pl.concat(_batches(text))
    notices = list(_unreadable(requests, name))
    requests = requests.filter(pl.col("time").is_not_null())
    requests = requests.with_columns(client=pl.struct("address", "agent").rank("dense"))
    for code, kind, is_dropped in _reasons_to_drop():
        kept = requests.filter(~is_dropped)
        if dropped := requests.height - kept.height:
            notices.append(
                Notice(code, f"Left out of {name}: {counted(dropped, 'request')} {kind}.")
            )
        requests = kept
    if requests.is_empty():
        causes = " ".join(notice.message for notice in notices)
        raise TenfoldError(f"{name} holds no page that a person saw. {causes} Give a longer log.")
    minutes = options.get("visit_timeout") or VISIT_TIMEOUT
    views = _in_visits(requests, minutes)
    visits = counted(views["visit"][-1], "visit")
    message = (
        f"{name} has {counted(views.height, 'page view')} in {visits}. A pause of more "
        f"than {minutes:g} minutes starts a new visit; --visit-timeout changes that."
    )
    return Saved(views, [*notices, Notice("visits", message)], typed=True)


def _batches(text: Content) -> Iterator[pl.DataFrame]:
    """Most of a line is of no use, so only a batch of lines is held at a time."""
    unread, first = text.lines(), 1
    while batch := list(islice(unread, _BATCH_LINES)):
        lines = pl.Series("line", batch).str.strip_chars().to_frame()
        yield _requests(lines.with_row_index("number", first).filter(pl.col("line") != ""))
        first += len(batch)


def _requests(lines: pl.DataFrame) -> pl.DataFrame:
    fields = lines["line"].str.extract_groups(_LINE).struct.unnest().with_columns(lines["number"])
    time = pl.col("time").str.to_datetime("%d/%b/%Y:%H:%M:%S %z", strict=False, time_unit="us")
    return fields.select(
        "number",
        "address",
        pl.col("agent").fill_null("").cast(pl.Categorical),
        pl.col("status").cast(pl.Int16),
        time=time.dt.replace_time_zone(None),
        page=pl.col("request").str.extract(_PAGE),
        is_robot=pl.col("agent").str.contains(_ROBOT).fill_null(False),
    )


def _unreadable(requests: pl.DataFrame, name: str) -> Iterator[Notice]:
    # A line is never quoted, since it can hold a password.
    numbers = requests["number"].filter(requests["time"].is_null())
    if len(numbers):
        lines = counted(len(numbers), "unreadable line")
        message = f"Left out of {name}: {lines}, from line {numbers[0]:,}."
        yield Notice("log_unreadable", message)


def _reasons_to_drop() -> list[tuple[str, str, pl.Expr]]:
    page = pl.col("page")
    asks_for_robot_rules = page.eq_missing("/robots.txt").any().over("client")
    return [
        ("log_robots", "by robots", pl.col("is_robot") | asks_for_robot_rules),
        (
            "log_assets",
            "for images, scripts, styles and fonts",
            page.str.contains(_ASSET).fill_null(False),
        ),
        (
            "log_failures",
            "that failed, or used neither GET nor POST",
            page.is_null() | (pl.col("status") >= 400),
        ),
    ]


def _in_visits(views: pl.DataFrame, minutes: float) -> pl.DataFrame:
    """Visits are numbered in the order in which they begin. Within a second, lines keep theirs."""
    client, time, place = pl.col("client"), pl.col("time"), pl.col("place")
    goes_on = (client == client.shift()) & (time.diff().dt.total_seconds() / 60 <= minutes)
    browser = pl.col("arrival").rank("dense").over("address")
    return (
        views.sort("time", maintain_order=True)
        .with_row_index("place")
        .sort("client", "place")
        .with_columns(
            visit=pl.when(~goes_on.fill_null(False)).then(place).forward_fill().rank("dense"),
            arrival=place.min().over("client"),
        )
        .with_columns(browser=browser)
        .sort("visit", "place")
        .select(
            pl.when(pl.col("browser") == 1)
            .then("address")
            .otherwise(pl.format("{} #{}", "address", "browser"))
            .alias("visitor"),
            pl.col("visit").cast(pl.Int64),
            "time",
            "page",
        )
    )
