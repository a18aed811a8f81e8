#include "core/sets/vocabulary.h"

#include "core/base/host.h"

#define SLOTS (2 * MOST_WORDS)

/* Different vectors can have equal hashes, so a lookup gives up after this many slots. */
#define MOST_PROBES 8

struct Vocabulary {
    int count;
    uint16_t slots[SLOTS]; /* a word's number plus 1, or 0 */
    struct {
        uint32_t hash;
        uint32_t at;
    } words[MOST_WORDS];
};

Vocabulary *vocabulary_create(void)
{
    Vocabulary *vocabulary = host_alloc(sizeof(Vocabulary));

    vocabulary->count = 0;
    memset(vocabulary->slots, 0, sizeof(vocabulary->slots));
    return vocabulary;
}

/* A coded vector's first two floats depend on all its values. */
static uint32_t hash_of(const char *vector)
{
    uint64_t floats;

    memcpy(&floats, vector, sizeof(floats));
    return mix_bits(floats) >> 32;
}

bool vocabulary_enter(Vocabulary *vocabulary, const Bytes *summary, size_t at, size_t size,
                      uint16_t *word)
{
    const char *vector = summary->data + at;
    uint32_t hash = hash_of(vector);

    for (uint32_t probe = 0; probe < MOST_PROBES; probe++) {
        uint16_t *slot = &vocabulary->slots[(hash + probe) % SLOTS];

        if (*slot == 0) {
            *word = vocabulary->count;
            if (*word != NO_WORD) {
                vocabulary->words[*word] = (typeof(*vocabulary->words)){.hash = hash, .at = at};
                *slot = ++vocabulary->count;
            }
            return false;
        }
        *word = *slot - 1;
        if (vocabulary->words[*word].hash == hash &&
            memcmp(summary->data + vocabulary->words[*word].at, vector, size) == 0)
            return true;
    }
    *word = NO_WORD;
    return false;
}
