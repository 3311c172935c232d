/* What the members of a layout do together in one sample. */
#ifndef SZ_ACTIONS_H
#define SZ_ACTIONS_H

#include "fullnode/layout.h"

enum sz_action_kind {
  SZ_NO_DATA,
  SZ_VECTOR, /* the size is that of the whole buffer */
  SZ_BLOCKS, /* the size is that of one rank's block */
  SZ_RING,
  SZ_PAIRS,
  SZ_LOCAL, /* no message: what a collective does between them */
};

struct sz_buffers {
  char *outgoing;
  char *incoming;
};

struct sz_action {
  const char *name;
  enum sz_action_kind kind;
  void (*run)(const struct sz_layout *layout, struct sz_buffers buffers, int bytes);
};

enum { SZ_ACTION_COUNT = 13 };
extern const struct sz_action SZ_ACTIONS[SZ_ACTION_COUNT];

/* The messages that a rank sends in one ring or one stream; else 1. */
int sz_action_steps(const struct sz_action *action, int bytes);

/* What each of the two buffers must hold. */
double sz_action_bytes(const struct sz_action *action, const struct sz_layout *layout, int bytes);

#endif
