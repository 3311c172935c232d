/* A plan is a CSV file of one of two kinds, which its header tells apart:
 *   operation,size_bytes                        the very samples to take, in order;
 *   operation,from_bytes,to_bytes,samples,aim   follow-ups to mix with the random draws. */
#ifndef SZ_PLAN_H
#define SZ_PLAN_H

#include <stdbool.h>

enum sz_aim { SZ_AT_BREAKPOINT, SZ_AT_PIECE, SZ_AIM_COUNT, SZ_AT_RANDOM = SZ_AIM_COUNT };

extern const char *const SZ_AIM_NAMES[SZ_AIM_COUNT];

struct sz_plan_row {
  int operation; /* an index into the names given to sz_plan_read */
  int from_bytes;
  int to_bytes; /* included; the same as from_bytes for a single sample */
  int samples;
  enum sz_aim aim;
};

struct sz_plan {
  struct sz_plan_row *rows; /* the caller frees them */
  int count;
  int max_size_bytes;
  bool lists_follow_ups; /* then it may be empty */
};

/* Returns NULL, or why the file is missing or wrong; the caller frees it. */
char *sz_plan_read(struct sz_plan *plan, const char *path, const char *const *names,
                   int name_count);

#endif
