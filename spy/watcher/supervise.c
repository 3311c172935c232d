#include "spy/watcher/supervise.h"

#include "spy/record.h"
#include "spy/watcher/environment.h"
#include "spy/watcher/text.h"
#include "spy/watcher/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_RUN = 126, NOT_FOUND = 127 }; /* as in the shell */

static sigset_t first_mask;
static struct sigaction first_child_action;

static _Noreturn void become_command(char **command) {
  const char *linked = getenv(SZ_PROGRAM_VARIABLE);
  char *program = sz_format("%s", linked ? linked : command[0]);
  unsetenv(SZ_PROGRAM_VARIABLE);
  unsetenv(SZ_OUTPUT_VARIABLE);
  sigaction(SIGCHLD, &first_child_action, NULL);
  sigprocmask(SIG_SETMASK, &first_mask, NULL);
  execvp(program, command);
  int error = errno;
  sz_say("cannot run %s: %s", program, strerror(error));
  _exit(error == ENOENT ? NOT_FOUND : CANNOT_RUN);
}

/* All but those of job control, by which the shell stops the spy with the command. */
static sigset_t block_signals(void) {
  sigset_t signals;
  sigfillset(&signals);
  sigdelset(&signals, SIGTSTP);
  sigdelset(&signals, SIGTTIN);
  sigdelset(&signals, SIGTTOU);
  sigprocmask(SIG_BLOCK, &signals, &first_mask);
  sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &first_child_action);
  return signals;
}

static struct sz_outcome relay_signals(int pid, const sigset_t *signals) {
  struct sz_outcome outcome = {0};
  while (wait4(pid, &outcome.status, WNOHANG, &outcome.usage) == 0) {
    siginfo_t info;
    /* The terminal's signals reach the command by themselves; ours come from a failed write. */
    if (sigwaitinfo(signals, &info) > 0 && info.si_signo != SIGCHLD && info.si_pid != getpid() &&
        (info.si_code != SI_KERNEL || (info.si_signo == SIGHUP && getsid(0) == getpid())))
      kill(pid, info.si_signo);
  }
  return outcome;
}

static _Noreturn void end_like(int status) {
  if (WIFEXITED(status))
    exit(WEXITSTATUS(status));
  sigset_t fatal;
  sigemptyset(&fatal);
  sigaddset(&fatal, WTERMSIG(status));
  prctl(PR_SET_DUMPABLE, 0); /* a core file of ours would replace the program's */
  signal(WTERMSIG(status), SIG_DFL);
  raise(WTERMSIG(status));
  sigprocmask(SIG_UNBLOCK, &fatal, NULL);
  exit(128 + WTERMSIG(status));
}

/* A launcher learns of a rank's death when its pipes and sockets close. */
static void close_unless_kept(const char *path, void *data) {
  const struct sz_watching *watching = data;
  int file = (int)strtol(strrchr(path, '/') + 1, NULL, 10);
  struct stat about;
  if (file > STDERR_FILENO && file != watching->outcomes && file != watching->farewells &&
      fstat(file, &about) == 0 && !S_ISDIR(about.st_mode))
    close(file);
}

static int open_farewells(const struct sz_launch *launch) {
  char *path = sz_launch_path(launch, "fifo");
  int fifo = mkfifo(path, 0600) == 0 ? open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1;
  free(path);
  return fifo;
}

void sz_supervise(const struct sz_spy_options *options) {
  sigset_t signals = block_signals();
  struct sz_launch launch = sz_launch_find(options->output);
  int outcomes[2];
  if (!sz_launch_enter(&launch) || pipe2(outcomes, O_CLOEXEC) != 0) {
    if (launch.rank <= 0)
      sz_say("warning: nothing is logged: cannot write in %s: %s", launch.output, strerror(errno));
    become_command(options->command);
  }
  struct sz_watching watching = {.launch = &launch,
                                 .command = options->command,
                                 .outcomes = outcomes[0],
                                 .farewells = open_farewells(&launch),
                                 .is_live = options->is_live};
  if (options->is_folded)
    sz_environment_fold();
  sz_environment_set(&launch, options->trace_bytes, options->is_live);
  watching.pid = fork();
  if (watching.pid == 0)
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* the one signal that cannot be relayed */
  if (watching.pid <= 0)
    become_command(options->command);
  int watcher = fork();
  if (watcher == 0) {
    setsid();
    sz_visit_files("/proc/self/fd", "*", close_unless_kept, &watching);
    sz_watch(&watching);
    _exit(0);
  }
  struct sz_outcome outcome = relay_signals(watching.pid, &signals);
  (void)!write(outcomes[1], &outcome, sizeof outcome);
  if (watcher > 0)
    waitpid(watcher, NULL, 0);
  end_like(outcome.status);
}
