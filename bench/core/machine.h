/* A node's cores, sockets, NUMA domains and NIC. No MPI here. */
#ifndef SZ_MACHINE_H
#define SZ_MACHINE_H

#include <sched.h>
#include <stdbool.h>

struct sz_core {
  cpu_set_t threads; /* its hardware threads, by the kernel's numbers */
  int socket;
  bool is_near_nic;
};

/* Without hwloc, the domains are 0 and the NIC has no name. */
struct sz_hardware {
  int cores;
  int sockets;
  int numa_domains;
  char nic[32];
};

struct sz_machine {
  struct sz_hardware hardware;
  struct sz_core cores[CPU_SETSIZE];
};

/* The whole node, whatever this process may use of it. The caller frees it. */
struct sz_machine *sz_machine_read(void);

/* Fills `cores` with those that have an allowed thread, cut to such threads: first the NIC's, then
 * the rest of its socket, then the others. Returns their number. */
int sz_machine_offer(const struct sz_machine *machine, const cpu_set_t *allowed,
                     struct sz_core *cores);

/* How many cores have an allowed thread. */
int sz_count_cores(const cpu_set_t *allowed);

/* Lets the calling thread use every core of the job, whatever the launcher bound it to. */
void sz_unbind(void);
cpu_set_t sz_cores_of_job(void);

/* The same on all nodes that share a kernel and its cores, such as containers; else `fallback`. */
void sz_read_kernel_id(char id[40], const char *fallback);

#endif
