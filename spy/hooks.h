/* The seam between the preloaded library, which knows no MPI, and the recorder that it loads for
 * the MPI library of the program. */
#ifndef SZ_SPY_HOOKS_H
#define SZ_SPY_HOOKS_H

#include "common/mpi_calls.h"

#include <stdbool.h>
#include <stdint.h>

#define SZ_EXPORTED __attribute__((visibility("default")))
/* The default model costs a function call at each access. */
#define SZ_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

typedef void (*sz_function)(void);

/* For functions that hand their arguments on, each as one word. */
#define SZ_WORD_PARAMETER(number) uintptr_t word##number
#define SZ_WORD(number) word##number
#define SZ_FORWARD(function, arity)                                                                \
  ((int (*)(SZ_LIST_##arity(SZ_WORD_PARAMETER)))(function))(SZ_LIST_##arity(SZ_WORD))

struct sz_hooks {
  sz_function real[SZ_CALL_COUNT]; /* the MPI library's */
  void (*announce_abort)(void);
  sz_function wrappers[SZ_CALL_COUNT];  /* the real one, unless the recorder has a wrapper */
  bool (*begin)(enum sz_mpi_call call); /* false: go to the real one, and skip `end` */
  void (*end)(enum sz_mpi_call call);
  void (*before_signal)(void); /* safe in a signal handler */
  void (*at_exit)(void);
  double (*mpi_s)(void);
};

/* The recorder's only export: reads the first two fields, and fills the rest. */
SZ_EXPORTED void sz_recorder_attach(struct sz_hooks *hooks);

#endif
