"""Loading files: into a staging table, and from there into the user's in one transaction."""

import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import psycopg
from psycopg import sql
from tqdm import tqdm

from pgsimilarity.catalog import KINDS, Table
from pgsimilarity.models import prepared_graph, settled
from pgsimilarity.records import InputError, Problem, Record, Settings, Source, read_source
from pgsimilarity.tables import Labels

BATCH_ROWS = 50
OUTDATED = """SELECT 1 FROM pg_catalog.pg_extension
    WHERE extname = 'similarity' AND extversion = '0.1.0'"""
BAD_VALUE = (
    psycopg.DataError,
    psycopg.errors.DatatypeMismatch,
    psycopg.errors.ProgramLimitExceeded,
)


def error_text(error: psycopg.Error) -> str:
    parts = [error.diag.message_primary or str(error), error.diag.message_detail]
    return ": ".join(filter(None, parts))


class Loader:
    def __init__(self, table: Table, labels: Labels | None) -> None:
        self.table = table
        self.labels = labels
        self.model = table.model
        self.failed_paths: set[str] = set()
        self.problems = 0

    def report(self, source: Source, problem: Problem) -> None:
        tqdm.write(problem.describe(source), file=sys.stderr)
        self.failed_paths.add(str(source.path))
        self.problems += 1

    def records(self, sources: Sequence[Source]) -> Iterator[tuple[Source, Record]]:
        with tqdm(total=len(sources), unit="file", disable=None, leave=False) as bar:
            count = 0
            for source in sources:
                for item in read_source(self.table.kind, source, self.table.settings):
                    if isinstance(item, Problem):
                        self.report(source, item)
                        continue
                    if self.labels:
                        item.label = self.labels.of(item, source) or item.label
                    count += 1
                    bar.set_postfix_str(f"{count} rows", refresh=False)
                    bar.update(0)
                    yield source, item
                bar.update()

    def stage(
        self, records: Iterable[tuple[Source, Record]], sent: list[tuple[Source, Record]]
    ) -> None:
        """The server works on each record while the next one is read."""

        def rows() -> Iterator[tuple[Any, ...]]:
            for source, record in records:
                sent.append((source, record))
                yield str(source.path), record.name, record.label, *record.values

        with self.table.connection.transaction():
            self.table.connection.cursor().executemany(
                f"INSERT INTO pg_temp.staged SELECT %s, %s, %s, {self.model.select}".encode(),
                rows(),
            )

    def stage_all(self, sources: Sequence[Source]) -> None:
        records = self.records(sources)
        while True:
            batch: list[tuple[Source, Record]] = []
            try:
                self.stage(islice(records, BATCH_ROWS), batch)
            except (*BAD_VALUE, UnicodeError, psycopg.errors.PipelineAborted):
                for source, record in batch:
                    try:
                        self.stage([(source, record)], [])
                    except BAD_VALUE as error:
                        self.report(source, Problem(record.place, error_text(error)))
                    except UnicodeError:
                        cause = "its name is not valid UTF-8, or the locale has another encoding"
                        self.report(source, Problem(record.place, cause))
            if not batch:
                return

    def drop_other_directedness(self, sources: Sequence[Source]) -> None:
        """An index holds directed graphs or undirected ones, and so does the table."""
        table = self.table
        directed = sql.SQL("""starts_with(raw::text, '{"directed": true')""")
        if "directed" not in table.settings:
            for (usual,) in table.run(
                """SELECT mode() WITHIN GROUP (ORDER BY {directed})
                   FROM pg_temp.staged HAVING count(*) > 0""",
                directed=directed,
            ):
                table.settings["directed"] = usual
        usual = table.settings.get("directed")
        by_path = {str(source.path): source for source in sources}
        for path, name in table.run(
            "DELETE FROM pg_temp.staged WHERE {directed} <> {usual} RETURNING path, name",
            directed=directed,
            usual=sql.Literal(usual),
        ):
            self.report(
                by_path[path],
                Problem(name, f"the table holds {'' if usual else 'un'}directed graphs"),
            )

    def mention_quoted_numbers(self) -> None:
        """A string is a category, but one such as "1.5" may be a number that an export quoted."""
        for (found,) in self.table.run(
            """SELECT found FROM pg_temp.staged,
                   substring(split_part(raw::text, '"nodes": [', 2), {pattern}) found
               WHERE found IS NOT NULL LIMIT 1""",
            pattern=sql.Literal(r'"(?!id"|source"|target"|key")[^"]+": "-?\d+\.\d+"'),
        ):
            print(
                f"{found} is text, so it is compared as a category, not a number", file=sys.stderr
            )

    def check_weights(self, names: Iterable[str]) -> None:
        """A misspelt name would otherwise leave the distances as they were, without a word."""
        for name in () if self.model.attributes else names:
            if not self.table.run(
                """SELECT 1 FROM {table} WHERE keep_attributes(raw, ARRAY[{name}])::text
                   <> keep_attributes(raw, ARRAY[]::text[])::text LIMIT 1""",
                name=sql.Literal(name),
            ).fetchall():
                raise InputError(f'--weights: no graph has an attribute "{name}"')

    def check_staged(self, label_column: str | None) -> None:
        rows, labels = self.table.run(
            "SELECT count(*), count(label) FROM pg_temp.staged"
        ).fetchall()[0]
        if rows == 0:
            raise InputError("nothing could be read, so nothing was loaded")
        if label_column and labels == 0:
            raise InputError(f'--label-column: no record has a value for "{label_column}"')

    def update_graphs(self) -> None:
        """Brings all of the table's graphs up to date with the weights, and with its statistics."""
        table = self.table
        if not self.model.has_fixed_scales:
            stats = table.run("SELECT attribute_stats(raw) FROM {table}").fetchall()[0][0]
            table.settings["stats"] = stats or {}
        table.run(
            "UPDATE {table} SET graph = {new} WHERE graph IS DISTINCT FROM {new}",
            new=prepared_graph(table.settings, sql.Identifier("raw")),
        )

    def upsert(self) -> int:
        columns: dict[str, sql.Composable] = {
            name: sql.Identifier(name) for name in self.model.columns
        }
        if self.model.holds_graphs and self.model.has_fixed_scales:
            columns["graph"] = prepared_graph(self.table.settings, columns["raw"])
        return self.table.run(
            """INSERT INTO {table} AS t (path, name, label, {columns})
               SELECT path, name, label, {values} FROM pg_temp.staged ON CONFLICT (path, name)
               DO UPDATE SET label = coalesce(excluded.label, t.label), {updates}""",
            columns=sql.SQL(", ").join(map(sql.Identifier, columns)),
            values=sql.SQL(", ").join(columns.values()),
            updates=sql.SQL(", ").join(
                sql.SQL("{0} = excluded.{0}").format(sql.Identifier(name)) for name in columns
            ),
        ).rowcount

    def publish(self, definition: sql.SQL, is_new: bool, weighted: Collection[str]) -> int:
        table = self.table
        if is_new:
            table.run(
                """CREATE TABLE {table} (id bigint GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
                   {columns}{graph}, UNIQUE (path, name))""",
                columns=definition,
                graph=sql.SQL(", graph attrgraph" if self.model.holds_graphs else ""),
            )
        table.run("LOCK {table} IN SHARE ROW EXCLUSIVE MODE")
        # A file's name is its path from the folder given, which may be another this time.
        table.run(
            """UPDATE {table} t SET name = s.name FROM pg_temp.staged s
               WHERE s.path = t.path AND s.name <> t.name AND {is_same}""",
            is_same=sql.SQL(
                "s.chain = t.chain"
                if "chain" in self.model.columns
                else "right(s.path, length(s.name)) = s.name"
                " AND right(t.path, length(t.name)) = t.name"
            ),
        )
        # A record that has left its file leaves the table, unless it may just be unreadable.
        table.run(
            """DELETE FROM {table} t WHERE path IN (SELECT path FROM pg_temp.staged)
               AND path <> ALL ({failed}::text[]) AND NOT EXISTS (
                   SELECT FROM pg_temp.staged s WHERE (s.path, s.name) = (t.path, t.name))""",
            failed=sql.Literal([path for path in self.failed_paths if path.isprintable()]),
        )
        count = self.upsert()
        if self.model.holds_graphs and (weighted or not self.model.has_fixed_scales):
            self.check_weights(weighted)
            self.update_graphs()
        table.save_settings()
        for column in self.model.indexed if is_new else ():
            table.run(
                "CREATE INDEX ON {table} USING similarity ({column})", column=sql.Identifier(column)
            )
        return count


