/* A window of one-sided communication, as each of its ranks has it. */
#ifndef SZ_WINDOW_H
#define SZ_WINDOW_H

#include "protocols/cohorts.h"

/* Accesses that a rank has started. */
struct sz_outstanding {
  int accesses;
  int buffers; /* of those, the ones that still need the origin's memory */
};

enum sz_lock { SZ_UNLOCKED, SZ_LOCKED, SZ_LOCKED_UNCHECKED };

/* What an origin knows of one target. */
struct sz_target {
  struct sz_outstanding outstanding;
  long posts; /* those that no MPI_Win_start has used yet */
  enum sz_lock lock;
  bool is_started;
};

struct sz_region {
  MPI_Aint from, to;
  struct sz_region *next;
};

struct sz_window {
  struct sz_cohort *cohort;
  int member;
  MPI_Group group;

  /* MPI_Win_get_attr points to these. */
  void *base;
  MPI_Aint bytes;
  int unit, flavor, model;

  void *allocated;
  struct sz_region *regions; /* of a dynamic window */

  /* As an origin. */
  struct sz_target *targets;
  struct sz_outstanding outstanding;
  bool is_fenced, is_started, has_locked_all;
  int locks;
  int lock_answers_due;

  /* As a target. */
  bool is_posted;
  long completions; /* negative while origins have not completed */
  int lock_holders;
  bool is_locked_exclusively;
  struct sz_lock_request *lock_queue;
};

struct sz_window_shape {
  int flavor;
  void *base;
  MPI_Aint bytes;
  int unit;
};

/* Both wait for all the ranks. */
struct sz_window *sz_window_open(const char *call, MPI_Comm comm, struct sz_window_shape shape);
void sz_window_close(struct sz_window *window);

static inline struct sz_window *sz_window_at(const struct sz_window *window, int member) {
  return ((struct sz_window **)window->cohort->shared)[member];
}

static inline struct sz_rank *sz_window_rank(const struct sz_window *window, int member) {
  return window->cohort->members[member].rank;
}

/* Whether this target must be inside MPI to serve accesses and locks. */
bool sz_window_waits_for(const struct sz_window *window, int target);

void sz_window_attach(struct sz_window *window, const void *base, MPI_Aint bytes);

/* False if no region starts there. */
bool sz_window_detach(struct sz_window *window, const void *base);

/* Whether the memory between these two addresses is the window's. */
bool sz_window_holds(const struct sz_window *window, MPI_Aint from, MPI_Aint to);

#endif
