#include "core/binding.h"

#include <stdlib.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum { MOST_RANKS = 9 };

static struct sz_place places[MOST_RANKS];

static cpu_set_t threads(unsigned mask) {
  cpu_set_t set;
  CPU_ZERO(&set);
  for (size_t thread = 0; thread < 16; thread++)
    if (mask >> thread & 1)
      CPU_SET(thread, &set);
  return set;
}

static void assert_threads(const cpu_set_t *set, unsigned mask) {
  cpu_set_t wanted = threads(mask);
  assert_true(CPU_EQUAL(set, &wanted));
}

/* The node has two sockets of two NUMA domains of two cores; core N has threads N and N + 8.
 * eth0 is in the first domain, mlx5_0 in the last. */
static void plan(int count, unsigned first_mask, unsigned other_masks, bool may_bind) {
  struct sz_place *local[MOST_RANKS];
  for (int i = 0; i < count; i++) {
    places[i] = (struct sz_place){.cores = threads(i ? other_masks : first_mask)};
    local[i] = &places[i];
  }
  setenv("HWLOC_XMLFILE", "tests/machines/two-sockets.xml", 1);
  struct sz_machine *machine = sz_machine_read();
  sz_binding_plan(machine, local, count, may_bind);
  free(machine);
}

static void ranks_get_whole_cores_from_the_nic_outward(void **state) {
  (void)state;
  unsetenv("UCX_NET_DEVICES");
  plan(8, 0xffff, 0xffff, true);
  const int cores[] = {6, 7, 4, 5, 0, 1, 2, 3};
  for (int i = 0; i < 8; i++) {
    assert_threads(&places[i].cores, 0x101U << cores[i]);
    assert_int_equal(places[i].socket, cores[i] / 4);
  }
  assert_threads(&places[0].far_core, 0x808);
  struct sz_hardware hardware = places[7].hardware;
  assert_true(hardware.cores == 8 && hardware.sockets == 2 && hardware.numa_domains == 4);
  assert_string_equal(hardware.nic, "mlx5_0");
}

static void the_nic_that_the_user_names_wins(void **state) {
  (void)state;
  setenv("UCX_NET_DEVICES", "eth0,mlx5_0:1", 1);
  plan(2, 0xffff, 0xffff, true);
  unsetenv("UCX_NET_DEVICES");
  assert_threads(&places[0].cores, 0x101);
  assert_string_equal(places[0].hardware.nic, "eth0");
}

static void ranks_stay_inside_the_cores_of_the_job(void **state) {
  (void)state;
  plan(2, 0x0e, 0x0e, true);
  assert_threads(&places[0].cores, 0x02);
  assert_threads(&places[1].cores, 0x04);
  assert_threads(&places[1].far_core, 0);
}

static void oversubscribed_ranks_and_given_bindings_are_left(void **state) {
  (void)state;
  plan(9, 0xffff, 0xffff, true); /* sixteen threads are eight cores */
  assert_int_equal(places[0].binding, SZ_OVERSUBSCRIBED);
  assert_threads(&places[0].cores, 0xffff);
  plan(2, 0x0f, 0xf0, true);
  assert_int_equal(places[0].binding, SZ_GIVEN);
  assert_threads(&places[0].cores, 0x0f);
  plan(2, 0x0f, 0x0f, false);
  assert_threads(&places[1].cores, 0x0f);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(ranks_get_whole_cores_from_the_nic_outward),
      cmocka_unit_test(the_nic_that_the_user_names_wins),
      cmocka_unit_test(ranks_stay_inside_the_cores_of_the_job),
      cmocka_unit_test(oversubscribed_ranks_and_given_bindings_are_left)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
