#include "spy/otf2/write_definitions.h"

#include "spy/watcher/text.h"

#include <stdlib.h>
#include <string.h>

enum { LOCATIONS_GROUP, WORLD_GROUP, SELF_GROUP };

struct place {
  struct sz_entry entry;
  uint32_t rank;
};

static uint32_t world_size;
static struct sz_handle_table communicators;
static struct sz_written_communicator *first, **last = &first;

static enum sz_mpi_call region_calls[SZ_CALL_COUNT];
static uint32_t region_count, regions_after[SZ_CALL_COUNT]; /* a call's region, plus 1 */

static struct location {
  int rank, thread;
  uint64_t events;
} * locations;
static size_t location_count;

static OTF2_GlobalDefWriter *writer;

static struct sz_written_communicator *add_communicator(uint32_t number) {
  struct sz_written_communicator *made = sz_allocate(1, sizeof *made);
  made->reference = (OTF2_CommRef)communicators.count;
  made->size = number == SZ_SELF_COMMUNICATOR ? 1 : world_size;
  sz_keep(&communicators, &made->entry, number);
  *last = made;
  last = &made->next;
  return made;
}

void sz_definitions_open(int ranks) {
  world_size = (uint32_t)ranks;
  add_communicator(SZ_WORLD_COMMUNICATOR);
  add_communicator(SZ_SELF_COMMUNICATOR);
}

const struct sz_written_communicator *sz_written_communicator(uint32_t number) {
  const struct sz_written_communicator *known = sz_table_find(&communicators, number);
  return known ? known : add_communicator(number);
}

void sz_define_communicator(const struct sz_trace *trace, const struct sz_event *creation) {
  if (sz_table_find(&communicators, creation->communicator))
    return;
  struct sz_written_communicator *made = add_communicator(creation->communicator);
  const struct sz_event *members = creation + 1;
  uint32_t count = 0;
  for (; members + count < trace->end && (members[count].action == SZ_EVENT_MEMBER ||
                                          members[count].action == SZ_EVENT_REMOTE_MEMBER);
       count++)
    made->remote_size += members[count].action == SZ_EVENT_REMOTE_MEMBER;
  made->size = count - made->remote_size;
  made->members = sz_allocate(count + 1, sizeof *made->members);
  struct place *places = sz_allocate(count + 1, sizeof *places);
  for (uint32_t i = 0; i < count; i++) {
    made->members[i] = members[i].peer == SZ_NO_PEER ? 0 : (uint64_t)members[i].peer;
    places[i].rank = i < made->size ? i : i - made->size;
    sz_keep(&made->places, &places[i].entry, made->members[i]);
  }
}

uint32_t sz_place_in(const struct sz_written_communicator *communicator, int world_rank) {
  const struct place *place = sz_table_find(&communicator->places, (uint64_t)world_rank);
  if (communicator->reference == SZ_SELF_COMMUNICATOR)
    return 0;
  return place ? place->rank : (uint32_t)world_rank;
}

OTF2_RegionRef sz_written_region(enum sz_mpi_call call) {
  if (!regions_after[call]) {
    region_calls[region_count] = call;
    regions_after[call] = ++region_count;
  }
  return regions_after[call] - 1;
}

void sz_define_location(int rank, int thread, uint64_t events) {
  locations = sz_resize(locations, location_count + 1, sizeof *locations);
  locations[location_count++] = (struct location){rank, thread, events};
}

static OTF2_StringRef string(const char *text) {
  static OTF2_StringRef count;
  OTF2_GlobalDefWriter_WriteString(writer, count, text);
  return count++;
}

static OTF2_StringRef numbered(const char *name, long number) {
  char text[64];
  snprintf(text, sizeof text, "%s %ld", name, number);
  return string(text);
}

static void write_processes(const struct sz_log *log) {
  OTF2_StringRef machine = string("machine"), node = string("node");
  OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 0, machine, machine,
                                           OTF2_UNDEFINED_SYSTEM_TREE_NODE);
  const char **hosts = sz_allocate(world_size, sizeof *hosts);
  for (uint32_t rank = 0, host_count = 0; rank < world_size; rank++) {
    const char *name = log->ranks[rank]->process.host;
    uint32_t host = host_count;
    while (host > 0 && strcmp(hosts[host - 1], name) != 0)
      host--;
    if (host == 0) {
      hosts[host_count] = name;
      host = ++host_count;
      OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, host, string(name), node, 0);
      OTF2_GlobalDefWriter_WriteSystemTreeNodeDomain(writer, host,
                                                     OTF2_SYSTEM_TREE_DOMAIN_SHARED_MEMORY);
    }
    OTF2_GlobalDefWriter_WriteLocationGroup(writer, rank, numbered("MPI Rank", rank),
                                            OTF2_LOCATION_GROUP_TYPE_PROCESS, host,
                                            OTF2_UNDEFINED_LOCATION_GROUP);
  }
  free(hosts);
  for (const struct location *one = locations; one < locations + location_count; one++)
    OTF2_GlobalDefWriter_WriteLocation(
        writer, sz_location_of(one->rank, one->thread), numbered("Thread", one->thread),
        OTF2_LOCATION_TYPE_CPU_THREAD, one->events, (uint32_t)one->rank);
}

