/* The recorder's start and end, with those of MPI. */
#include "common/processor_name.h"
#include "spy/recorder/wrappers.h"
#include "spy/remark.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* This is a symbol of the MPI library, named differently in each family. A recorder that was built
 * for another family, whose handles mean something else, therefore fails to load. */
SZ_EXPORTED MPI_Comm_copy_attr_function *const sz_recorder_family = MPI_COMM_DUP_FN;

/* The compiler checks the table's numbers of arguments against mpi.h. */
#define ZERO(number) 0
#define CHECK_ARITY(name, arity, kind)                                                             \
  _Static_assert(sizeof P##name(SZ_LIST_##arity(ZERO)) == sizeof(int), #name);
#pragma GCC diagnostic ignored "-Wnonnull"
SZ_LIBRARY_CALLS(CHECK_ARITY)

static int openings; /* of the world and of sessions */
static struct sz_usage before_init;
static void (*announce_abort)(void);

/* A forked child shares the mapping, but the record is its parent's. */
static bool owns_record(void) {
  return sz_recorder.record && sz_recorder.record->usage.process.pid == getpid();
}

static void mark_runtime_threads(struct sz_usage *usage) {
  for (int i = 0; i < usage->process.thread_count; i++) {
    bool is_new = true;
    for (int j = 0; j < before_init.process.thread_count; j++)
      is_new &= before_init.threads[j].id != usage->threads[i].id;
    if (is_new)
      usage->threads[i].role = SZ_RUNTIME_THREAD;
  }
}

/* For a world of one rank. The innermost launcher comes first, and says how many it started. */
static void check_launcher(void) {
  static const struct {
    const char *size;
    const char *name;
  } launchers[] = {{"OMPI_COMM_WORLD_SIZE", "Open MPI's launcher"},
                   {"PMI_SIZE", "a launcher for MPICH or Intel MPI"},
                   {"SLURM_STEP_NUM_TASKS", "srun"}};
  for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++) {
    const char *size = getenv(launchers[i].size);
    if (!size)
      continue;
    if (strtol(size, NULL, 10) < 2)
      return;
    char library[MPI_MAX_LIBRARY_VERSION_STRING];
    char subject[SZ_SUBJECT_BYTES];
    int length = 0;
    PMPI_Get_library_version(library, &length);
    library[strcspn(library, ",:\n")] = '\0';
    char *version = strstr(library, " Version");
    snprintf(subject, sizeof subject, "%s started %.9s processes of %.*s", launchers[i].name, size,
             version ? (int)(version - library) : 80, library);
    sz_remark_leave(SZ_WRONG_LAUNCHER, subject);
    return;
  }
}

static void name_library(void) {
  char library[MPI_MAX_LIBRARY_VERSION_STRING];
  int length = 0;
  PMPI_Get_library_version(library, &length);
  library[strcspn(library, "\n")] = '\0';
  for (char *tab; (tab = strchr(library, '\t'));)
    *tab = ' ';
  sz_remark_leave(SZ_LIBRARY_USED, library);
}

/* A launcher's or a script's command line does not tell which words are the program's. */
static void name_arguments(void) {
  FILE *file = fopen("/proc/self/cmdline", "re");
  char *words = NULL;
  size_t room = 0;
  ssize_t length = file ? getdelim(&words, &room, SZ_WORD_END, file) : 0;
  for (ssize_t i = 0; i < length; i++)
    if (!words[i])
      words[i] = SZ_WORD_END;
  if (length > 0)
    sz_remark_leave(SZ_ARGUMENTS, words);
  free(words);
  if (file)
    fclose(file);
}

static void describe_run(void) {
  name_library();
  name_arguments();
  sz_remark_leave(SZ_PROCESSOR_USED, sz_processor_name().text);
  if (getenv(SZ_FOLD_VARIABLE))
    sz_remark_leave(SZ_FOLDED, "yes");
}

static void create_record(void) {
  int rank = 0;
  int ranks = 0;
  PMPI_Group_rank(sz_world_group, &rank);
  PMPI_Group_size(sz_world_group, &ranks);
  if (ranks == 1)
    check_launcher();
  struct sz_record *record = sz_record_create(rank, ranks);
  if (!record)
    return;
  if (rank == 0)
    describe_run();
  sz_process_open(&record->usage.process, SZ_SELF);
  sz_usage_sample(&record->usage, SZ_SELF);
  mark_runtime_threads(&record->usage);
  record->usage.process.rank = rank;
  sz_recorder.record = record;
  sz_book_beginning();
  sz_ticks_start();
  record->origin_epoch_ns = sz_clock_ns(CLOCK_REALTIME);
  record->version = SZ_RECORD_VERSION;
  sz_recorder.is_logging = true;
  sz_sampler_start();
}

