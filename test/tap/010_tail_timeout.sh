# shellcheck shell=bash
# statement_timeout stops a search while it computes the distances of rows in the index's tail.
# PostgreSQL takes no interrupt under a buffer lock, so the search must hold none then.

start_server timeout
sql <<'SQL' >/dev/null
CREATE EXTENSION similarity;
SELECT setseed(0.5);
CREATE FUNCTION large_set(shift float8) RETURNS vecset
    RETURN (SELECT vecset_agg(ARRAY[random() + shift, random() + shift]) FROM generate_series(1, 5000));
CREATE TABLE items WITH (autovacuum_enabled = off) AS SELECT ARRAY[[i, i]]::vecset AS shape FROM generate_series(1, 100) i;
CREATE INDEX shape_index ON items USING similarity (shape);
INSERT INTO items SELECT large_set(0.3) FROM generate_series(1, 3);
CREATE TABLE probe AS SELECT large_set(0);
SQL

# Left alone, each of these takes about a minute, so the limit of 10 s only ends a search that ignores the timeout.
while IFS='|' read -r name setting query; do
    settings="SET enable_seqscan = off; $setting"
    ok "$name: the plan uses the index" grep --quiet shape_index <<<"$(sql <<<"$settings; EXPLAIN $query")"
    fails "$name: the search is cancelled" 'statement timeout' timeout 10 \
        psql --no-psqlrc --command="$settings; SET statement_timeout = '200ms'" --command="$query"
done <<'QUERIES'
bitmap|SET similarity.enable_custom_scan = off; SET enable_indexscan = off|SELECT count(*) FROM items WHERE dwithin(shape, (TABLE probe), 3000)
index scan|SET similarity.enable_custom_scan = off|SELECT FROM items ORDER BY shape <-> (TABLE probe) LIMIT 1
custom scan|SET similarity.enable_custom_scan = on|SELECT FROM items ORDER BY shape <-> (TABLE probe) LIMIT 1
QUERIES
