#include "fork.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

SEXP fork_copy(void) {
  fflush(NULL);
  pid_t pid = fork();
#ifdef __linux__
  if (pid == 0)
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  return Rf_ScalarInteger(pid);
}

SEXP end_copy(void) {
  raise(SIGKILL);
  return R_NilValue;
}

SEXP await_copy(SEXP pid) {
  usleep(2000);
  return Rf_ScalarLogical(waitpid(Rf_asInteger(pid), NULL, WNOHANG) != 0);
}
