#include "spy/otf2/read_definitions.h"

#include "common/fail.h"
#include "spy/replayer/trace.h"

#include <stdlib.h>
#include <string.h>

/* A string, or the name that a definition stands for: a process stands for its host's. */
struct text {
  struct sz_entry entry;
  const char *text;
};

struct region {
  struct sz_entry entry;
  enum sz_mpi_call call;
};

struct sz_archive_definitions sz_archive;

static struct sz_handle_table strings, nodes, processes, locations, regions, groups, communicators;
static struct sz_location **threads, **main_threads;
static size_t thread_count;
static bool has_world;

static void *defined(const struct sz_handle_table *table, uint64_t reference) {
  void *found = sz_table_find(table, reference);
  if (!found)
    sz_fail(SZ_DAMAGED ": it uses something that it does not define");
  return found;
}

static void *define(struct sz_handle_table *table, uint64_t reference, size_t bytes) {
  struct sz_entry *entry = sz_allocate(1, bytes);
  sz_keep(table, entry, reference);
  return entry;
}

static const char *text_of(const struct sz_handle_table *table, uint64_t reference) {
  const struct text *found = sz_table_find(table, reference);
  return found ? found->text : "";
}

static OTF2_CallbackCode name(struct sz_handle_table *table, uint64_t reference, const char *text) {
  ((struct text *)define(table, reference, sizeof(struct text)))->text = text;
  return OTF2_CALLBACK_SUCCESS;
}

#pragma GCC diagnostic ignored "-Wunused-parameter" /* the library chooses them */
// NOLINTBEGIN(misc-unused-parameters)

