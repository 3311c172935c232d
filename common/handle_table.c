#include "common/handle_table.h"

#include <stdlib.h>

static struct sz_bucket *bucket_of(const struct sz_handle_table *table, uint64_t key) {
  return &table->buckets[sz_hash(key) & (table->bucket_count - 1)];
}

static void append(struct sz_handle_table *table, struct sz_entry *entry) {
  struct sz_bucket *bucket = bucket_of(table, entry->key);
  entry->next = NULL;
  *(bucket->first ? &bucket->last->next : &bucket->first) = entry;
  bucket->last = entry;
}

static bool grow(struct sz_handle_table *table) {
  struct sz_handle_table old = *table;
  size_t bucket_count = old.bucket_count ? 2 * old.bucket_count : 256;
  struct sz_bucket *buckets = calloc(bucket_count, sizeof *buckets);
  if (!buckets)
    return false;
  *table = (struct sz_handle_table){buckets, bucket_count, old.count};
  for (size_t i = 0; i < old.bucket_count; i++)
    for (struct sz_entry *entry = old.buckets[i].first, *next; entry; entry = next) {
      next = entry->next;
      append(table, entry);
    }
  free(old.buckets);
  return true;
}

bool sz_table_insert(struct sz_handle_table *table, struct sz_entry *entry, uint64_t key) {
  if (table->count == table->bucket_count && !grow(table))
    return false;
  entry->key = key;
  append(table, entry);
  table->count++;
  return true;
}

static struct sz_entry *first_with(uint64_t key, struct sz_entry *entry) {
  while (entry && entry->key != key)
    entry = entry->next;
  return entry;
}

void *sz_table_find(const struct sz_handle_table *table, uint64_t key) {
  return table->count ? first_with(key, bucket_of(table, key)->first) : NULL;
}

void *sz_table_find_next(const struct sz_entry *entry) {
  return first_with(entry->key, entry->next);
}

void *sz_table_remove(struct sz_handle_table *table, uint64_t key) {
  if (table->count == 0)
    return NULL;
  struct sz_bucket *bucket = bucket_of(table, key);
  struct sz_entry *previous = NULL;
  struct sz_entry *entry = bucket->first;
  for (; entry && entry->key != key; entry = entry->next)
    previous = entry;
  if (!entry)
    return NULL;
  *(previous ? &previous->next : &bucket->first) = entry->next;
  if (bucket->last == entry)
    bucket->last = previous;
  table->count--;
  return entry;
}
