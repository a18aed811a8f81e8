-- Answers that an upgrade must leave as they are, to the bit. The tables are those of upgrade.sql.
SET enable_seqscan = off;
SET jit = off;

SELECT indexdef FROM pg_indexes WHERE schemaname = 'public' ORDER BY indexname;
SELECT count(*), md5(string_agg(stored::text, '' ORDER BY id)),
       md5(string_agg(vecset_send(shape) || attrgraph_send(graph) || nmatch_send(query), '' ORDER BY id)) FROM stored;
SELECT md5(array_agg(id ORDER BY shape, id)::text), md5(array_agg(id ORDER BY graph, id)::text),
       md5(array_agg(id ORDER BY query, id)::text),
       sum(vecset_hash_extended(shape, 1)), sum(attrgraph_hash_extended(graph, 1)), sum(nmatch_hash_extended(query, 1))
FROM stored;

SELECT count(*), md5(string_agg(near::text, '' ORDER BY query_id, id)) FROM near;
TABLE nearest ORDER BY query_id, distance, id;
SELECT q.id, ARRAY(SELECT shape <-> q.shape FROM stored ORDER BY 1 LIMIT 5),
       ARRAY(SELECT shape <+> q.shape FROM stored ORDER BY 1 LIMIT 5),
       ARRAY(SELECT shape <~> q.shape FROM stored ORDER BY 1 LIMIT 5),
       ARRAY(SELECT graph <-> q.graph FROM stored ORDER BY 1 LIMIT 5),
       ARRAY(SELECT keep_attributes(graph, '{c}') <-> keep_attributes(q.graph, '{c}') FROM stored WHERE id > 10 ORDER BY 1 LIMIT 5),
       ARRAY(SELECT p <-> nmatch(q.p, 3) FROM stored ORDER BY 1 LIMIT 5),
       ARRAY(SELECT d <-> nmatch(q.d, 2) FROM stored ORDER BY 1 LIMIT 5),
       ARRAY(SELECT id FROM stored WHERE shape <@ q.shape_ball AND graph <@ q.graph_ball AND d <@ q.query_ball ORDER BY 1)
FROM queries q ORDER BY id;

SELECT q.id, (item).id, distance FROM queries q, range_search(NULL::stored, 'graph', q.graph, 3) ORDER BY 1, 2;
SELECT q.id, (item).id, difference FROM queries q, k_n_match(NULL::stored, 'p', q.p, 5, 3) ORDER BY 1, 2;
SELECT q.id, (item).id, frequency FROM queries q, frequent_k_n_match(NULL::stored, 'd', q.d, 5) ORDER BY 1, 2;
SELECT q.id, c.* FROM queries q, knn_classify(NULL::stored, 'shape', 'label', q.shape) c ORDER BY 1, 2;
SELECT count(DISTINCT cluster), count(cluster) FROM density_clusters(NULL::stored, 'shape', 0.4);

-- Under the old catalog, the new library gets the old declarations of the aggregates' states.
SELECT value_range(p ORDER BY id), attribute_stats(graph ORDER BY id), md5(vecset_agg(d)::text) FROM stored;
SELECT matching_distance(a.shape, b.shape, 'l1'), matching_bound(a.shape, b.shape), a.shape::jsonb, a.graph::jsonb,
       vertex_matching_distance(a.graph, b.graph), graph_edit_distance(a.graph, b.graph),
       nmatch_difference(a.p, b.p, 2), matched_dimensions(a.d, b.d, 2)
FROM queries a, queries b ORDER BY a.id, b.id;
