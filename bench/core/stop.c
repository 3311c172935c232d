#include "core/stop.h"

#include "common/simulated.h"

#include <signal.h>
#include <stddef.h>
#include <unistd.h>

enum { GRACE_S = 5 };

static const struct {
  int number;
  const char *name;
} SIGNALS[] = {{SIGINT, "SIGINT"}, {SIGTERM, "SIGTERM"}, {SIGUSR1, "SIGUSR1"}};

enum { SIGNAL_COUNT = sizeof SIGNALS / sizeof *SIGNALS };

static volatile sig_atomic_t first_signal;

static void note_signal(int number) {
  if (first_signal)
    return;
  first_signal = number;
  alarm(GRACE_S);
}

static void give_up(int number) {
  (void)number;
  _exit(1);
}

static void handle(int number, void (*handler)(int)) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
  sigfillset(&action.sa_mask);
  sigaction(number, &action, NULL);
}

void sz_stop_listen(void) {
  if (SZ_SIMULATED)
    return;
  handle(SIGALRM, give_up);
  /* A write past `ulimit -f` then fails as on a full disk, and the message names the file. */
  handle(SIGXFSZ, SIG_IGN);
  for (int i = 0; i < SIGNAL_COUNT; i++)
    handle(SIGNALS[i].number, note_signal);
}

const char *sz_stop_signal(void) {
  for (int i = 0; i < SIGNAL_COUNT; i++)
    if (SIGNALS[i].number == first_signal)
      return SIGNALS[i].name;
  return NULL;
}