/* A program may open another session after it has closed its last one. */
static void start_logging(void) {
  if (!sz_recorder.record) {
    create_record();
    return;
  }
  sz_recorder.record->usage.process.ending = SZ_UNSEEN_END;
  sz_recorder.is_logging = true;
}

static void stop_logging(void) {
  if (--openings > 0)
    return;
  sz_caller->entered_ns = 0; /* this call lies outside the logged time */
  sz_sample_now();
  sz_recorder.is_logging = false;
  sz_recorder.record->usage.process.ending = SZ_FINALIZED;
  sz_trace_trim();
  sz_forget_datatypes();
  PMPI_Group_free(&sz_world_group);
}

static int open_world(int result) {
  if (result != MPI_SUCCESS)
    return result;
  int level = 0;
  PMPI_Query_thread(&level);
  sz_recorder.is_threaded |= level == MPI_THREAD_MULTIPLE;
  if (openings++ == 0) {
    PMPI_Comm_group(MPI_COMM_WORLD, &sz_world_group);
    start_logging();
  }
  return result;
}

int sz_wrap_MPI_Init(int *argc, char ***argv) {
  sz_usage_sample(&before_init, SZ_SELF);
  return open_world(SZ_REAL(MPI_Init)(argc, argv));
}

int sz_wrap_MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
  sz_usage_sample(&before_init, SZ_SELF);
  return open_world(SZ_REAL(MPI_Init_thread)(argc, argv, required, provided));
}

int sz_wrap_MPI_Finalize(void) {
  stop_logging();
  return SZ_REAL(MPI_Finalize)();
}

#if MPI_VERSION >= 4
/* Each session has a thread level of its own, so any may bring threads. */
int sz_wrap_MPI_Session_init(MPI_Info info, MPI_Errhandler handler, MPI_Session *session) {
  sz_usage_sample(&before_init, SZ_SELF);
  int result = SZ_REAL(MPI_Session_init)(info, handler, session);
  if (result != MPI_SUCCESS)
    return result;
  sz_recorder.is_threaded = true;
  if (openings++ == 0) {
    PMPI_Group_from_session_pset(*session, "mpi://WORLD", &sz_world_group);
    start_logging();
  }
  return result;
}

int sz_wrap_MPI_Session_finalize(MPI_Session *session) {
  stop_logging();
  return SZ_REAL(MPI_Session_finalize)(session);
}
#endif

int sz_wrap_MPI_Abort(MPI_Comm communicator, int code) {
  sz_recorder.record->usage.process.ending = SZ_ABORTED;
  sz_sample_now();
  announce_abort();
  return SZ_REAL(MPI_Abort)(communicator, code);
}

/* No lock is taken in these two: exit, too, may be called from a signal handler. */
static void before_signal(void) {
  int saved_errno = errno;
  if (owns_record())
    sz_memory_sample(&sz_recorder.record->usage.process.memory, SZ_SELF);
  errno = saved_errno;
}

static void at_exit(void) {
  if (!owns_record())
    return;
  struct sz_process *process = &sz_recorder.record->usage.process;
  sz_process_sample(process, SZ_SELF);
  if (process->ending == SZ_UNSEEN_END)
    process->ending = SZ_EXITED;
}

static double mpi_s(void) {
  if (!owns_record())
    return 0;
  sz_sample_load();
  return (double)sz_recorder.record->total.mpi_ns * 1e-9;
}

/* The build fails if a call lacks the wrapper that its kind promises. */
#define INSTALL(name, arity, kind) INSTALL_##kind(name)
#define INSTALL_LIFE(name) hooks->wrappers[SZ_##name] = (sz_function)sz_wrap_##name;
#define INSTALL_POINT INSTALL_LIFE
#define INSTALL_WAIT INSTALL_LIFE
#define INSTALL_POLL INSTALL_LIFE
#define INSTALL_COLLECTIVE INSTALL_LIFE
#define INSTALL_COMMUNICATOR INSTALL_LIFE
#define INSTALL_ONE_SIDED INSTALL_LIFE
#define INSTALL_FILE(name)
#define INSTALL_OTHER(name)

void sz_recorder_attach(struct sz_hooks *hooks) {
  SZ_LIBRARY_CALLS(INSTALL)
  sz_ticks_prepare();
  sz_recorder.real = hooks->real;
  announce_abort = hooks->announce_abort;
  hooks->begin = sz_begin_call;
  hooks->end = sz_end_call;
  hooks->before_signal = before_signal;
  hooks->at_exit = at_exit;
  hooks->mpi_s = mpi_s;
  if (getenv(SZ_FOLD_VARIABLE))
    sz_fold(hooks);
}
