import gzip
import re
from datetime import datetime

import pytest

import tenfold
from tenfold import TenfoldError
from tenfold.tables import open_table

FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"


def line(clock, page, *, address="10.0.0.1", agent=FIREFOX, status=200, verb="GET", zone="+0000"):
    common = f'{address} - - [05/Mar/2024:{clock} {zone}] "{verb} {page} HTTP/1.1" {status} 512'
    return common if agent is None else f'{common} "-" "{agent}"'


@pytest.fixture
def log(tmp_path):
    def log(*lines, pack=str.encode):
        path = tmp_path / "access.log"
        path.write_bytes(pack("\n".join(lines) + "\n"))
        return path

    return log


@pytest.mark.parametrize("agent", [FIREFOX, None], ids=["combined", "common"])
@pytest.mark.parametrize(
    "pack",
    [
        str.encode,
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("\n", " \r\n\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode(),
    ],
)
def test_only_a_pause_longer_than_the_time_out_ends_a_visit(log, agent, pack):
    clicks = [("10:00:00", "/"), ("10:30:00", "/tea?key=1"), ("11:00:01", "/jam;jsessionid=7")]
    path = log(*(line(*click, agent=agent) for click in clicks), pack=pack)
    assert tenfold.read(path).rows() == [
        ("10.0.0.1", 1, datetime(2024, 3, 5, 10), "/"),
        ("10.0.0.1", 1, datetime(2024, 3, 5, 10, 30), "/tea"),
        ("10.0.0.1", 2, datetime(2024, 3, 5, 11, 0, 1), "/jam"),
    ]
    assert tenfold.read(path, visit_timeout=31)["visit"].to_list() == [1, 1, 1]
    assert tenfold.read(path, visit_timeout=5)["visit"].to_list() == [1, 2, 3]


def test_what_is_left_out_is_counted(log):
    table = open_table(
        log(
            "ox/128.0 cut short?password=secret",
            line("10:00:00", "/"),
            line("10:00:01", "/logo.PNG?v=2"),
            line("10:00:01", "/site.css"),
            line("10:00:02", "/gone", status=404),
            line("10:00:02", "/", verb="HEAD"),
            line("10:00:03", "/", agent="Googlebot/2.1"),
            line("10:00:04", "/early", address="10.0.0.9"),
            line("10:00:05", "/robots.txt", address="10.0.0.9", status=404),
            line("10:00:06", "/pay", verb="POST", status=302, agent="Android; CUBOT X30"),
        )
    )
    assert table.frame["page"].to_list() == ["/", "/pay"]
    said = {notice.code: notice.message for notice in table.notices}
    counts = {"log_unreadable": 1, "log_robots": 3, "log_assets": 2, "log_failures": 2}
    assert all(f": {count} " in said[code] for code, count in counts.items())
    assert re.search(r"from line \d\.$", said["log_unreadable"])
    assert "secret" not in said["log_unreadable"]


def test_browsers_at_one_address_are_apart_and_times_are_ordered_across_zones(log):
    frame = tenfold.read(
        log(
            line("12:05:00", "/z", zone="+0200"),
            line("10:05:00", "/a"),
            line("10:01:00", "/other", agent='Safari \\"17\\"'),
            line("10:00:00", "/first"),
            "shop.example:443 " + line("10:09:00", "http://shop.example/six", address="::1"),
        )
    )
    assert frame.drop("time").rows() == [
        ("10.0.0.1", 1, "/first"),
        ("10.0.0.1", 1, "/z"),
        ("10.0.0.1", 1, "/a"),
        ("10.0.0.1 #2", 2, "/other"),
        ("::1", 3, "/six"),
    ]


def test_refusals(log):
    with pytest.raises(TenfoldError, match=r"no page that a person saw.*robots"):
        tenfold.read(log(line("10:00:00", "/", agent="curl/8")))
    with pytest.raises(TenfoldError, match="--visit-timeout is 0"):
        tenfold.read(log(line("10:00:00", "/")), visit_timeout=0)
