// Made-up text keys that look like a file's: the same fixed parts, lengths and alphabets.
#pragma once

#include "base/permutation.h"
#include "workloads/keyset.h"

typedef struct Lookalikes Lookalikes;

// Learns from the text keys of `rows`, which has at least one. `taken` is how many keys must be avoided, these
// included. NULL on failure.
Lookalikes *lookalikes_create(const KeySet *rows, uint64_t taken, Error *error);
void lookalikes_free(Lookalikes *lookalikes);
size_t lookalikes_longest(const Lookalikes *lookalikes);

// Writes candidate `number`, which is under 2^63, and returns its length. If that proves to be taken key `clash`, ask
// again with that clash in place of KEYSET_MISSING, until the key is free. Different numbers end at different keys.
size_t lookalikes_spell(const Lookalikes *lookalikes, uint64_t salt, uint64_t number, uint64_t clash, uint8_t *out);
