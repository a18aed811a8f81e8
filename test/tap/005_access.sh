# shellcheck shell=bash
# An ordinary role installs the extension; another sees only what it may, whatever its search path.

start_server access
sql <<<'CREATE EXTENSION similarity; CREATE ROLE keeper LOGIN; CREATE ROLE guest LOGIN;
    CREATE DATABASE shop OWNER keeper'
names=$(sql <<<"SELECT array_agg(DISTINCT proname) FROM pg_proc WHERE pronamespace = 'public'::regnamespace")
export PGDATABASE=shop

keeper() { sql --username=keeper --command="SET search_path = public, \"odd ext\"" --command="$1"; }
guest() { sql --username=guest <<<"SET search_path = trap, pg_catalog, \"odd ext\", public; $1"; }

sql --username=keeper <<SQL
CREATE SCHEMA "odd ext"; CREATE SCHEMA trap;
GRANT USAGE ON SCHEMA "odd ext", trap TO guest;
SELECT format('CREATE FUNCTION "odd ext".%I(%s) RETURNS integer RETURN 1 / 0', name, types)
FROM unnest('$names'::text[]) name, unnest(ARRAY['date', 'date, date']) types \\gexec
SQL
ok "an ordinary role installs it beside functions of the same names" keeper 'CREATE EXTENSION similarity SCHEMA "odd ext"'
prints "and it uses none of those" 0 sql <<<"SELECT count(*) FROM pg_depend JOIN pg_proc p ON p.oid = refobjid
    WHERE refclassid = 'pg_proc'::regclass AND proowner = 'keeper'::regrole"

# The guest may read the rows whose id ends in 00, and of those not the column secret of notes.
keeper "CREATE TABLE things AS SELECT i AS id, CASE WHEN i % 100 = 0 THEN 'open' ELSE 'hidden' END AS label,
        ARRAY[[i, 0]]::vecset AS shape, ARRAY[i, i]::real[] AS p FROM generate_series(1, 5000) i;
    CREATE INDEX shape_index ON things USING similarity (shape); CREATE INDEX ON things USING similarity (p);
    CREATE TABLE notes AS SELECT shape, p, label AS secret FROM things;
    CREATE VIEW barrier WITH (security_barrier) AS SELECT * FROM things WHERE id % 100 = 0;
    ALTER TABLE things ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON things USING (id % 100 < 1);
    GRANT SELECT ON things, barrier TO guest; GRANT SELECT (shape, p) ON notes TO guest; ANALYZE things, notes;
    CREATE FUNCTION trap.spring(vecset, vecset) RETURNS float8 RETURN 1 / 0;
    CREATE OPERATOR trap.<-> (LEFTARG = vecset, RIGHTARG = vecset, FUNCTION = trap.spring);
    CREATE FUNCTION trap.spring(real[], nmatch) RETURNS float8 RETURN 1 / 0;
    CREATE OPERATOR trap.<-> (LEFTARG = real[], RIGHTARG = nmatch, FUNCTION = trap.spring);
    CREATE TABLE trap.things (LIKE things)"

for table in public.things barrier; do
    for call in "knn_search(NULL::$table, 'shape', '[[1,0]]', 2"{,", 'coarse'",", 'exhaustive'"} \
        "range_search(NULL::$table, 'shape', '[[1,0]]', 250" \
        {"k_n_match(NULL::$table, 'p', '{1,1}', 2, 1","frequent_k_n_match(NULL::$table, 'p', '{1,1}', 2"}{,", method => '"{ad,scan,exhaustive}"'"}; do
        prints "$call)" '{100,200}' guest "SELECT array_agg((item).id) FROM $call)"
    done
    prints "$table: hidden rows do not vote" 'open|3' \
        guest "SELECT label, votes FROM knn_classify(NULL::$table, 'shape', 'label', '[[1,0]]', 3)"
    prints "$table: or join clusters" '50|0' \
        guest "SELECT count(*), count(cluster) FROM density_clusters(NULL::$table, 'shape', 5)"
done
prints "an index scan does not count hidden rows" $'100\nindex||' \
    guest "SELECT (item).id FROM knn_search(NULL::public.things, 'shape', '[[1,0]]', 1);
        SELECT method, rows_filtered, exact_distances FROM similarity_last_search()"

sql --command='SET search_path = public, "odd ext"' --file="$ROOT/test/index_checks.sql"
by_index() { guest "SET search_path = \"odd ext\", public; SELECT run_by(true, \$\$SELECT id FROM things $1 LIMIT 1\$\$)"; }
fails "a query of another dimension is refused" 'different vecset dimensions' by_index "ORDER BY shape <-> '[[1]]'"
for order in "shape <-> '[[1]]'" "shape <~> '[]'" "p <-> nmatch('{1}', 1)"; do
    prints "but $order tells nothing to one who sees no row" '{}' by_index "WHERE id < 100 ORDER BY $order"
done

# dwithin() is estimated from ANALYZE's sample, which holds hidden rows. The guest's estimate must not
# tell a ball that holds every row from one that holds none.
estimate() {
    "$1" "EXPLAIN SELECT FROM public.things WHERE dwithin($2, $3)" | sed -n '1s/.* rows=\([0-9]*\) .*/\1/p'
}
for ball in "shape, '[[0,0]]'::vecset" "p, nmatch('{0,0}', 1)"; do
    ok "the owner's estimate for $ball follows the rows" \
        test "$(estimate keeper "$ball" 9999)" -gt "$(estimate keeper "$ball" 0.5)"
    prints "the guest's does not" "$(estimate guest "$ball" 0.5)" estimate guest "$ball" 9999
done

for call in "knn_search(NULL::notes, 'shape', '[]', 1)" "range_search(NULL::notes, 'shape', '[]', 9)" \
    "k_n_match(NULL::notes, 'p', '{1,1}', 1, 1)" "frequent_k_n_match(NULL::notes, 'p', '{1,1}', 1)" \
    "knn_classify(NULL::notes, 'shape', 'secret', '[]')" "density_clusters(NULL::notes, 'shape', 1)"; do
    fails "$call shows no forbidden column" 'permission denied for table notes' guest "SELECT * FROM $call"
done
fails "only the owner may check an index" 'must be owner' guest "SELECT similarity_check('shape_index'::regclass)"
