// The operations of a filter with one Bloom table that are the same for bits and for counters.
#include "filters/bloom_table.h"

bool bloom_table_create(BloomTable *table, BloomShape shape, unsigned cell_bits, Error *error) {
    *table = (BloomTable){.shape = shape, .bytes = shape.cells / (8 / cell_bits)};
    table->words = memory_table(table->bytes, error);
    return table->words != NULL;
}

bool bloom_create(Filter *filter, Error *error) {
    const BloomShape shape = bloom_planned_shape(&filter->plan);
    return bloom_table_create(&((Bloom *)filter)->table, shape, (unsigned)(filter->plan.bytes * 8 / shape.cells),
                              error);
}

void bloom_destroy(Filter *filter) { memory_free(((Bloom *)filter)->table.words, filter->plan.bytes); }

void bloom_stats(const Filter *filter, FilterStats *stats) {
    const BloomTable *table = &((const Bloom *)filter)->table;
    stats->load = (double)table->used / (double)table->shape.cells;
    if (table->distorted)
        stats->fpr_model =
            bloom_with_collisions(&filter->plan, (double)filter->held, pow(stats->load, table->shape.hashes));
}

void bloom_dump(const Filter *filter, ByteSink *sink, void *context) {
    sink(context, ((const Bloom *)filter)->table.words, filter->plan.bytes);
}
