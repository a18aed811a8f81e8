# shellcheck shell=bash
# An index serves pgvector's columns, and pgvector's own queries are as they were.

if [[ ! -e $(pg_config --sharedir)/extension/vector.control ]]; then
    report ok "# SKIP this PostgreSQL has no pgvector"
    return
fi

start_server beside
sql <<<"CREATE EXTENSION vector; CREATE TABLE items AS
    SELECT i AS id, ARRAY[random(), random(), random()]::vector(3) AS embedding FROM generate_series(1, 5000) i"

# Literals and arrays without a cast are what a second <-> could make ambiguous.
queries="SELECT id FROM items ORDER BY embedding <-> '[0.1,0.2,0.3]' LIMIT 3;
    SELECT id FROM items ORDER BY '[0.1,0.2,0.3]' <-> embedding LIMIT 3;
    SELECT embedding <-> ARRAY[1, 2, 3]::vector, embedding::real[], vector_dims(embedding) FROM items WHERE id = 1;
    PREPARE nearest AS SELECT id FROM items ORDER BY embedding <-> \$1 LIMIT 3; EXECUTE nearest('[1,1,1]')"
before=$(sql <<<"$queries")
sql --command='CREATE EXTENSION similarity' --file="$ROOT/test/index_checks.sql" \
    --command='CREATE INDEX ON items USING similarity ((embedding::real[])); ANALYZE items'
prints "pgvector's queries give what they gave" "$before" sql <<<"$queries"
ok "the expression index = scan" sql <<<"SELECT check_same(format(
    'SELECT id FROM items ORDER BY embedding::real[] <-> nmatch(''{0.1,0.5,0.9}'', %s) LIMIT 10', n)) FROM generate_series(1, 3) n"
