# shellcheck shell=bash
# Each limit from both sides with 2 GB of address space, and statement_timeout on each long call.

ulimit -v $((2 * 1024 * 1024))
start_server limits
sql <<'SQL'
CREATE EXTENSION similarity;
CREATE FUNCTION numbers(count integer) RETURNS real[] RETURN ARRAY(SELECT random() FROM generate_series(1, count));
CREATE FUNCTION vectors(count integer, dimensions integer) RETURNS vecset
    RETURN (SELECT vecset_agg(numbers(dimensions + 0 * i)) FROM generate_series(1, count) i);
CREATE FUNCTION graph(vertices integer, edges integer, attributes integer) RETURNS attrgraph RETURN jsonb_build_object(
    'nodes', (SELECT jsonb_agg(jsonb_build_object('x', numbers(attributes + 0 * i))) FROM generate_series(1, vertices) i),
    'edges', (SELECT jsonb_agg(jsonb_build_object('source', floor(random() * vertices), 'target', floor(random() * vertices)))
              FROM generate_series(1, edges)));
CREATE FUNCTION triangles(count integer) RETURNS float8[]
    RETURN ARRAY(SELECT ARRAY[numbers(3 + 0 * i), numbers(3), numbers(3)] FROM generate_series(1, count) i);
SQL

within() {
    sql --command="SET statement_timeout = '$1'" --command="$2"
}

while IFS='|' read -r limit call; do
    ok "${call/N/$limit}" within 60s "SELECT (${call/N/$limit}) IS NULL"
    fails "${call/N/$limit + 1}" "ERROR.*$limit" within 2s "SELECT ${call/N/$((limit + 1))}"
done <<'CALLS'
8192|vectors(N, 6) <-> vectors(8192, 6)
4096|vectors(100, N) <-> vectors(100, 4096)
8192|vectors(N, 6) <-> jaccard(vectors(8192, 6), 0.2)
8192|vectors(N, 3) <-> earth_mover(vectors(50, 3))
8192|vectors(N, 128) <-> hausdorff(vectors(8192, 128))
100|neighborhood_labels(graph(8192, 8192, 1), N)
8192|vertex_matching_distance(graph(N, 1, 2), graph(8192, 1, 2))
8192|graph(2000, N, 4) <-> graph(2000, 8192, 4)
4096|graph(9, 9, N) <-> graph(9, 9, 4096)
4096|numbers(4096) <-> nmatch(numbers(N), 9)
128|cover_vecset(voxelize(triangles(9), N))
32|graph_edit_distance(graph(N, 40, 1), graph(3, 2, 1))
CALLS

sql <<'SQL'
CREATE TABLE large AS SELECT vectors(8192, 512) AS wide, vectors(8192, 6) AS shape, graph(8192, 8192, 64) AS graph,
    graph(32, 100, 1) AS small, triangles(100000) AS mesh,
    ARRAY(SELECT ARRAY(SELECT ARRAY(SELECT random() < 0.5 FROM generate_series(1, 128 + 0 * x * y))
                       FROM generate_series(1, 128) y) FROM generate_series(1, 128) x) AS noise
    FROM generate_series(1, 2);
CREATE TABLE many AS SELECT 'a' AS label, vectors(200 + 0 * i, 6) AS shape FROM generate_series(1, 3000) i;
CREATE INDEX ON many USING similarity (shape);
CREATE TABLE points AS SELECT p FROM (SELECT numbers(1000 + 0 * i) AS p FROM generate_series(1, 200) i OFFSET 0) s, generate_series(1, 200);
SQL

while read -r call; do
    start=${EPOCHREALTIME/./}
    fails "$call" 'statement timeout' within 100ms "$call"
    is "stopped within a second" $(((${EPOCHREALTIME/./} - start) < 1100000)) 1
done < <(
    for call in 'a.wide <-> b.wide' 'a.wide <+> b.wide' 'a.shape <~> b.shape' 'matching_bound(a.wide, b.wide)' \
        'matching(a.wide, b.wide)' 'a.graph <-> b.graph' 'matching_bound(a.graph, b.graph)' \
        'vertex_matching_distance(a.graph, b.graph)' 'graph_edit_distance(a.small, b.small)' \
        'a.wide <-> maxsim(b.wide)' 'a.wide <-> containment(b.wide, 9)' 'a.shape <-> earth_mover(vectors(8191, 6))' \
        'a.graph <-> hausdorff(b.graph)' 'a.graph <-> jaccard(b.graph, 40)' 'neighborhood_labels(a.graph, 100)' \
        'view_vecset(a.mesh), view_vecset(b.mesh)' 'voxelize(a.mesh, 128)' 'cover_vecset(a.noise, 100)' 'a.wide::text::vecset' 'a.graph::text::attrgraph'; do
        echo "SELECT ($call) IS NULL FROM large a JOIN large b ON a.ctid <> b.ctid"
    done
    cat <<'CALLS'
SELECT count(*) FROM (SELECT FROM many ORDER BY shape <-> (SELECT vectors(200, 6)) LIMIT 3000) s
SELECT count(*) FROM knn_search(NULL::many, 'shape', vectors(200, 6), 3000, 'coarse')
SELECT count(*) FROM range_search(NULL::many, 'shape', vectors(200, 6), 1000)
SELECT count(*) FROM knn_classify(NULL::many, 'shape', 'label', vectors(200, 6), 3000)
SELECT count(*) FROM density_clusters(NULL::many, 'shape', 1000)
SELECT count(*) FROM frequent_k_n_match(NULL::points, 'p', numbers(1000), 1000)
SELECT count(*) FROM k_n_match(NULL::points, 'p', numbers(1000), 10, 999, method => 'ad')
CREATE INDEX ON points USING similarity (p)
CALLS
)
