#include "fullnode/deck.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum { SIZES = 6, STALLED = 2 };

/* Two actions whose time is their size. Some samples of one cell stall: those whose bit is set. */
static struct sz_cell_deck measured(int passes, unsigned stalls) {
  struct sz_cell_deck deck = {0};
  for (int i = 0; i < 2 * SIZES; i++)
    sz_cell_deck_add(&deck, i / SIZES, 8 << 2 * (i % SIZES));
  gsl_rng *generator = gsl_rng_alloc(gsl_rng_mt19937);
  for (const struct sz_cell *cell; (cell = sz_cell_deck_next(&deck, passes, generator));) {
    bool stalls_now = cell == &deck.cells[STALLED] && (stalls >> cell->count & 1);
    sz_cell_deck_record(&deck, cell->bytes * (stalls_now ? 10 << cell->count : 1));
  }
  gsl_rng_free(generator);
  return deck;
}

static void expect_counts(int passes, unsigned stalls, int of_stalled) {
  struct sz_cell_deck deck = measured(passes, stalls);
  for (int i = 0; i < deck.count; i++)
    assert_int_equal(deck.cells[i].count, i == STALLED ? of_stalled : passes);
}

static void calm_cells_are_measured_once_in_each_pass(void **state) {
  (void)state;
  expect_counts(1, 0, 1);
  expect_counts(9, 0, 9);
}

static void a_stalled_cell_is_repeated_until_the_stall_is_outvoted(void **state) {
  (void)state;
  expect_counts(1, 1, 2);
  expect_counts(2, 1, 3);
  expect_counts(2, 2, 3);
  expect_counts(5, 4, 5);
}

static void a_cell_that_never_agrees_does_not_take_the_budget(void **state) {
  (void)state;
  expect_counts(10, ~0U, 10 + SZ_SETTLED_SAMPLES / 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(calm_cells_are_measured_once_in_each_pass),
      cmocka_unit_test(a_stalled_cell_is_repeated_until_the_stall_is_outvoted),
      cmocka_unit_test(a_cell_that_never_agrees_does_not_take_the_budget)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
