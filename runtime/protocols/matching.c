#include "protocols/matching.h"

#include "common/fail.h"

#include <stdlib.h>

/* Both lists are in order of arrival, and each keeps the place where the next entry goes. */
static struct mailbox {
  struct sz_end *posted, **posted_end;
  struct sz_message *unexpected, **unexpected_end;
} * mailboxes;

void sz_matching_open(void) {
  mailboxes = sz_allocate((size_t)sz_rank_count, sizeof *mailboxes);
  for (struct mailbox *box = mailboxes; box < mailboxes + sz_rank_count; box++) {
    box->posted_end = &box->posted;
    box->unexpected_end = &box->unexpected;
  }
}

static bool fits(const struct sz_end *receive, const struct sz_message *message) {
  const struct sz_envelope *wanted = &receive->envelope;
  return wanted->context == message->envelope.context &&
         (wanted->source == MPI_ANY_SOURCE || wanted->source == message->envelope.source) &&
         (wanted->tag == MPI_ANY_TAG || wanted->tag == message->envelope.tag);
}

void sz_message_commit(struct sz_message *message) {
  if (message && message->canceller) {
    message->canceller->unmatched = NULL;
    message->canceller = NULL;
  }
}

void sz_matching_join(struct sz_end *receive, struct sz_message *message) {
  sz_message_commit(message);
  receive->message = message;
  message->receive = receive;
  message->when_matched(message);
}

static struct sz_end *unpost(struct mailbox *box, struct sz_end **place) {
  struct sz_end *receive = *place;
  *place = receive->next;
  if (!*place)
    box->posted_end = place;
  return receive;
}

void sz_matching_offer(struct sz_message *message) {
  if (message->is_cancelled) {
    sz_message_release(message);
    return;
  }
  struct mailbox *box = &mailboxes[message->to->number];
  for (struct sz_end **place = &box->posted; *place; place = &(*place)->next) {
    if (fits(*place, message)) {
      sz_matching_join(unpost(box, place), message);
      return;
    }
  }
  message->next = NULL;
  *box->unexpected_end = message;
  box->unexpected_end = &message->next;
  sz_rank_wake(message->to); /* it may be probing */
}

static struct sz_message **find_unexpected(const struct sz_end *receive) {
  struct sz_message **place = &mailboxes[receive->rank->number].unexpected;
  while (*place && !fits(receive, *place))
    place = &(*place)->next;
  return place;
}

static struct sz_message *take_at(struct mailbox *box, struct sz_message **place) {
  struct sz_message *message = *place;
  if (message)
    *place = message->next;
  if (!*place)
    box->unexpected_end = place;
  sz_message_commit(message);
  return message;
}

struct sz_message *sz_matching_take(const struct sz_end *receive) {
  return take_at(&mailboxes[receive->rank->number], find_unexpected(receive));
}

/* An eager send that waits for room in the buffer has to wait on. */
bool sz_matching_recall(struct sz_end *send) {
  struct sz_message *message = send->unmatched;
  if (!message || (!send->is_done && !message->send))
    return false;
  sz_message_commit(message);
  message->is_cancelled = true;
  message->holders = 1; /* a rendezvous will not end its send */
  struct mailbox *box = &mailboxes[message->to->number];
  struct sz_message **place = &box->unexpected;
  while (*place && *place != message)
    place = &(*place)->next;
  if (*place)
    sz_message_release(take_at(box, place));
  return true;
}

void sz_matching_post(struct sz_end *receive) {
  struct sz_message *message = sz_matching_take(receive);
  if (message) {
    sz_matching_join(receive, message);
    return;
  }
  struct mailbox *box = &mailboxes[receive->rank->number];
  receive->next = NULL;
  *box->posted_end = receive;
  box->posted_end = &receive->next;
}

bool sz_matching_withdraw(struct sz_end *receive) {
  struct mailbox *box = &mailboxes[receive->rank->number];
  for (struct sz_end **place = &box->posted; *place; place = &(*place)->next)
    if (*place == receive)
      return unpost(box, place) != NULL;
  return false;
}

const struct sz_message *sz_matching_peek(const struct sz_end *receive) {
  return *find_unexpected(receive);
}

/* A rank that another one wakes may run at once, and free its request. */
void sz_end_finish(struct sz_end *end) {
  struct sz_rank *rank = end->rank;
  end->is_done = true;
  if (end->when_done)
    end->when_done(end);
  sz_rank_wake(rank);
}

void sz_message_release(struct sz_message *message) {
  if (--message->holders > 0)
    return;
  free(message->data);
  free(message);
}
