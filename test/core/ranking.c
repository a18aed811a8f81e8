/* Rankings, row sets and sorting against brute force, and next_below() against the C library. */
#include "harness.h"

#include <stdlib.h>

#include "core/base/host.h"
#include "core/base/radix.h"
#include "core/base/ranking.h"

#define MAX_ROWS 200
#define MAX_IDS 2000

/* Few distinct values give many ties. Distances may be negative or infinite. */
static double random_distance(int style)
{
    static const double extremes[] = {-INFINITY, -DBL_MAX, -0.0, 0.0, DBL_MAX, INFINITY};

    if (!random_below(8))
        return extremes[random_below(6)];
    return (random_below(2) ? 1.0 : -1.0) * random_number(style);
}

static void check_next_below(double x)
{
    CHECK(next_below(x) == nextafter(x, -INFINITY));
}

void test_next_below(void)
{
    static const double edges[] = {0, DBL_TRUE_MIN, DBL_MIN, 1, DBL_MAX, INFINITY};

    for (size_t i = 0; i < sizeof(edges) / sizeof(edges[0]); i++) {
        check_next_below(edges[i]);
        check_next_below(-edges[i]);
    }
    for (int exponent = -1074; exponent <= 1023; exponent++) {
        check_next_below(ldexp(1, exponent));
        check_next_below(ldexp(-1, exponent));
        check_next_below(ldexp(2 * random_unit() - 1, exponent));
    }
}

static int compare_ids(const void *a, const void *b)
{
    return THREE_WAY(*(const uint64_t *) a, *(const uint64_t *) b);
}

/* The set must hold exactly these ids, which may repeat. They end up sorted. */
static void check_members(const RowSet *set, uint64_t *ids, int count)
{
    RowWord *words = row_set_words(set);
    size_t word = 0;
    int distinct = 0;

    qsort(ids, count, sizeof(uint64_t), compare_ids);
    for (int i = 0; i < count; i++) {
        uint64_t next = ids[i] + 1;

        if (i > 0 && ids[i] == ids[i - 1])
            continue;
        distinct++;
        CHECK(row_set_has(set, ids[i]));
        CHECK(row_set_has(set, next) ==
              (bsearch(&next, ids, count, sizeof(uint64_t), compare_ids) != NULL));
        CHECK(word < set->used && row_word_take(&words[word]) == ids[i]);
        word += word < set->used && words[word].members == 0;
    }
    CHECK(word == set->used && set->count == distinct);
    host_free(words);
}

void test_row_set(void)
{
    static uint64_t ids[MAX_IDS];
    RowSet set;

    row_set_init(&set);
    for (int round = 0; round < 300; round++) {
        int count = random_below(round % 3 ? 50 : MAX_IDS);
        /* The ids are dense or sparse, and at either end of their range. */
        int range = 1 << random_below(20);
        int shift = round % 2 ? 0 : random_below(45);
        uint64_t flip = round % 5 ? 0 : UINT64_MAX;

        for (int i = 0; i < count; i++) {
            ids[i] = (uint64_t) random_below(range) << shift ^ flip;
            row_set_add(&set, ids[i]);
        }
        check_members(&set, ids, count);
        row_set_clear(&set);
        for (int i = 0; i < count; i++)
            CHECK(!row_set_has(&set, ids[i]));
    }
    row_set_free(&set);
}

/* The order of Ranked, written without compare_ranked(). */
static int compare_rows(const void *a, const void *b)
{
    const Ranked *x = a;
    const Ranked *y = b;

    return 16 * THREE_WAY(x->distance, y->distance) +
           8 * THREE_WAY(x->tie_breakers[0], y->tie_breakers[0]) +
           4 * THREE_WAY(x->tie_breakers[1], y->tie_breakers[1]) +
           2 * THREE_WAY(x->place.table, y->place.table) + THREE_WAY(x->place.row, y->place.row);
}

