/* A process's memory and CPU use, read from /proc. Sampling never allocates, so that it can run
 * inside the measured process without moving its figures. The spy stores these structures. */
#ifndef SZ_USAGE_H
#define SZ_USAGE_H

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { SZ_SELF = 0, SZ_NO_RANK = -1, SZ_MOST_THREADS = 256, SZ_TASK_NAME_BYTES = 16 };

enum sz_ending { SZ_UNSEEN_END, SZ_EXITED, SZ_FINALIZED, SZ_ABORTED, SZ_MEASURED };
enum sz_thread_role { SZ_PROGRAM_THREAD, SZ_MAIN_THREAD, SZ_RUNTIME_THREAD, SZ_SPY_THREAD };

struct sz_memory {
  int64_t virtual_bytes;
  int64_t rss_bytes;
  int64_t virtual_max_bytes;
  int64_t rss_max_bytes;
  int64_t stack_max_bytes;
};

struct sz_thread {
  int32_t id;
  int32_t role;
  char name[SZ_TASK_NAME_BYTES];
  double wall_s;
  double cpu_s;
  double queued_s; /* ready to run, while another task had the core */
  double mpi_s;
  int32_t usual_core;
  int32_t usual_core_lead; /* its votes less those of other cores */
  int32_t samples;
  int32_t running_samples;
  int32_t polling_samples;    /* running, yet only waiting for MPI */
  int32_t main_waits_samples; /* running while the main thread slept or waited for MPI */
  bool is_alive;
  bool is_running;
  bool waits_for_mpi; /* the caller's to set, before sz_usage_tally */
  cpu_set_t cores;
};

struct sz_process {
  char host[72];
  char kernel[40]; /* the boot id: hosts that share it share their cores */
  char program[SZ_TASK_NAME_BYTES];
  int32_t pid;
  int32_t rank;
  int32_t ending;
  int32_t thread_count;
  double start_s; /* since boot */
  double wall_s;
  double cpu_s;
  struct sz_memory memory;
};

struct sz_usage {
  struct sz_process process;
  struct sz_thread threads[SZ_MOST_THREADS]; /* when full, ended ones with least CPU give way */
};

/* In these, `pid` may be SZ_SELF. They return false, and keep the last figures, once it is gone. */
bool sz_process_open(struct sz_process *process, int pid);
bool sz_process_sample(struct sz_process *process, int pid);
bool sz_memory_sample(struct sz_memory *memory, int pid); /* safe in a signal handler */
bool sz_usage_sample(struct sz_usage *usage, int pid);

/* Counts the states that the last sample found. */
void sz_usage_tally(struct sz_usage *usage);

/* The cores that any thread but the spy's may use. */
cpu_set_t sz_usage_cores(const struct sz_usage *usage);

/* As "0-3,8". */
void sz_print_cores(FILE *file, const cpu_set_t *cores);

/* Rows of resources.csv and threads.csv, without their line ends. */
extern const char SZ_RESOURCES_HEADER[];
extern const char SZ_THREADS_HEADER[];
void sz_print_resources(FILE *file, const struct sz_usage *usage);
void sz_print_thread(FILE *file, const struct sz_process *process, const struct sz_thread *thread);

#endif
