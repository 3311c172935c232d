/* Buffers and datatypes for the replayed calls. Their content means nothing. */
#ifndef SZ_SPY_DATA_H
#define SZ_SPY_DATA_H

#include "spy/replayer/trace.h"

#include <mpi.h>

/* Refuses a size that an int cannot hold. */
int sz_count_of(int64_t bytes);

/* At least so much memory, which stays valid. `side` is SZ_EVENT_SHAPE_OUT or SZ_EVENT_SHAPE_IN;
 * all that is sent shares one buffer, and all that arrives another. */
char *sz_buffer(enum sz_action side, int64_t bytes);

/* A type with this spacing, whose size divides `bytes`. It is never freed. */
struct sz_element {
  MPI_Datatype type;
  int64_t bytes, extent_bytes;
};

struct sz_element sz_element_of(int64_t bytes, struct sz_spacing spacing);

struct sz_data {
  char *buffer;
  int count;
  MPI_Datatype type;
};

#define SZ_DATA(data) (data).buffer, (data).count, (data).type

/* So many bytes, in the shape that the trace gives this side of the event. The buffer has room for
 * `copies` of them. */
struct sz_data sz_data_of(const struct sz_trace *trace, const struct sz_event *event,
                          enum sz_action side, int64_t bytes, int copies);

#endif
