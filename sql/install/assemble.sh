#!/bin/sh
# Prints the install script. A part that serves several types is repeated for each.
set -eu
cd "$(dirname "$0")"

cat header.sql support.sql vecset.sql shapes.sql attrgraph.sql nmatch.sql
for element in float8 real smallint integer bigint numeric; do
    sed "s/@array@/${element}[]/g; s/@suffix@//" vecset_agg.sql
done
sed 's/@array@/text/g; s/@suffix@/_text/' vecset_agg.sql
for type in vecset attrgraph nmatch; do
    sed "s/@type@/$type/g" comparison.sql
done
sed 's/@point@/anyarray/g; s/@suffix@//' nmatch_point.sql
sed 's/@point@/text/g; s/@suffix@/_text/' nmatch_point.sql
for query in vecset attrgraph nmatch text; do
    sed "s/@query@/$query/g" search_nearest.sql
done
for query in 'float8[]' text; do
    sed "s/@query@/$query/g" search_match.sql
done
for query in vecset attrgraph nmatch text; do
    sed "s/@query@/$query/g" classify.sql
done
for pair in vecset:vecset attrgraph:attrgraph anyarray:nmatch; do
    sed "s/@value@/${pair%:*}/g; s/@query@/${pair#*:}/g" ball.sql
done
cat clusters.sql index.sql work.sql

cat measure.sql
sed 's/@type@/similarity_measure/g' comparison.sql
for type in vecset text; do
    sed "s/@type@/$type/g; s/@ground@/, ground text DEFAULT 'l2'/; s/@ground_type@/, text/" measure_value.sql
done
sed 's/@type@/attrgraph/g; s/@ground@//; s/@ground_type@//' measure_value.sql
sed 's/@query@/similarity_measure/g' search_nearest.sql classify.sql
cat measure_index.sql views.sql
