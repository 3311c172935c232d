#include "common/network/heap.h"

#include "common/fail.h"

#include <stdbool.h>
#include <stdlib.h>

static bool precedes(const struct sz_heap_entry *one, const struct sz_heap_entry *other) {
  return one->key < other->key || (one->key == other->key && one->serial < other->serial);
}

static void put(struct sz_heap *heap, struct sz_heap_entry *entry, size_t place) {
  heap->entries[place] = entry;
  entry->place = place;
}

static void sift(struct sz_heap *heap, struct sz_heap_entry *entry, size_t place) {
  for (; place > 1 && precedes(entry, heap->entries[place / 2]); place /= 2)
    put(heap, heap->entries[place / 2], place);
  for (size_t child; (child = 2 * place) <= heap->count; place = child) {
    child += child < heap->count && precedes(heap->entries[child + 1], heap->entries[child]);
    if (!precedes(heap->entries[child], entry))
      break;
    put(heap, heap->entries[child], place);
  }
  put(heap, entry, place);
}

void sz_heap_set(struct sz_heap *heap, struct sz_heap_entry *entry, double key) {
  if (!entry->place) {
    entry->place = ++heap->count;
    entry->serial = heap->serials++;
  }
  if (heap->count >= heap->room) {
    heap->room = 2 * heap->count;
    heap->entries = reallocarray(heap->entries, heap->room, sizeof(struct sz_heap_entry *));
    if (!heap->entries)
      sz_fail("out of memory");
  }
  entry->key = key;
  sift(heap, entry, entry->place);
}

void sz_heap_remove(struct sz_heap *heap, struct sz_heap_entry *entry) {
  struct sz_heap_entry *last = heap->entries[heap->count--];
  if (last != entry)
    sift(heap, last, entry->place);
  entry->place = 0;
}
