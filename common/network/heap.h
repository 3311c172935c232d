/* A priority queue whose entries lie inside their owners. Equal keys keep their order of entry. */
#ifndef SZ_HEAP_H
#define SZ_HEAP_H

#include <stddef.h>

struct sz_heap_entry {
  double key;
  size_t serial;
  size_t place; /* 0 outside a heap */
};

struct sz_heap {
  struct sz_heap_entry **entries; /* from 1 to count */
  size_t count, room, serials;
};

/* Adds the entry, or moves it. */
void sz_heap_set(struct sz_heap *heap, struct sz_heap_entry *entry, double key);
void sz_heap_remove(struct sz_heap *heap, struct sz_heap_entry *entry);

/* The entry with the smallest key, or NULL. */
static inline void *sz_heap_first(const struct sz_heap *heap) {
  return heap->count ? heap->entries[1] : NULL;
}

#endif
