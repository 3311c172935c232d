/* The command line of smpi-zoo-bench. */
#ifndef SZ_OPTIONS_H
#define SZ_OPTIONS_H

#include "core/grid.h"
#include "core/parse.h"

enum { SZ_ALL_SPARE_CORES = -1, SZ_AUTOMATIC_ROUNDS = -1, SZ_MOST_ROUNDS = 100 };

struct sz_options {
  const char *output;
  const char *only;         /* experiment names with commas between them; NULL for all */
  const char *patterns;     /* the same, for the patterns */
  const char *rank_hosts;   /* where the launcher was told to put the ranks, or NULL */
  const char *plan;         /* NULL to draw at random */
  double budget_s;          /* 0 until sz_run_open sets the default */
  double rest_s;            /* 0 for none */
  double precision_percent; /* 0 for no goal */
  int rounds;               /* of follow-ups, or SZ_AUTOMATIC_ROUNDS */
  unsigned long seed;
  int min_size_bytes;
  int max_size_bytes;
  int busy_cores; /* or SZ_ALL_SPARE_CORES */
  struct sz_grid_axis ping_sizes;
  struct sz_grid_axis ping_sleeps;
  int capture_payload_bytes;
  bool wants_captured_pass;
  bool wants_no_capture;
  bool wants_help;
  bool wants_option_list;
  bool wants_dry_run;
  bool wants_speed;
  bool wants_rdma;
  bool wants_triad;
  bool wants_probe;
  bool wants_cores;
  bool keeps_binding;
  bool has_seed;
};

/* Whether a list with commas, which may be NULL, holds this name. */
bool sz_list_names(const char *list, const char *name);

/* Whether --only names this experiment. */
bool sz_options_name(const struct sz_options *options, const char *experiment);

void sz_options_print_usage(void);
void sz_options_print_list(void);

/* Returns NULL, or a message about the first wrong argument that the caller frees. */
char *sz_options_parse(struct sz_options *options, int argc, char **argv);

#endif
