#include "schedules.h"

#include "common/fail.h"
#include "common/schedules/libraries.h"
#include "estimate.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Inside R, a failure of the shared code is an error of R. */
void sz_fail(const char *format, ...) {
  static char message[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  Rf_error("%s", message);
}

static SEXP describe(const struct sz_algorithm *row) {
  const char *names[] = {"operation",           "algorithm", "title",      "usual_from_bytes",
                         "usual_to_bytes",      "simgrid",   "most_ranks", "has_two_levels",
                         "two_levels_to_bytes", ""};
  SEXP list = PROTECT(Rf_mkNamed(VECSXP, names));
  double two_levels_to_bytes = sz_two_levels_to_bytes(row->operation);
  SET_VECTOR_ELT(list, 0, Rf_mkString(sz_operation_name(row->operation)));
  SET_VECTOR_ELT(list, 1, Rf_mkString(row->name));
  SET_VECTOR_ELT(list, 2, Rf_mkString(row->title));
  SET_VECTOR_ELT(list, 3, Rf_ScalarReal(row->usual_from_bytes));
  SET_VECTOR_ELT(list, 4, Rf_ScalarReal(row->usual_to_bytes > 0 ? row->usual_to_bytes : R_PosInf));
  SET_VECTOR_ELT(list, 5, row->simgrid ? Rf_mkString(row->simgrid) : Rf_ScalarString(NA_STRING));
  SET_VECTOR_ELT(list, 6, Rf_ScalarReal(row->most_ranks > 0 ? row->most_ranks : R_PosInf));
  SET_VECTOR_ELT(list, 7, Rf_ScalarLogical(sz_operation_has_two_levels(row->operation)));
  SET_VECTOR_ELT(list, 8, Rf_ScalarReal(two_levels_to_bytes > 0 ? two_levels_to_bytes : R_PosInf));
  UNPROTECT(1);
  return list;
}

SEXP list_algorithms(void) {
  SEXP head = PROTECT(Rf_cons(R_NilValue, R_NilValue)), last = head;
  for (enum sz_operation operation = 0; operation < SZ_OPERATION_COUNT; operation++)
    for (int number = 0; sz_algorithm_of(operation, number); number++)
      last = SETCDR(last, Rf_cons(describe(sz_algorithm_of(operation, number)), R_NilValue));
  UNPROTECT(1);
  return CDR(head);
}

static enum sz_operation operation_named(const char *name) {
  for (enum sz_operation operation = 0; operation < SZ_OPERATION_COUNT; operation++)
    if (!strcmp(name, sz_operation_name(operation)))
      return operation;
  sz_fail("%s is no collective", name);
}

SEXP estimate_schedules(SEXP parameters, SEXP nic_bytes_per_s, SEXP operations, SEXP algorithms,
                        SEXP nodes, SEXP ranks_per_node, SEXP bytes) {
  sz_parameters_read(CHAR(Rf_asChar(parameters)));
  SEXP results = PROTECT(Rf_allocMatrix(REALSXP, 3, Rf_length(operations)));
  for (R_xlen_t i = 0; i < XLENGTH(operations); i++) {
    R_CheckUserInterrupt();
    int node_count = INTEGER(nodes)[i], per_node = INTEGER(ranks_per_node)[i];
    struct sz_method method = sz_resolve_method(operation_named(CHAR(STRING_ELT(operations, i))),
                                                CHAR(STRING_ELT(algorithms, i)), REAL(bytes)[i],
                                                node_count * per_node, node_count);
    struct sz_estimate estimate =
        sz_estimate(method, node_count, per_node, REAL(bytes)[i], Rf_asReal(nic_bytes_per_s));
    REAL(results)[3 * i] = estimate.time_s;
    REAL(results)[3 * i + 1] = estimate.messages;
    REAL(results)[3 * i + 2] = estimate.link_bytes;
  }
  UNPROTECT(1);
  return results;
}
