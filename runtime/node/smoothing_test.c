#include "node/smoothing.h"

#include <math.h>
#include <stdlib.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum { RANKS = 64, STEPS = 30, SEEDS = 5 };

static const double KERNEL_S = 30e-6, WORK_S = 10e-3;

/* It changes between two speeds, and is noisy at the slower one. */
struct machine {
  double slowdown, noise, sensitivity;
  unsigned short generator[3];
  int is_slow;
};

static double deviate(struct machine *machine) {
  double radius = sqrt(-2 * log(1 - erand48(machine->generator)));
  return radius * cos(2 * M_PI * erand48(machine->generator));
}

static double pace(struct machine *machine) {
  double spread = machine->is_slow ? machine->noise : machine->noise / 8;
  return machine->is_slow * log(machine->slowdown) + spread * deviate(machine);
}

typedef double work_function(int rank, int step);

/* The time of steps that each wait for their slowest rank, over the true one. */
static double simulated_ratio(struct machine machine, work_function *work, int is_smoothed) {
  struct sz_smoothing *smoothing = sz_smoothing_new(RANKS, KERNEL_S);
  sz_smoothing_witness(smoothing, KERNEL_S);
  double simulated_s = 0, true_s = 0;
  for (int step = 0; step < STEPS; step++) {
    double slowest_s = 0, longest_s = 0;
    for (int rank = 0; rank < RANKS; rank++) {
      machine.is_slow ^= erand48(machine.generator) < 0.03;
      double time_s = WORK_S * work(rank, step) * exp(machine.sensitivity * pace(&machine));
      sz_smoothing_witness(smoothing, KERNEL_S * exp(pace(&machine)));
      slowest_s = fmax(slowest_s, is_smoothed ? sz_smoothed_s(smoothing, rank, 1, time_s) : time_s);
      longest_s = fmax(longest_s, WORK_S * work(rank, step));
    }
    simulated_s += slowest_s;
    true_s += longest_s;
  }
  return simulated_s / true_s;
}

static double mean_ratio(double slowdown, double noise, double sensitivity, work_function *work,
                         int is_smoothed) {
  double sum = 0;
  for (unsigned short seed = 0; seed < (unsigned short)SEEDS; seed++)
    sum += simulated_ratio((struct machine){slowdown, noise, sensitivity, {7, 8, seed}, 0}, work,
                           is_smoothed);
  return sum / SEEDS;
}

static double equal(int rank, int step) { return 1 + 0 * (rank + step); }
static double one_heavy(int rank, int step) { return rank == 5 + 0 * step ? 1.3 : 1; }
static double heavy_in_turns(int rank, int step) { return rank == 7 * step % RANKS ? 2 : 1; }
static double slightly_heavy_in_turns(int rank, int step) { return rank == step ? 1.1 : 1; }
static double growing(int rank, int step) { return 1 + 0.03 * step + 0 * rank; }

static void assert_near(double value, double expected, double tolerance) {
  if (fabs(value - expected) > tolerance)
    fail_msg("%g is not within %g of %g", value, tolerance, expected);
}

static void equal_work_stays_equal_on_a_machine_of_two_speeds(void **state) {
  (void)state;
  assert_true(mean_ratio(1.8, 0.1, 0.7, equal, 0) > 1.5);
  assert_near(mean_ratio(1.8, 0.1, 0.7, equal, 1), 1, 0.15);
}

static void true_imbalance_stays_on_that_machine(void **state) {
  (void)state;
  assert_near(mean_ratio(1.8, 0.1, 0.7, one_heavy, 1), 1, 0.06);
  assert_near(mean_ratio(1.8, 0.1, 0.7, heavy_in_turns, 1), 1, 0.06);
}

static void a_program_that_the_machine_does_not_slow_keeps_its_times(void **state) {
  (void)state;
  work_function *works[] = {equal, one_heavy, heavy_in_turns, slightly_heavy_in_turns, growing};
  for (size_t i = 0; i < sizeof works / sizeof *works; i++)
    assert_near(mean_ratio(1.8, 0.1, 0, works[i], 1), 1, 0.02);
}

static void a_quiet_machine_changes_little(void **state) {
  (void)state;
  assert_near(mean_ratio(1, 0.01, 1, slightly_heavy_in_turns, 1), 1, 0.02);
  assert_near(mean_ratio(1, 0.01, 1, growing, 1), 1, 0.03);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(equal_work_stays_equal_on_a_machine_of_two_speeds),
      cmocka_unit_test(true_imbalance_stays_on_that_machine),
      cmocka_unit_test(a_program_that_the_machine_does_not_slow_keeps_its_times),
      cmocka_unit_test(a_quiet_machine_changes_little),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