static OTF2_RegionRole role_of(enum sz_mpi_call call) {
  switch (SZ_CALLS[call].kind) {
  case SZ_KIND_POINT:
    return OTF2_REGION_ROLE_POINT2POINT;
  case SZ_KIND_COLLECTIVE:
    return call == SZ_MPI_Barrier ? OTF2_REGION_ROLE_BARRIER : OTF2_REGION_ROLE_COLL_OTHER;
  case SZ_KIND_ONE_SIDED:
    return OTF2_REGION_ROLE_RMA;
  case SZ_KIND_FILE:
    return OTF2_REGION_ROLE_FILE_IO;
  default:
    return OTF2_REGION_ROLE_FUNCTION;
  }
}

static OTF2_GroupRef group(OTF2_GroupType type, uint32_t size, const uint64_t *members) {
  static OTF2_GroupRef count;
  OTF2_GlobalDefWriter_WriteGroup(writer, count, 0, type, OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE,
                                  size, members);
  return count++;
}

static void write_communicators(void) {
  uint64_t *world = sz_allocate(world_size, sizeof *world);
  for (uint32_t rank = 0; rank < world_size; rank++)
    world[rank] = rank;
  group(OTF2_GROUP_TYPE_COMM_LOCATIONS, world_size, world);
  group(OTF2_GROUP_TYPE_COMM_GROUP, world_size, world);
  group(OTF2_GROUP_TYPE_COMM_SELF, 0, NULL);
  free(world);
  for (const struct sz_written_communicator *one = first; one; one = one->next) {
    bool is_self = one->reference == SZ_SELF_COMMUNICATOR;
    OTF2_StringRef name = one == first ? string("MPI_COMM_WORLD")
                          : is_self    ? string("MPI_COMM_SELF")
                                       : numbered("Comm", one->reference);
    OTF2_GroupRef own = one->members ? group(OTF2_GROUP_TYPE_COMM_GROUP, one->size, one->members)
                        : is_self    ? SELF_GROUP
                                     : WORLD_GROUP;
    if (one->remote_size)
      OTF2_GlobalDefWriter_WriteInterComm(
          writer, one->reference, name, own,
          group(OTF2_GROUP_TYPE_COMM_GROUP, one->remote_size, one->members + one->size),
          OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
    else
      OTF2_GlobalDefWriter_WriteComm(writer, one->reference, name, own, OTF2_UNDEFINED_COMM,
                                     OTF2_COMM_FLAG_NONE);
  }
}

void sz_definitions_write(OTF2_Archive *archive, const struct sz_log *log, uint64_t length_ns) {
  static const char *const fields[SZ_FIELD_COUNT] = {"flags", "bytes",        "peer",
                                                     "tag",   "communicator", "request"};
  OTF2_Archive_OpenDefFiles(archive);
  for (const struct location *one = locations; one < locations + location_count; one++)
    OTF2_Archive_CloseDefWriter(
        archive, OTF2_Archive_GetDefWriter(archive, sz_location_of(one->rank, one->thread)));
  OTF2_Archive_CloseDefFiles(archive);
  writer = OTF2_Archive_GetGlobalDefWriter(archive);
  OTF2_GlobalDefWriter_WriteClockProperties(writer, 1000000000, 0, length_ns,
                                            OTF2_UNDEFINED_TIMESTAMP);
  OTF2_StringRef nothing = string(""), mpi = string("MPI");
  OTF2_GlobalDefWriter_WriteParadigm(writer, OTF2_PARADIGM_MPI, mpi, OTF2_PARADIGM_CLASS_PROCESS);
  write_processes(log);
  for (OTF2_RegionRef region = 0; region < region_count; region++) {
    OTF2_StringRef name = string(SZ_CALLS[region_calls[region]].name);
    OTF2_GlobalDefWriter_WriteRegion(writer, region, name, name, nothing,
                                     role_of(region_calls[region]), OTF2_PARADIGM_MPI,
                                     OTF2_REGION_FLAG_NONE, mpi, 0, 0);
  }
  write_communicators();
  for (OTF2_AttributeRef field = 0; field < SZ_FIELD_COUNT; field++)
    OTF2_GlobalDefWriter_WriteAttribute(writer, field, string(fields[field]), nothing,
                                        OTF2_TYPE_INT64);
  OTF2_GlobalDefWriter_WriteParameter(writer, 0, string(SZ_EVENT_PARAMETER),
                                      OTF2_PARAMETER_TYPE_INT64);
}