static OTF2_CallbackCode on_ClockProperties(void *data, uint64_t ticks_per_s, uint64_t offset,
                                            uint64_t length, uint64_t date) {
  sz_archive.ns_per_tick = ticks_per_s ? 1e9 / (double)ticks_per_s : 0;
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_String(void *data, OTF2_StringRef self, const char *text) {
  return name(&strings, self, sz_format("%s", text));
}

/* A process may hang from a part of a node, such as a socket. */
static OTF2_CallbackCode on_SystemTreeNode(void *data, OTF2_SystemTreeNodeRef self,
                                           OTF2_StringRef title, OTF2_StringRef kind,
                                           OTF2_SystemTreeNodeRef parent) {
  static struct sz_handle_table within_nodes;
  bool is_part = sz_table_find(&within_nodes, parent);
  if (is_part || strcmp(text_of(&strings, kind), "node") == 0)
    name(&within_nodes, self, "");
  return name(&nodes, self, is_part ? text_of(&nodes, parent) : text_of(&strings, title));
}

static OTF2_CallbackCode on_LocationGroup(void *data, OTF2_LocationGroupRef self,
                                          OTF2_StringRef title, OTF2_LocationGroupType type,
                                          OTF2_SystemTreeNodeRef node,
                                          OTF2_LocationGroupRef creator) {
  return name(&processes, self, text_of(&nodes, node));
}

static OTF2_CallbackCode on_Location(void *data, OTF2_LocationRef self, OTF2_StringRef title,
                                     OTF2_LocationType type, uint64_t events,
                                     OTF2_LocationGroupRef process) {
  if (type != OTF2_LOCATION_TYPE_CPU_THREAD)
    return OTF2_CALLBACK_SUCCESS;
  struct sz_location *location = define(&locations, self, sizeof *location);
  location->events = events;
  location->process = process;
  threads = realloc(threads, (thread_count + 1) * sizeof(struct sz_location *));
  if (!threads)
    sz_fail("out of memory");
  threads[thread_count++] = location;
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_Region(void *data, OTF2_RegionRef self, OTF2_StringRef title,
                                   OTF2_StringRef canonical, OTF2_StringRef description,
                                   OTF2_RegionRole role, OTF2_Paradigm paradigm,
                                   OTF2_RegionFlag flags, OTF2_StringRef file, uint32_t from_line,
                                   uint32_t to_line) {
  const char *text = text_of(&strings, title);
  for (enum sz_mpi_call call = 0; text[0] == 'M' && call < SZ_CALL_COUNT; call++)
    if (strcmp(text, SZ_CALLS[call].name) == 0)
      ((struct region *)define(&regions, self, sizeof(struct region)))->call = call;
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_Group(void *data, OTF2_GroupRef self, OTF2_StringRef title,
                                  OTF2_GroupType type, OTF2_Paradigm paradigm, OTF2_GroupFlag flags,
                                  uint32_t size, const uint64_t *members) {
  if (paradigm != OTF2_PARADIGM_MPI)
    return OTF2_CALLBACK_SUCCESS;
  if (type == OTF2_GROUP_TYPE_COMM_LOCATIONS) {
    sz_archive.ranks = (int)size;
    main_threads = sz_allocate((size_t)size + 1, sizeof(struct sz_location *));
    for (uint32_t rank = 0; rank < size; rank++)
      main_threads[rank] = sz_location(members[rank]);
  }
  struct sz_group *group = define(&groups, self, sizeof *group + size * sizeof(int));
  group->is_self = type == OTF2_GROUP_TYPE_COMM_SELF;
  group->has_world_ranks = flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS;
  group->size = size;
  for (uint32_t i = 0; i < size; i++) {
    uint64_t rank = type == OTF2_GROUP_TYPE_COMM_LOCATIONS ? i : members[i];
    if (rank >= (uint64_t)sz_archive.ranks)
      sz_fail(SZ_DAMAGED ": a group has a rank that the program lacks");
    group->members[i] = (int)rank;
  }
  return OTF2_CALLBACK_SUCCESS;
}

static bool is_world(const struct sz_group *group) {
  for (uint32_t i = 0; i < group->size; i++)
    if (group->members[i] != (int)i)
      return false;
  return group->size == (uint32_t)sz_archive.ranks;
}

static OTF2_CallbackCode on_InterComm(void *data, OTF2_CommRef self, OTF2_StringRef title,
                                      OTF2_GroupRef one, OTF2_GroupRef other, OTF2_CommRef common,
                                      OTF2_CommFlag flags) {
  const struct sz_group *group = sz_table_find(&groups, one);
  if (!group) /* of another paradigm */
    return OTF2_CALLBACK_SUCCESS;
  struct sz_communicator_definition *made = define(&communicators, self, sizeof *made);
  made->groups[0] = group;
  made->groups[1] = sz_table_find(&groups, other);
  made->seen_by = SZ_NO_PEER;
  made->number = group->is_self ? SZ_SELF_COMMUNICATOR : SZ_SELF_COMMUNICATOR + 1 + self;
  if (!has_world && is_world(group)) {
    made->number = SZ_WORLD_COMMUNICATOR;
    has_world = true;
  }
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_Comm(void *data, OTF2_CommRef self, OTF2_StringRef title,
                                 OTF2_GroupRef group, OTF2_CommRef parent, OTF2_CommFlag flags) {
  return on_InterComm(data, self, title, group, OTF2_UNDEFINED_GROUP, parent, flags);
}

static OTF2_CallbackCode on_Parameter(void *data, OTF2_ParameterRef self, OTF2_StringRef title,
                                      OTF2_ParameterType type) {
  sz_archive.is_ours |= strcmp(text_of(&strings, title), SZ_EVENT_PARAMETER) == 0;
  return OTF2_CALLBACK_SUCCESS;
}

// NOLINTEND(misc-unused-parameters)

static void chain_threads(struct sz_location *last) {
  const struct sz_location *first = last;
  for (size_t i = 0; i < thread_count; i++)
    if (threads[i] != first && threads[i]->process == first->process && threads[i]->events > 0) {
      threads[i]->thread = last->thread + 1;
      last = last->next_thread = threads[i];
    }
}

#define LISTEN(kind) OTF2_GlobalDefReaderCallbacks_Set##kind##Callback(callbacks, on_##kind)

void sz_definitions_read(OTF2_Reader *reader) {
  OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New();
  LISTEN(ClockProperties), LISTEN(String), LISTEN(SystemTreeNode), LISTEN(LocationGroup);
  LISTEN(Location), LISTEN(Region), LISTEN(Group), LISTEN(Comm), LISTEN(InterComm);
  LISTEN(Parameter);
  OTF2_GlobalDefReader *definitions = OTF2_Reader_GetGlobalDefReader(reader);
  OTF2_Reader_RegisterGlobalDefCallbacks(reader, definitions, callbacks, NULL);
  OTF2_GlobalDefReaderCallbacks_Delete(callbacks);
  uint64_t promised = 0, count = 0;
  OTF2_Reader_GetNumberOfGlobalDefinitions(reader, &promised);
  OTF2_Reader_ReadGlobalDefinitions(reader, definitions, promised + 1, &count);
  if (count != promised || sz_archive.ns_per_tick == 0)
    sz_fail(SZ_DAMAGED ": its definitions are not whole");
  if (sz_archive.ranks == 0)
    sz_fail("it is no trace of an MPI program: it defines no ranks");
  for (int rank = 0; rank < sz_archive.ranks; rank++)
    chain_threads(main_threads[rank]);
}

struct sz_location *sz_location(OTF2_LocationRef location) {
  return defined(&locations, location);
}

struct sz_location *sz_main_thread(int rank) {
  return main_threads[rank];
}

const char *sz_host_of(int rank) { return text_of(&processes, main_threads[rank]->process); }

enum sz_mpi_call sz_call_of(OTF2_RegionRef region) {
  const struct region *known = sz_table_find(&regions, region);
  return known ? known->call : SZ_CALL_COUNT;
}

struct sz_communicator_definition *sz_communicator_seen_by(int rank, OTF2_CommRef communicator) {
  struct sz_communicator_definition *found = defined(&communicators, communicator);
  if (found->seen_by == rank)
    return found;
  found->seen_by = rank;
  found->is_created = found->number <= SZ_SELF_COMMUNICATOR;
  found->uneven_collectives = 0;
  found->side = found->place = 0;
  for (int side = 0; side < 2 && found->groups[side]; side++)
    for (uint32_t i = 0; i < found->groups[side]->size; i++)
      if (found->groups[side]->members[i] == rank) {
        found->side = side;
        found->place = (int)i;
      }
  return found;
}

int sz_world_rank_of(const struct sz_communicator_definition *communicator, uint32_t peer) {
  const struct sz_group *group =
      communicator->groups[communicator->groups[1] ? !communicator->side : 0];
  if (group->is_self)
    return communicator->seen_by;
  if (peer >= (group->has_world_ranks ? (uint32_t)sz_archive.ranks : group->size))
    sz_fail(SZ_DAMAGED ": a message names a rank that its communicator lacks");
  return group->has_world_ranks ? (int)peer : group->members[peer];
}
