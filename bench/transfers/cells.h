/* The tests of the transfers experiment, and how one sample of them is taken. */
#ifndef SZ_CELLS_H
#define SZ_CELLS_H

#include "transfers/steps.h"
#include "zoo/pilot.h"

/* The tests of a topic are compared with each other, so they are taken together. */
enum sz_topic { SZ_WINDOWS, SZ_NONBLOCKING, SZ_PACKING, SZ_BUFFERED, SZ_FLOOD, SZ_TOPIC_COUNT };

enum { SZ_CELL_SIZE_COUNT = 9, SZ_LARGEST_CELL_BYTES = 9 << 20, SZ_MOST_CELLS = 16 };
enum { SZ_CELL_BUFFER_BYTES = 12 << 20 }; /* the span of the widest shape */

/* In increasing order. They lie between the powers of two, where libraries change protocol. */
extern const int SZ_CELL_SIZES[SZ_CELL_SIZE_COUNT];

struct sz_cell {
  const struct sz_test *test;
  int bytes;
  int block_bytes, stride_bytes; /* 0 for contiguous data */
  int steps;
  double away_s;
};

struct sz_cell_sample {
  double duration_s; /* of all the steps */
  int sent;          /* see sz_flood */
};

/* Both ranks of `comm` call these. The buffers must hold SZ_CELL_BUFFER_BYTES. */
void sz_cells_open(struct sz_step *step, MPI_Comm comm);
void sz_cells_close(struct sz_step *step);
struct sz_cell_sample sz_cell_take(struct sz_step *step, const struct sz_pilot *pilot,
                                   const struct sz_cell *cell);

/* Lists the cells of a topic at one size, and returns their number. `longest_s` bounds a flood. */
int sz_cells_list(const struct sz_step *step, const struct sz_pilot *pilot, enum sz_topic topic,
                  int bytes, double longest_s, struct sz_cell *cells);

const char *sz_test_name(const struct sz_test *test);
const struct sz_test *sz_test_named(const char *name);

#endif
