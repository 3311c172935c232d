#include "accounting/watchdog.h"

#include "accounting/account.h"
#include "common/fail.h"
#include "common/parameters.h"

#include <math.h>
#include <simgrid/engine.h>
#include <stdio.h>
#include <stdlib.h>

/* A spell is a run of polls, by any ranks, between which nothing else happened. */
static double polls, spell_from_s;
static long spell, packets_under_way;

static struct watched {
  long spell;
  double polling_s, polled_at_s;
  bool has_retired;
} * watched;

void sz_watchdog_open(void) { watched = sz_allocate((size_t)sz_rank_count, sizeof *watched); }

void sz_watchdog_calm(void) { polls = 0; }

void sz_watchdog_packets(int change) {
  packets_under_way += change;
  sz_watchdog_calm();
}

void sz_watchdog_retire(const struct sz_rank *rank) { watched[rank->number].has_retired = true; }

/* A rank is at work if it spent most of the spell outside its polls, or its last hundredth. */
static bool only_polls(const struct watched *own) {
  double now_s = simgrid_get_clock(), spell_s = now_s - spell_from_s;
  return own->spell == spell && own->polling_s > spell_s / 2 &&
         now_s - own->polled_at_s <= spell_s / 100;
}

static bool is_stuck(const struct sz_rank *rank) {
  const struct watched *own = &watched[rank->number];
  return own->has_retired || rank->is_waiting || only_polls(own);
}

static bool are_all_stuck(void) {
  for (int number = 0; number < sz_rank_count; number++)
    if (!is_stuck(&sz_ranks[number]))
      return false;
  return packets_under_way == 0;
}

void sz_watchdog_poll(double spent_s) {
  if (polls++ == 0) {
    spell++;
    spell_from_s = simgrid_get_clock();
  }
  struct watched *own = &watched[sz_self()->number];
  own->polling_s = (own->spell == spell ? own->polling_s : 0) + spent_s;
  own->polled_at_s = simgrid_get_clock() + spent_s;
  own->spell = spell;
  if (polls < sz_parameters->watchdog.polls)
    return;
  if (are_all_stuck()) {
    sz_account_endless_polls();
    fflush(NULL);
    _Exit(1);
  }
  sz_watchdog_calm();
}
