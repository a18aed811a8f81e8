-- similarity_check takes a partitioned index, and checks the partitions at every level.
CREATE TABLE items (id integer, shape vecset) PARTITION BY RANGE (id);
CREATE INDEX shape_index ON items USING similarity (shape);
SELECT similarity_check('shape_index');

CREATE TABLE low PARTITION OF items FOR VALUES FROM (0) TO (100);
CREATE TABLE high PARTITION OF items FOR VALUES FROM (100) TO (300) PARTITION BY RANGE (id);
CREATE TABLE higher PARTITION OF high FOR VALUES FROM (100) TO (200);
CREATE TABLE highest PARTITION OF high FOR VALUES FROM (200) TO (300);
INSERT INTO items SELECT i, ARRAY[[i]] FROM generate_series(0, 298) i;
SELECT similarity_check('shape_index');

-- An index that is not ready misses an insert, which shows whether the check reaches it.
UPDATE pg_index SET indisready = false WHERE indexrelid = 'highest_shape_idx'::regclass;
INSERT INTO items VALUES (299, '[[299]]');
UPDATE pg_index SET indisready = true WHERE indexrelid = 'highest_shape_idx'::regclass;
\set VERBOSITY terse
SELECT similarity_check('shape_index');
SELECT similarity_check('low_shape_idx');
REINDEX INDEX shape_index;
SELECT similarity_check('shape_index');

-- A partitioned index of another method is refused.
CREATE INDEX id_index ON items (id);
SELECT similarity_check('id_index');

DROP TABLE items;
