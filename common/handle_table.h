/* A hash table of structures that begin with an sz_entry. A key may repeat, since MPI libraries
 * give one handle to all the sends that ended at once: the oldest entry is found first. */
#ifndef SZ_HANDLE_TABLE_H
#define SZ_HANDLE_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct sz_entry {
  struct sz_entry *next;
  uint64_t key;
};

/* All zero is an empty table. */
struct sz_handle_table {
  struct sz_bucket {
    struct sz_entry *first;
    struct sz_entry *last;
  } * buckets;
  size_t bucket_count;
  size_t count;
};

/* False if there is no memory. */
bool sz_table_insert(struct sz_handle_table *table, struct sz_entry *entry, uint64_t key);

/* Both give NULL if the key is absent. */
void *sz_table_find(const struct sz_handle_table *table, uint64_t key);
void *sz_table_remove(struct sz_handle_table *table, uint64_t key);

/* The next younger entry with the same key, or NULL. */
void *sz_table_find_next(const struct sz_entry *entry);

/* Fibonacci hashing: every bit of the result depends on the low bits of the value. */
static inline uint32_t sz_hash(uint64_t value) {
  return (uint32_t)((value * UINT64_C(0x9e3779b97f4a7c15)) >> 32);
}

#endif
