# shellcheck shell=bash
# A segment whose summary has an unknown format is searched exactly without it, and VACUUM rewrites it.

start_with_items outdated
sql <<<'VACUUM items; REINDEX TABLE items'
disable_checksums outdated

# The offsets are those of PageCheck, Meta and Segment in src/index/storage.
page_size=8192 payload_at=64 checksum_at=32 directory_block_at=24 segments_at=104
entry_size=64 first_block_at=8 table_offset_at=28 format_at=38

# number_at FILE OFFSET BYTES
number_at() {
    echo $(($(od --address-radix=n --format="d$3" --skip-bytes="$2" --read-bytes="$3" "$1")))
}

# put_number FILE OFFSET BYTES VALUE, in little-endian order
put_number() {
    local byte
    for ((byte = 0; byte < $3; byte++)); do
        printf '%b' "$(printf '\\x%02x' $(($4 >> 8 * byte & 255)))"
    done | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# entries FILE: the offset of each segment's entry. So few of them fit on one page.
entries() {
    local start
    start=$(($(number_at "$1" $((payload_at + directory_block_at)) 4) * page_size + payload_at))
    seq "$start" "$entry_size" $((start + $(number_at "$1" $((payload_at + segments_at)) 4) * entry_size - 1))
}

# set_format FILE ENTRY FORMAT: the page's checksum is a weighted sum of its words, so it is adjusted.
set_format() {
    local at=$(($2 + format_at)) page=$(($2 / page_size * page_size))
    local weight=$((2 * ((at - page - payload_at) / 4) + 0x01000193))
    local change=$((($3 - $(number_at "$1" "$at" 2)) * 65536 * weight))
    put_number "$1" "$at" 2 "$3"
    put_number "$1" $((page + checksum_at)) 8 $(($(number_at "$1" $((page + checksum_at)) 8) + change))
}

# erase_summary FILE ENTRY: zeroes the pages that hold nothing else, so that reading one is an error.
erase_summary() {
    dd if=/dev/zero of="$1" bs="$page_size" seek="$(number_at "$1" $(($2 + first_block_at)) 4)" conv=notrunc status=none \
        count=$(($(number_at "$1" $(($2 + table_offset_at)) 4) / (page_size - payload_at)))
}

index_files() {
    sql <<<"SELECT '$PGHOST/data/' || pg_relation_filepath(i) FROM unnest('{shape_index,graph_index,p_index,d_index}'::regclass[]) i"
}

# Prints how many of the indexes have a segment of the unknown format.
count_outdated() {
    local file entry
    sql <<<CHECKPOINT
    for file in $(index_files); do
        for entry in $(entries "$file"); do
            [[ $(number_at "$file" $((entry + format_at)) 2) != 99 ]] || echo "$file"
        done
    done | sort --unique | wc --lines
}

# outdate STEP [erase]: gives the unknown format to every STEP-th segment of each index, from the first.
outdate() {
    local files file entry
    files=$(index_files)
    control outdated stop
    for file in $files; do
        for entry in $(entries "$file" | sed --quiet "1~$1p"); do
            set_format "$file" "$entry" 99
            [[ -z ${2:-} ]] || erase_summary "$file" "$entry"
        done
    done
    control outdated start
}

outdate 2
prints "each index has segments of an unknown format" 4 count_outdated
ok "index = scan with them" verify
sql <<<'VACUUM items'
prints "VACUUM rewrites them though no row is dead" 0 count_outdated
ok "index = scan after that" verify

# similarity_check reads every page, so it would rightly complain of erased ones, and is left out here.
search_all() {
    sql <<<"SELECT check_index('items', 'shape', shape), check_index('items', 'graph', graph),
        check_index('items', 'p', nmatch(p, 5)), check_index('items', 'd', nmatch(d, 5)) FROM stock WHERE i = 0"
}

outdate 1 erase
sql <<<'CALL add_rows(500);
    WITH gone AS (DELETE FROM items WHERE id % 50 = 0 RETURNING id) INSERT INTO ledger SELECT -count(*) FROM gone'
ok "index = scan after writes, when no summary can be read" search_all
sql <<<'VACUUM items'
prints "VACUUM rewrites them with dead rows too" 0 count_outdated
ok "index = scan after that" verify
