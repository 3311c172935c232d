/* SimGrid says why it aborts in a log file, which abort() does not flush. */
#include <signal.h>
#include <stdio.h>

static void flush_files(int signal) {
  (void)signal;
  fflush(NULL); /* NOLINT(bugprone-signal-handler,cert-sig30-c): the process is lost anyway */
}

__attribute__((constructor)) static void keep_last_words(void) {
  sigaction(SIGABRT, &(struct sigaction){.sa_handler = flush_files}, NULL);
}
