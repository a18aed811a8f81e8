-- One shard of the table in shards.sql.
CREATE EXTENSION similarity;
CREATE TABLE items (id bigint PRIMARY KEY, shape vecset, features real[]);
CREATE INDEX ON items USING similarity (shape);
CREATE INDEX ON items USING similarity (features);
