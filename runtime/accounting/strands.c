#include "accounting/strands.h"

#include "accounting/folder.h"
#include "accounting/pairs.h"
#include "common/fail.h"

#include <stdlib.h>

struct news {
  const void *topic;
  struct sz_moment moment;
  struct news *next;
};

static struct strand {
  struct sz_moment now, entered;
  double entered_s, left_s;
  double awaited_s; /* by other ranks, on the ideal network */
  struct news *news;
  bool is_inside, has_polled, is_meeting;
} * strands;

static struct sz_moment meeting;

void sz_strands_open(void) { strands = sz_allocate((size_t)sz_rank_count, sizeof *strands); }

void sz_strands_write(void) {
#define COLUMN(share, name) "," name "_s"
  FILE *file = sz_open_table("strands", "join,end_s,ideal_end_s,awaited_s" SZ_SHARES(COLUMN));
  for (const struct strand *own = strands; own < strands + sz_rank_count; own++) {
    fprintf(file, "%u,%.15g,%.15g,%.12g", own->now.join, own->now.date_s, own->now.ideal_s,
            own->awaited_s);
    for (int share = 0; share < SZ_SHARE_COUNT; share++)
      fprintf(file, ",%.12g", own->now.shares_s[share]);
    fputc('\n', file);
  }
  sz_close_file(file);
}

struct sz_moment *sz_strand(const struct sz_rank *rank) {
  return &strands[rank->number].now;
}

void sz_strand_start(const struct sz_rank *rank) {
  struct strand *own = &strands[rank->number];
  own->left_s = sz_rank_now(rank);
  own->now = sz_first_moment(rank->number, own->left_s);
}

/* The log ends each rank with a join. */
void sz_strand_end(const struct sz_rank *rank) {
  sz_moment_pass(sz_strand(rank), SZ_SHARE_LIBRARY, sz_rank_now(rank));
  sz_moment_join(sz_strand(rank), sz_strand(rank), rank->number);
}

void sz_strand_enter(const struct sz_rank *rank) {
  struct strand *own = &strands[rank->number];
  own->entered_s = sz_rank_now(rank);
  double computed_s = own->entered_s - own->left_s;
  if (computed_s > 0) {
    sz_moment_add(&own->now, SZ_SHARE_COMPUTING, computed_s);
    own->now.straggler = rank->number;
  }
  own->entered = own->now;
  own->is_inside = true;
  own->has_polled = false;
}

static void wait_for(const struct sz_rank *rank, const struct sz_moment *other) {
  struct sz_moment *own = sz_strand(rank);
  double waited_s = other->ideal_s - own->ideal_s;
  if (waited_s > 0 && other->straggler != rank->number) {
    strands[other->straggler].awaited_s += waited_s;
    sz_pair_waits(rank->number, other->straggler, waited_s);
  }
  sz_moment_join(own, other, rank->number);
}

double sz_strand_leave(const struct sz_rank *rank) {
  struct strand *own = &strands[rank->number];
  own->left_s = sz_rank_now(rank);
  if (own->is_meeting)
    wait_for(rank, &meeting);
  own->is_inside = own->is_meeting = false;
  if (!own->has_polled)
    sz_moment_pass(&own->now, SZ_SHARE_LIBRARY, own->left_s);
  return own->now.ideal_s - own->entered.ideal_s;
}

void sz_strand_poll(const struct sz_rank *rank) { strands[rank->number].has_polled = true; }

void sz_strand_await(const struct sz_rank *rank, const struct sz_moment *outcome) {
  if (!outcome->join)
    return;
  wait_for(rank, outcome);
  sz_strand(rank)->tariff = outcome->tariff;
  sz_moment_pay(sz_strand(rank), sz_rank_now(rank));
}

void sz_strand_attend(const struct sz_rank *rank, struct sz_moment *moment, double known_s) {
  const struct strand *own = &strands[rank->number];
  if (own->is_inside && own->entered_s > known_s)
    sz_moment_join(moment, &own->entered, rank->number);
}

static struct news **find_news(const struct sz_rank *rank, const void *topic) {
  struct news **place = &strands[rank->number].news;
  while (*place && (*place)->topic != topic)
    place = &(*place)->next;
  return place;
}

void sz_strand_tell(const struct sz_rank *rank, const void *topic, const struct sz_moment *news) {
  struct news **place = find_news(rank, topic);
  if (!*place)
    *place = sz_allocate(1, sizeof **place);
  (*place)->topic = topic;
  sz_moment_join(&(*place)->moment, news, rank->number);
}

void sz_strand_heed(const struct sz_rank *rank, const void *topic) {
  struct news **place = find_news(rank, topic), *news = *place;
  if (!news)
    return;
  *place = news->next;
  sz_strand_await(rank, &news->moment);
  free(news);
}

void sz_strand_meet(const struct sz_rank *rank) {
  strands[rank->number].is_meeting = true;
  sz_moment_join(&meeting, sz_strand(rank), rank->number);
}
