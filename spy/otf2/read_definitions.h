/* What an archive's definitions say of its MPI ranks. */
#ifndef SZ_OTF2_READ_DEFINITIONS_H
#define SZ_OTF2_READ_DEFINITIONS_H

#include "common/handle_table.h"
#include "spy/otf2/archive.h"

#define SZ_DAMAGED "the archive is cut or damaged"

struct sz_location {
  struct sz_entry entry;
  uint64_t events;
  int thread; /* its place among those of its rank */
  OTF2_LocationGroupRef process;
  struct sz_location *next_thread;
};

struct sz_group {
  struct sz_entry entry;
  bool is_self;
  bool has_world_ranks; /* in the records that name a rank */
  uint32_t size;
  int members[];
};

struct sz_communicator_definition {
  struct sz_entry entry;
  uint32_t number;                  /* in the log */
  const struct sz_group *groups[2]; /* the second only in an intercommunicator */
  /* For the rank that is being read: */
  int seen_by, side, place;
  bool is_created;
  uint64_t uneven_collectives;
};

extern struct sz_archive_definitions {
  int ranks;
  double ns_per_tick;
  bool is_ours;
} sz_archive;

/* Fails unless the archive is a trace of an MPI program. */
void sz_definitions_read(OTF2_Reader *reader);

/* These fail for what the archive does not define. */
struct sz_location *sz_location(OTF2_LocationRef location);
struct sz_location *sz_main_thread(int rank);
const char *sz_host_of(int rank);

/* SZ_CALL_COUNT for a region that is none of the calls. */
enum sz_mpi_call sz_call_of(OTF2_RegionRef region);

struct sz_communicator_definition *sz_communicator_seen_by(int rank, OTF2_CommRef communicator);

/* The world rank of a peer that a record of that rank names. */
int sz_world_rank_of(const struct sz_communicator_definition *communicator, uint32_t peer);

static inline uint32_t sz_size_of(const struct sz_communicator_definition *communicator) {
  const struct sz_group *group = communicator->groups[communicator->side];
  return group->is_self ? 1 : group->size;
}

#endif
