#include "common/handle_table.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { STEPS = 20000 };

/* Against a plain list, through growth and with keys that repeat. */
static void gives_the_oldest_entry_of_a_key(void **state) {
  (void)state;
  static struct sz_entry entries[STEPS];
  static bool is_inside[STEPS];
  struct sz_handle_table table = {0};
  unsigned seed = 1;
  for (int step = 0; step < STEPS; step++) {
    uint64_t key = (uint64_t)(rand_r(&seed) % 700) << 6;
    if (rand_r(&seed) % 3) {
      assert_true(is_inside[step] = sz_table_insert(&table, &entries[step], key));
      continue;
    }
    int oldest = 0;
    while (oldest < step && !(is_inside[oldest] && entries[oldest].key == key))
      oldest++;
    const struct sz_entry *expected = oldest < step ? &entries[oldest] : NULL;
    assert_ptr_equal(sz_table_find(&table, key), expected);
    assert_ptr_equal(sz_table_remove(&table, key), expected);
    is_inside[oldest] = false;
  }
  free(table.buckets);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(gives_the_oldest_entry_of_a_key)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
