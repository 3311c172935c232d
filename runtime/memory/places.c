#include "memory/places.h"

#include "common/fail.h"
#include "common/parameters.h"

#include <stdlib.h>

static struct place {
  struct sz_domain *domain;
  int socket;
} * places;

void sz_places_open(void) {
  double own_cores = sz_parameters->threads.per_rank;
  double domain_cores = sz_parameters->memory.cores_per_domain;
  places = sz_allocate((size_t)sz_rank_count, sizeof *places);
  struct filling {
    double taken_cores;
    struct sz_domain *domain;
  } *nodes = sz_allocate((size_t)sz_node_count, sizeof *nodes);
  for (int rank = 0; rank < sz_rank_count; rank++) {
    struct filling *node = &nodes[sz_ranks[rank].node];
    double core = node->taken_cores;
    if (!node->domain || floor(core / domain_cores) > floor((core - own_cores) / domain_cores))
      node->domain = sz_allocate(1, sizeof *node->domain);
    places[rank] = (struct place){node->domain, (int)(core / sz_parameters->sockets.cores)};
    node->domain->cores_in_use += own_cores;
    node->taken_cores += own_cores;
  }
  free(nodes);
  for (int rank = 0; rank < sz_rank_count; rank++) {
    struct sz_domain *domain = places[rank].domain;
    if (!domain->ranks)
      domain->ranks = sz_allocate((size_t)(domain->cores_in_use / own_cores) + 1, sizeof(int));
    domain->ranks[domain->rank_count++] = rank;
  }
}

const struct sz_domain *sz_domain_of(const struct sz_rank *rank) {
  return places[rank->number].domain;
}

/* Between two measured sizes, it is linear in the size's logarithm. */
double sz_places_message_factor(const struct sz_rank *from, const struct sz_rank *to,
                                double bytes) {
  const struct sz_ratios *across = &sz_parameters->sockets.across;
  if (!across->count || from->node != to->node ||
      places[from->number].socket == places[to->number].socket)
    return 1;
  int index = SZ_ROW_AT(across, from_bytes, bytes);
  const struct sz_ratios_row *row = &across->rows[index];
  if (index == across->count - 1 || bytes <= row->from_bytes)
    return row->factor;
  double part = log(bytes / row->from_bytes) / log(row[1].from_bytes / row->from_bytes);
  return row->factor + part * (row[1].factor - row->factor);
}