/* `rows` are those that were within the caller's threshold when offered, best first. */
static void check_ranked(Ranking *ranking, const Ranked *rows, int count)
{
    int kept = min_int(count, (int) ranking->k);
    uint64_t ids[MAX_ROWS];
    RowSet listed;

    row_set_init(&listed);
    ranking_list_ids(ranking, &listed);
    ranking_sort(ranking);
    CHECK(ranking->count == kept);
    for (int i = 0; i < min_int(kept, (int) ranking->count); i++) {
        CHECK(same_everywhere(ranking->rows[i].distance) == rows[i].distance);
        CHECK(ranking->rule != TIES_BROKEN || ranking->rows[i].id == rows[i].id);
    }
    while (ranking->rule == TIES_KEPT && kept > 0 && kept < count &&
           rows[kept].distance == rows[kept - 1].distance)
        kept++;
    /* With TIES_DROPPED any of the tied rows will do, provided that they are distinct. */
    if (ranking->rule == TIES_DROPPED) {
        CHECK(listed.count == kept);
    } else {
        for (int i = 0; i < kept; i++)
            ids[i] = rows[i].id;
        check_members(&listed, ids, kept);
    }
    row_set_free(&listed);
}

static void check_ranking(TieRule rule, int k, int offered, int style)
{
    double threshold = random_below(3) ? INFINITY : random_distance(style);
    Ranked rows[MAX_ROWS];
    int count = 0;
    Ranking ranking;

    ranking_init(&ranking, k, threshold, rule);
    for (int i = 0; i < offered; i++) {
        Ranked row = {.distance = random_distance(style), .id = (uint64_t) i * 7};

        row.tie_breakers[0] = random_below(2);
        row.tie_breakers[1] = random_below(2);
        row.place = (RowPlace){.table = random_below(2), .row = i * 37 % MAX_ROWS};
        if (!random_below(2 * offered)) {
            double other = random_distance(style);

            ranking_tighten(&ranking, other);
            threshold = fmin(threshold, other);
        }
        CHECK(!ranking_offer(&ranking, &row) || row.distance <= threshold);
        if (row.distance <= threshold)
            rows[count++] = row;
    }
    qsort(rows, count, sizeof(Ranked), compare_rows);
    if (count >= k)
        threshold =
            fmin(threshold, rule == TIES_DROPPED ? nextafter(rows[k - 1].distance, -INFINITY)
                                                 : rows[k - 1].distance);
    CHECK(ranking.threshold == threshold);
    CHECK((ranking_worst(&ranking) != NULL) == (count >= k));
    check_ranked(&ranking, rows, count);
    if (rule == TIES_KEPT)
        row_set_free(&ranking.ties);
    host_free(ranking.rows);
}

void test_ranking(void)
{
    static const TieRule rules[] = {TIES_BROKEN, TIES_KEPT, TIES_DROPPED};

    for (int round = 0; round < 6000; round++) {
        int k = 1 + random_below(round % 4 ? 6 : 70);

        check_ranking(rules[round % 3], k, random_below(MAX_ROWS + 1), round % NUMBER_STYLES);
    }
}

#define MOST_SORTED 20000

void test_radix_sort(void)
{
    static KeyedRow rows[2 * MOST_SORTED];
    static uint64_t keys[MOST_SORTED];

    for (int round = 0; round < 200; round++) {
        int count = 1 + random_below(round % 4 ? 300 : MOST_SORTED);
        uint64_t varying = mix_bits(round) << random_below(64) >> random_below(64);

        for (int i = 0; i < count; i++) {
            keys[i] = mix_bits(random_below(count)) & varying;
            rows[i] = (KeyedRow){.key = keys[i], .row = i};
        }

        const KeyedRow *sorted = radix_sort(rows, rows + count, count);

        for (int i = 0; i < count; i++) {
            CHECK(sorted[i].key == keys[sorted[i].row]);
            CHECK(i == 0 || sorted[i - 1].key < sorted[i].key ||
                  (sorted[i - 1].key == sorted[i].key && sorted[i - 1].row < sorted[i].row));
        }
    }
}
