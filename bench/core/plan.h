/* A plan: the samples to take, in order, as `operation,size_bytes` rows under that header. */
#ifndef SZ_PLAN_H
#define SZ_PLAN_H

struct sz_plan_row {
  int operation; /* an index into the names given to sz_plan_read */
  int size_bytes;
};

struct sz_plan {
  struct sz_plan_row *rows; /* the caller frees them */
  int count;
  int max_size_bytes;
};

/* Ends the run with a message if the file is missing or wrong. */
struct sz_plan sz_plan_read(const char *path, const char *const *names, int name_count);

#endif
