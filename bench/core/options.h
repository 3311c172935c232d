/* The command line of smpi-zoo-bench. */
#ifndef SZ_OPTIONS_H
#define SZ_OPTIONS_H

#include <stdbool.h>

enum { SZ_LARGEST_SIZE = 1 << 30 };

struct sz_options {
  const char *output;
  const char *only; /* experiment names with commas between them; NULL for all */
  const char *plan; /* NULL to draw at random */
  double budget_s;
  unsigned long seed;
  int min_size_bytes;
  int max_size_bytes;
  bool wants_help;
  bool wants_dry_run;
  bool has_seed;
};

extern const char SZ_USAGE[];

/* Returns NULL, or a message about the first wrong argument that the caller frees. */
char *sz_options_parse(struct sz_options *options, int argc, char **argv);

/* Reads "1500", "1e6", "64KiB" or "1.5 MB". False unless it is whole, from 0 to 1 GiB. */
bool sz_parse_size(const char *text, int *bytes);

#endif
