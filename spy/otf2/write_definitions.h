/* The definitions of an archive that is being written. They are gathered as the events go by. */
#ifndef SZ_OTF2_WRITE_DEFINITIONS_H
#define SZ_OTF2_WRITE_DEFINITIONS_H

#include "spy/otf2/archive.h"
#include "spy/replayer/trace.h"
#include "spy/watcher/log.h"

struct sz_written_communicator {
  struct sz_entry entry;
  OTF2_CommRef reference;
  uint32_t size, remote_size; /* the second group follows the first in `members` */
  uint64_t *members;          /* NULL for the whole world in its order, and for MPI_COMM_SELF */
  struct sz_handle_table places;
  struct sz_written_communicator *next;
};

void sz_definitions_open(int ranks);

/* One that was never created, such as a partitioned message's channel, is a copy of the world. */
const struct sz_written_communicator *sz_written_communicator(uint32_t number);
void sz_define_communicator(const struct sz_trace *trace, const struct sz_event *creation);

/* A world rank's rank in its group of the communicator. */
uint32_t sz_place_in(const struct sz_written_communicator *communicator, int world_rank);

OTF2_RegionRef sz_written_region(enum sz_mpi_call call);

/* The rank's own number is that of its main thread. */
static inline OTF2_LocationRef sz_location_of(int rank, int thread) {
  return (uint64_t)thread << 32 | (uint32_t)rank;
}

void sz_define_location(int rank, int thread, uint64_t events);

void sz_definitions_write(OTF2_Archive *archive, const struct sz_log *log, uint64_t length_ns);

#endif
