#include "core/machine.h"

#include "common/fail.h"
#include "common/simulated.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if defined(SZ_HAS_HWLOC) && !SZ_SIMULATED
/* A copy that comes with the MPI library is no system header, and would fill the screen. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"
#include <hwloc.h>
#include <hwloc/glibc-sched.h>
#pragma GCC diagnostic pop

/* Their lists, such as "mlx5_1:1,mlx5_2:1", start with the NIC that is used first. */
static bool is_named_by_user(const char *nic) {
  static const char *const variables[] = {"UCX_NET_DEVICES", "FI_VERBS_IFACE", "FI_TCP_IFACE",
                                          "OMPI_MCA_btl_tcp_if_include"};
  for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
    const char *list = getenv(variables[i]);
    if (list && strcspn(list, ":,") == strlen(nic) && strncmp(list, nic, strlen(nic)) == 0)
      return true;
  }
  return false;
}

/* How likely MPI is to use a device; 0 for what is no NIC. */
static int merit(hwloc_obj_t device) {
  hwloc_obj_osdev_type_t type = device->attr->osdev.type;
  if (type != HWLOC_OBJ_OSDEV_OPENFABRICS && type != HWLOC_OBJ_OSDEV_NETWORK)
    return 0;
  if (is_named_by_user(device->name))
    return 3;
  bool is_slingshot = strncmp(device->name, "hsn", strlen("hsn")) == 0;
  return type == HWLOC_OBJ_OSDEV_OPENFABRICS || is_slingshot ? 2 : 1;
}

static hwloc_obj_t find_nic(hwloc_topology_t topology) {
  hwloc_obj_t nic = NULL;
  for (hwloc_obj_t device = NULL; (device = hwloc_get_next_osdev(topology, device));)
    if (merit(device) > (nic ? merit(nic) : 0))
      nic = device;
  return nic;
}

static hwloc_topology_t load_topology(void) {
  hwloc_topology_t topology;
  if (hwloc_topology_init(&topology) != 0)
    sz_fail("cannot start hwloc");
  hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
  hwloc_topology_set_io_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_IMPORTANT);
  /* These would wake the accelerators, and knock at X displays. */
  static const char *const needless[] = {"gl", "opencl", "cuda", "nvml", "rsmi", "levelzero"};
  for (size_t i = 0; i < sizeof needless / sizeof *needless; i++)
    hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, needless[i]);
  if (hwloc_topology_load(topology) != 0)
    sz_fail("hwloc cannot describe this node: build with HWLOC=no");
  return topology;
}

static void describe(struct sz_machine *machine) {
  hwloc_topology_t topology = load_topology();
  struct sz_hardware *hardware = &machine->hardware;
  hardware->numa_domains = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE);
  hwloc_obj_t nic = find_nic(topology);
  hwloc_obj_t around_nic = nic ? hwloc_get_non_io_ancestor_obj(topology, nic) : NULL;
  snprintf(hardware->nic, sizeof hardware->nic, "%s", nic ? nic->name : "");
  int depth = hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE);
  for (hwloc_obj_t found = NULL; hardware->cores < CPU_SETSIZE &&
                                 (found = hwloc_get_next_obj_by_depth(topology, depth, found));) {
    struct sz_core *core = &machine->cores[hardware->cores++];
    hwloc_obj_t socket = hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_PACKAGE, found);
    hwloc_cpuset_to_glibc_sched_affinity(topology, found->cpuset, &core->threads,
                                         sizeof core->threads);
    core->socket = socket ? (int)socket->logical_index : 0;
    core->is_near_nic = around_nic && hwloc_bitmap_intersects(found->cpuset, around_nic->cpuset);
  }
  hwloc_topology_destroy(topology);
}
#else
/* The number that one of the kernel's files about a thread starts with, or -1. */
static int first_number(size_t thread, const char *name) {
  char *path = sz_format("/sys/devices/system/cpu/cpu%zu/topology/%s", thread, name);
  FILE *file = fopen(path, "re");
  char line[32] = "-1";
  if (file) {
    (void)!fgets(line, sizeof line, file);
    fclose(file);
  }
  free(path);
  return (int)strtol(line, NULL, 10);
}

static void describe(struct sz_machine *machine) {
  size_t threads = (size_t)sysconf(_SC_NPROCESSORS_CONF);
  for (size_t thread = 0; thread < threads && thread < CPU_SETSIZE; thread++) {
    int sibling = first_number(thread, "thread_siblings_list");
    if (sibling < 0) /* offline */
      continue;
    int index = 0;
    while (index < machine->hardware.cores &&
           !CPU_ISSET((size_t)sibling, &machine->cores[index].threads))
      index++;
    machine->hardware.cores += index == machine->hardware.cores;
    CPU_SET(thread, &machine->cores[index].threads);
    machine->cores[index].socket = first_number(thread, "physical_package_id");
  }
}
#endif

struct sz_machine *sz_machine_read(void) {
  struct sz_machine *machine = sz_allocate(1, sizeof *machine);
  describe(machine);
  for (int i = 0; i < machine->hardware.cores; i++) {
    int first = 0;
    while (machine->cores[first].socket != machine->cores[i].socket)
      first++;
    machine->hardware.sockets += first == i;
  }
  return machine;
}

enum distance { AT_NIC, ON_ITS_SOCKET, ELSEWHERE, DISTANCES };

static enum distance distance(const struct sz_machine *machine, const struct sz_core *core) {
  const struct sz_core *end = machine->cores + machine->hardware.cores;
  const struct sz_core *nearest = machine->cores;
  while (nearest < end && !nearest->is_near_nic)
    nearest++;
  if (core->socket != (nearest < end ? nearest : machine->cores)->socket)
    return ELSEWHERE;
  return core->is_near_nic ? AT_NIC : ON_ITS_SOCKET;
}

int sz_machine_offer(const struct sz_machine *machine, const cpu_set_t *allowed,
                     struct sz_core *cores) {
  int count = 0;
  for (enum distance wanted = AT_NIC; wanted < DISTANCES; wanted++)
    for (int i = 0; i < machine->hardware.cores; i++) {
      struct sz_core core = machine->cores[i];
      CPU_AND(&core.threads, &core.threads, allowed);
      if (CPU_COUNT(&core.threads) > 0 && distance(machine, &core) == wanted)
        cores[count++] = core;
    }
  return count;
}

int sz_count_cores(const cpu_set_t *allowed) {
  struct sz_machine *machine = sz_machine_read();
  struct sz_core *cores = sz_allocate(CPU_SETSIZE, sizeof *cores);
  int count = sz_machine_offer(machine, allowed, cores);
  free(cores);
  free(machine);
  return count;
}

void sz_unbind(void) {
  cpu_set_t every_core;
  memset(&every_core, 0xff, sizeof every_core);
  sched_setaffinity(0, sizeof every_core, &every_core);
}

cpu_set_t sz_cores_of_job(void) {
  cpu_set_t bound;
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof bound, &bound);
  sz_unbind();
  sched_getaffinity(0, sizeof allowed, &allowed);
  sched_setaffinity(0, sizeof bound, &bound);
  return allowed;
}

void sz_read_kernel_id(char id[40], const char *fallback) {
  FILE *file = fopen("/proc/sys/kernel/random/boot_id", "re");
  if (!file || !fgets(id, 40, file))
    snprintf(id, 40, "%.39s", fallback);
  if (file)
    fclose(file);
  id[strcspn(id, "\n")] = '\0';
}
