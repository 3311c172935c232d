/* What the writer and the reader of OTF2 agree on.
 *
 * OTF2's own records lack much that a replay needs, such as the blocks of an uneven collective. A
 * call with such events therefore has each of them once more, as a value of the parameter
 * SZ_EVENT_PARAMETER, with its fields as attributes. Other tools pass them by. */
#ifndef SZ_OTF2_ARCHIVE_H
#define SZ_OTF2_ARCHIVE_H

#include "common/trace.h"

#include <otf2/otf2.h>

#define SZ_EVENT_PARAMETER "smpi-zoo event"

/* An attribute that is 0 is left out. The flags may also come with one of OTF2's own records. */
enum sz_field {
  SZ_FLAGS_FIELD,
  SZ_BYTES_FIELD,
  SZ_PEER_FIELD,
  SZ_TAG_FIELD,
  SZ_COMMUNICATOR_FIELD, /* OTF2's reference */
  SZ_REQUEST_FIELD,      /* OTF2's identifier, plus 1 */
  SZ_FIELD_COUNT
};

/* From now on, an error of the library ends the program with `failure` and the library's reason. */
void sz_fail_on_errors(const char *failure);

bool sz_is_rooted(OTF2_CollectiveOp operation);

/* The pattern of an operation that moves data; -1 for another. */
int sz_pattern_of(OTF2_CollectiveOp operation);
OTF2_CollectiveOp sz_operation_of(const struct sz_event *collective);

bool sz_is_probe(enum sz_mpi_call call);

#endif