def load(
    table: Table, kind: str, sources: Sequence[Source], given: Settings, labels: Labels | None
) -> tuple[int, int]:
    """Returns the numbers of rows loaded and of problems reported."""
    is_new = not table.settings
    table.settings = settled(table.settings, kind, KINDS[kind].defaults, given)
    table.connection.execute("CREATE EXTENSION IF NOT EXISTS similarity")
    table.use_extension()
    if is_new and table.run(OUTDATED).fetchall():
        raise InputError("the extension is out of date; run ALTER EXTENSION similarity UPDATE")
    loader = Loader(table, labels)
    definition = sql.SQL(
        "path text NOT NULL, name text NOT NULL, label text, "
        + ", ".join(f"{name} {type_name}" for name, type_name in loader.model.columns.items())
    )
    # With the same constraint as the table, a name too long for its index fails as one record.
    table.run("CREATE TEMP TABLE staged ({columns}, UNIQUE (path, name))", columns=definition)
    loader.stage_all(sources)
    if kind == "graphs":
        loader.drop_other_directedness(sources)
        loader.mention_quoted_numbers()
    loader.check_staged(sources[0].label_column)
    table.run("ANALYZE pg_temp.staged")
    with table.connection.transaction():
        count = loader.publish(definition, is_new, given.get("weights", {}))
    table.run("DROP TABLE pg_temp.staged")
    table.run("VACUUM ANALYZE {table}")
    return count, loader.problems
