#include "node/threads.h"

#include "accounting/account.h"
#include "common/fail.h"
#include "common/parameters.h"
#include "kernel/relink.h"

#include <dlfcn.h>
#include <pthread.h>
#include <simgrid/actor.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Shorter laps are not worth a system call for each thread, or a file. */
static const double SHORTEST_SHARED_S = 2e-6, SHORTEST_QUEUED_S = 1e-3;

/* The threads of these libraries serve whichever rank runs. */
static const char *const POOLS[] = {"omp", "blas", "blis", "mkl", "tbb"};

static const aid_t ANY_RANK = -1;

struct thread {
  void *(*start)(void *);
  void *argument;
  aid_t owner;
  pthread_t handle;
  clockid_t clock;
  pid_t id; /* 0 until it runs */
  bool has_ended, is_joined;
  double used_s, queued_s;           /* final, once it has ended */
  double seen_used_s, seen_queued_s; /* at the last look */
  double background_s,
      could_overlap_s; /* its work outside its rank's laps; the rank's time in MPI */
  struct thread *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct thread *_Atomic threads;
static _Thread_local struct thread *self;

/* A lap has a stage from the start of a rank's first thread to the join of its last, and others
 * before and after. Stages do not overlap. */
static struct {
  bool is_open;
  struct sz_lap staged; /* the lap at the end of the last stage */
  double helped_s, added_s, queued_s;
} lap_so_far;

static int (*real_create)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
static int (*real_join)(pthread_t, void **);

bool sz_threads_is_helper(void) { return self; }

static double cores(void) { return sz_parameters->threads.cores; }

static bool serves(const struct thread *thread, aid_t actor) {
  return thread->owner == actor || thread->owner == ANY_RANK;
}

/* What the thread has worked for this stage, which lasted `wall_s`. */
static double take_work_s(struct thread *thread, double wall_s) {
  if (!thread->id)
    return 0;
  double used_s = thread->has_ended ? thread->used_s : sz_read_clock(thread->clock);
  double work_s = used_s - thread->seen_used_s;
  thread->seen_used_s = used_s;
  if (work_s > 0 && wall_s > SHORTEST_QUEUED_S) {
    double queued_s = thread->has_ended ? thread->queued_s : sz_queued_s(thread->id);
    lap_so_far.queued_s += queued_s - thread->seen_queued_s;
    thread->seen_queued_s = queued_s;
  }
  if (thread->is_joined) {
    sz_account_unseen_work(-thread->background_s);
    return fmax(work_s + thread->background_s - thread->could_overlap_s, 0);
  }
  double background_s = thread->owner == ANY_RANK ? 0 : fmax(work_s - wall_s, 0);
  thread->background_s += background_s;
  sz_account_unseen_work(background_s);
  return fmin(work_s, wall_s);
}

/* What the rank's own thread works beyond the busiest other one is serial. */
static void end_stage(struct sz_lap lap) {
  double own_s = lap.own_s - lap_so_far.staged.own_s, sum_s = 0, longest_s = 0;
  aid_t actor = sg_actor_self_get_pid();
  pthread_mutex_lock(&lock);
  struct thread *kept = NULL;
  for (struct thread *thread = threads, *next; thread; thread = next) {
    next = thread->next;
    bool is_ours = serves(thread, actor);
    double work_s = is_ours ? take_work_s(thread, lap.wall_s - lap_so_far.staged.wall_s) : 0;
    sum_s += work_s;
    longest_s = fmax(longest_s, work_s);
    if (is_ours && thread->is_joined) {
      free(thread);
    } else {
      thread->next = kept;
      kept = thread;
    }
  }
  threads = kept;
  pthread_mutex_unlock(&lock);
  double shared_s = fmin(own_s, longest_s);
  lap_so_far.helped_s += sum_s;
  lap_so_far.added_s += fmax(longest_s, (sum_s + shared_s) / cores()) - shared_s;
  lap_so_far.staged = lap;
}

/* The stage ends if the calling rank has no thread of its own at work. */
static void end_stage_if_alone(void) {
  if (self || !lap_so_far.is_open)
    return;
  aid_t actor = sg_actor_self_get_pid();
  bool is_alone = true;
  pthread_mutex_lock(&lock);
  for (const struct thread *thread = threads; thread; thread = thread->next)
    is_alone = is_alone && (thread->owner != actor || thread->is_joined);
  pthread_mutex_unlock(&lock);
  if (is_alone)
    end_stage(sz_stopwatch_read());
}

void sz_threads_resume(double away_s) {
  lap_so_far.is_open = true;
  if (!threads || cores() < 2)
    return;
  aid_t actor = sg_actor_self_get_pid();
  pthread_mutex_lock(&lock);
  for (struct thread *thread = threads; thread; thread = thread->next)
    thread->could_overlap_s += thread->owner == actor ? away_s : 0;
  pthread_mutex_unlock(&lock);
}

/* Threads that take turns, as under a lock, gain nothing. Here k that could all run are runnable
 * (k + 1) / 2 at a time at least, which is when one core runs them one after the other. */
static double most_gain(struct sz_lap lap) {
  double runnable_s = lap.wall_s - lap.blocked_s + lap_so_far.helped_s + lap_so_far.queued_s;
  return lap_so_far.queued_s > 0 ? fmax(2 * runnable_s / lap.wall_s - 1, 1) : INFINITY;
}

struct sz_teamwork sz_threads_take(struct sz_lap lap) {
  if (threads && lap.wall_s > SHORTEST_SHARED_S)
    end_stage(lap);
  struct sz_teamwork team = {lap.own_s + lap_so_far.helped_s, lap.own_s + lap_so_far.added_s, 0};
  if (lap_so_far.helped_s > 0)
    team.span_s = fmax(team.span_s, team.work_s / most_gain(lap));
  if (lap.blocked_s > 0 || lap.children_s > 0) {
    double idle_s = fmax(lap.blocked_s - lap_so_far.helped_s - lap_so_far.queued_s, 0);
    double awaited_s = fmin(lap.children_s, idle_s);
    team.work_s += lap.children_s;
    team.span_s = fmax(team.span_s + awaited_s, team.work_s / cores());
    /* Threads also wait to be woken, and for the host of a virtual machine. */
    bool is_unexplained = lap_so_far.helped_s == 0 ||
                          (lap.wall_s > SHORTEST_QUEUED_S && idle_s > lap_so_far.helped_s / 2);
    team.waited_s = is_unexplained ? idle_s - awaited_s : 0;
  }
  memset(&lap_so_far, 0, sizeof lap_so_far);
  return team;
}

static void note_end(void *unused) {
  (void)unused;
  double queued_s = sz_queued_s(self->id);
  pthread_attr_t attributes;
  int state = PTHREAD_CREATE_JOINABLE;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getdetachstate(&attributes, &state);
    pthread_attr_destroy(&attributes);
  }
  pthread_mutex_lock(&lock);
  self->used_s = sz_read_clock(CLOCK_THREAD_CPUTIME_ID);
  self->queued_s = queued_s;
  self->has_ended = true;
  self->is_joined = state == PTHREAD_CREATE_DETACHED;
  pthread_mutex_unlock(&lock);
}

