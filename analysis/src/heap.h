/* A binary heap, with the least key first. */
#ifndef SZ_HEAP_H
#define SZ_HEAP_H

#include <R_ext/RS.h>

struct sz_entry {
  double key;
  void *subject;
  int kind;
};

struct sz_heap {
  struct sz_entry *entries; /* the caller frees them */
  int count, room;
};

static inline void sz_heap_push(struct sz_heap *heap, struct sz_entry entry) {
  if (heap->count == heap->room) {
    heap->room = 2 * heap->room + 16;
    heap->entries = R_chk_realloc(heap->entries, (size_t)heap->room * sizeof entry);
  }
  int at = heap->count++;
  for (; at > 0 && heap->entries[(at - 1) / 2].key > entry.key; at = (at - 1) / 2)
    heap->entries[at] = heap->entries[(at - 1) / 2];
  heap->entries[at] = entry;
}

static inline struct sz_entry sz_heap_pop(struct sz_heap *heap) {
  struct sz_entry *entries = heap->entries;
  struct sz_entry least = entries[0], last = entries[--heap->count];
  int at = 0;
  for (int child; (child = 2 * at + 1) < heap->count; at = child) {
    child += child + 1 < heap->count && entries[child + 1].key < entries[child].key;
    if (entries[child].key >= last.key)
      break;
    entries[at] = entries[child];
  }
  entries[at] = last;
  return least;
}

#endif
