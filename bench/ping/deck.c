#include "ping/deck.h"

#include <gsl/gsl_randist.h>
#include <math.h>

enum { MOUSE_BYTES = 2, FEWEST_MESSAGES = 3, MOST_SLOW_MESSAGES = 128 };

static const int MOST_MESSAGES[SZ_SERIES_KIND_COUNT] = {SZ_SERIES_MOST_MESSAGES, 128,
                                                        SZ_SERIES_MOST_MESSAGES, 64};

static const double SHARES[SZ_SERIES_KIND_COUNT] = {0.45, 0.25, 0.2, 0.1};

/* Above Linux's delayed acknowledgement of 40 ms, so that aggregation stops on the last rung. */
static const double LONGEST_RUNG_S = 0.06;

static void add(struct sz_decks *decks, const struct sz_ping_design *design,
                enum sz_series_kind kind, int size_bytes, double sleep_latencies) {
  double sleep_s = sleep_latencies * design->latency_s;
  double transfer_s = sz_pilot_one_way_s(&design->pilot, size_bytes) - design->pilot.one_way_s[0];
  double each_s = sleep_s + transfer_s + design->latency_s / 4;
  double span_s = fmin(design->budget_s / 40, LONGEST_RUNG_S);
  double most = MOST_MESSAGES[kind];
  if (sleep_latencies > 4) /* intervals rest on the number of series, not of messages */
    most = fmin(most, MOST_SLOW_MESSAGES);
  struct sz_deck *deck = &decks->of[kind];
  int card = deck->count++;
  deck->cards[card] =
      (struct sz_series_order){.kind = kind,
                               .card = card,
                               .size_bytes = size_bytes,
                               .messages = (int)fmax(fmin(span_s / each_s, most), FEWEST_MESSAGES),
                               .sleep_latencies = sleep_latencies,
                               .sleep_s = sleep_s,
                               .longest_s = span_s + sleep_s};
}

void sz_decks_fill(struct sz_decks *decks, const struct sz_ping_design *design) {
  *decks = (struct sz_decks){0};
  for (int size = 0; size < design->sizes.count; size++)
    for (int sleep = 0; sleep < design->sleeps.count; sleep++)
      add(decks, design, SZ_GRID, (int)design->sizes.values[size], design->sleeps.values[sleep]);
  double longest = fmin(LONGEST_RUNG_S, design->budget_s / 60) / design->latency_s;
  for (int rung = 0; rung < 12 && (rung == 0 || ldexp(longest, -2 * rung) >= 1); rung++)
    add(decks, design, SZ_TIMEOUT_LADDER, MOUSE_BYTES, ceil(ldexp(longest, -2 * rung)));
  for (int size = 2 * MOUSE_BYTES; size <= SZ_LARGEST_RUNG_BYTES; size *= 2)
    add(decks, design, SZ_BUFFER_LADDER, size, 0);
  for (int i = 0; i < design->sizes.count; i++) {
    double size = design->sizes.values[i];
    add(decks, design, SZ_LATE_RECEIVES, (int)size,
        ceil(8 * sz_pilot_one_way_s(&design->pilot, size) / design->latency_s));
  }
}

struct sz_series_order sz_decks_deal(struct sz_decks *decks, gsl_rng *generator) {
  int next = SZ_GRID;
  bool is_grid_covered = decks->of[SZ_GRID].dealt >= decks->of[SZ_GRID].count;
  for (int kind = 0; is_grid_covered && kind < SZ_SERIES_KIND_COUNT; kind++)
    if (decks->of[kind].cost_s / SHARES[kind] < decks->of[next].cost_s / SHARES[next])
      next = kind;
  struct sz_deck *deck = &decks->of[next];
  long card = deck->dealt++ % deck->count;
  if (card == 0)
    gsl_ran_shuffle(generator, deck->cards, (size_t)deck->count, sizeof *deck->cards);
  return deck->cards[card];
}

double sz_decks_cost_s(const struct sz_decks *decks) {
  double total_s = 0;
  for (int kind = 0; kind < SZ_SERIES_KIND_COUNT; kind++)
    total_s += decks->of[kind].cost_s;
  return total_s;
}