static void *run_thread(void *subject) {
  self = subject;
  pthread_mutex_lock(&lock);
  pthread_getcpuclockid(pthread_self(), &self->clock);
  self->id = gettid();
  pthread_mutex_unlock(&lock);
  void *result = NULL;
  pthread_cleanup_push(note_end, NULL);
  result = self->start(self->argument);
  pthread_cleanup_pop(1);
  return result;
}

static bool is_of_pool(const void *code) {
  Dl_info place;
  const char *name = dladdr(code, &place) ? strrchr(place.dli_fname, '/') : NULL;
  for (size_t i = 0; name && i < sizeof POOLS / sizeof *POOLS; i++)
    if (strncmp(name, "/lib", 4) == 0 && strstr(name, POOLS[i]))
      return true;
  return false;
}

static int create_thread(pthread_t *handle, const pthread_attr_t *attributes,
                         void *(*start)(void *), void *argument) {
  aid_t owner = self ? self->owner : sg_actor_self() ? sg_actor_self_get_pid() : 0;
  if (owner == 0) /* SimGrid's own */
    return real_create(handle, attributes, start, argument);
  if (is_of_pool(start))
    owner = ANY_RANK;
  else
    end_stage_if_alone();
  struct thread *thread = sz_allocate(1, sizeof *thread);
  *thread = (struct thread){.start = start, .argument = argument, .owner = owner};
  pthread_mutex_lock(&lock);
  int error = real_create(handle, attributes, run_thread, thread);
  if (error) {
    free(thread);
  } else {
    thread->handle = *handle;
    thread->next = threads;
    threads = thread;
  }
  pthread_mutex_unlock(&lock);
  return error;
}

static int join_thread(pthread_t handle, void **result) {
  int error = real_join(handle, result);
  bool is_known = false;
  pthread_mutex_lock(&lock);
  for (struct thread *thread = threads; thread && !error; thread = thread->next)
    if (thread->has_ended && pthread_equal(thread->handle, handle))
      is_known = thread->is_joined = true;
  pthread_mutex_unlock(&lock);
  if (is_known)
    end_stage_if_alone();
  return error;
}

void sz_threads_relink(void) {
  real_create = sz_relink_symbol("pthread_create", create_thread);
  real_join = sz_relink_symbol("pthread_join", join_thread);
}
