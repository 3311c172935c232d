/* An archive's collectives. OTF2 has only a rank's totals, and those of a non-blocking one only at
 * its end. So a first pass lists them, and the second takes each as it starts. */
#ifndef SZ_OTF2_READ_COLLECTIVES_H
#define SZ_OTF2_READ_COLLECTIVES_H

#include "spy/otf2/read_definitions.h"

struct sz_listed_collective {
  bool has_ended;
  OTF2_CollectiveOp operation;
  OTF2_CommRef communicator;
  uint32_t root;
  uint64_t sent, received;
  const struct sz_uneven_collective *all; /* the totals of every member */
};

/* Gives the place of a new one, in the order of the starts. */
size_t sz_list_collective(void);
struct sz_listed_collective *sz_listed_collective(size_t place);

/* After the first pass over this rank. */
void sz_pool_collectives(int rank);

const struct sz_listed_collective *sz_take_collective(void);

/* Passes its event and its blocks to `note`. Returns whether the blocks had to be estimated. */
bool sz_translate_collective(const struct sz_listed_collective *collective,
                             const struct sz_communicator_definition *communicator,
                             uint32_t request, void (*note)(struct sz_event));

#endif
