"""What differs from one database to the next."""

from tenfold.errors import TenfoldError, quoted
from tenfold.models.sql.dialects.dialect import Dialect
from tenfold.models.sql.dialects.duck import DuckDB
from tenfold.models.sql.dialects.postgres import Postgres
from tenfold.models.sql.dialects.spark import Spark
from tenfold.models.sql.dialects.sqlite import SQLite
from tenfold.models.sql.dialects.tsql import TSQL

_DIALECTS = {each.name: each for each in (DuckDB(), SQLite(), Postgres(), Spark(), TSQL())}
_OTHER_NAMES = {"postgresql": "postgres", "t-sql": "tsql", "mssql": "tsql", "sqlserver": "tsql"}


def dialect_named(name: str) -> Dialect:
    key = str(name).strip().lower()
    if found := _DIALECTS.get(_OTHER_NAMES.get(key, key)):
        return found
    # The nearest name would mislead: to "mysql" it is "tsql".
    raise TenfoldError(f'--sql is "{name}", but the dialects are {quoted(_DIALECTS)}.')
