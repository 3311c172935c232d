#include "jumbo/phases.h"

#include <stddef.h>

const char *const SZ_TRAFFIC_NAMES[] = {"mice",    "cats",     "elephants", "duplex", "staggered",
                                        "chained", "progress", "local",     NULL};

/* Back-to-back probes would fall in an elephant's gaps, and miss its queue. */
static const double PROBE_PACING = 1;
static const double RIVAL_PACINGS[] = {8, 3, 1, 0.3, 0};

static struct sz_flow elephants(int source, int destination) {
  return (struct sz_flow){SZ_ELEPHANTS, source, destination, 0};
}

static struct sz_phase quiet(const char *test, double length, struct sz_flow subject) {
  return (struct sz_phase){test, length, 1, .flows = {subject}};
}

static struct sz_phase loaded(const char *test, struct sz_flow subject, struct sz_flow rival) {
  return (struct sz_phase){test, 1, 2, .flows = {subject, rival}};
}

int sz_phases_baselines(const struct sz_layout *layout) { return layout->node_count > 1 ? 2 : 1; }

/* A link may be slower one way. */
static struct sz_phase way_back(struct sz_flow flow) {
  return quiet("quiet", 1, elephants(flow.destination, flow.source));
}

static struct sz_phase *list_one_pair(const struct sz_layout *layout, struct sz_phase *next) {
  *next++ = quiet("quiet", 1, elephants(0, 1));
  if (sz_phases_baselines(layout) > 1)
    *next++ = way_back(elephants(0, 1));
  *next++ = quiet("duplex", 1, (struct sz_flow){SZ_DUPLEX, 0, 1, 0});
  *next++ = quiet("duplex", 1, (struct sz_flow){SZ_STAGGERED, 0, 1, 0});
  *next++ = quiet("duplex", 2.5, (struct sz_flow){SZ_CHAINED, 0, 1, 0});
  *next++ = quiet("progress", 0.3, (struct sz_flow){SZ_PROGRESS, 0, 1, 0});
  return next;
}

static struct sz_phase *list_two_nodes(const struct sz_layout *layout, struct sz_phase *next) {
  const int *pairs = layout->pairs;
  for (enum sz_traffic traffic = SZ_MICE; traffic <= SZ_CATS; traffic++) {
    struct sz_flow probes = {traffic, 0, 1, PROBE_PACING};
    *next++ = quiet("quiet", traffic == SZ_MICE ? 0.5 : 1, probes);
    *next++ = loaded("elephant", probes, elephants(pairs[2], pairs[3]));
  }
  for (size_t i = 0; i < sizeof RIVAL_PACINGS / sizeof *RIVAL_PACINGS; i++)
    *next++ = loaded("cats", (struct sz_flow){SZ_CATS, 0, 1, PROBE_PACING},
                     (struct sz_flow){SZ_CATS, pairs[2], pairs[3], RIVAL_PACINGS[i]});
  for (int count = 2; count <= layout->pair_count; count *= 2) {
    *next = (struct sz_phase){.test = "pairs", .length = 2.5, .flow_count = count};
    for (int i = 0; i < 2 * count; i += 2)
      next->flows[i / 2] = elephants(pairs[i], pairs[i + 1]);
    next++;
  }
  if (layout->node_count > 1)
    *next++ = quiet("local", 1.5, (struct sz_flow){SZ_LOCAL, 0, pairs[2], 0});
  return next;
}

/* Each pairing runs with the rival in both directions: only one of them may share a trunk. */
static struct sz_phase *list_four_nodes(const int *nodes, struct sz_phase *next) {
  for (int partner = 1; partner < 4; partner++) {
    int third = nodes[partner == 1 ? 2 : 1];
    int fourth = nodes[partner == 3 ? 2 : 3];
    struct sz_flow subject = elephants(nodes[0], nodes[partner]);
    if (partner > 1) {
      *next++ = quiet("quiet", 1, subject);
      *next++ = way_back(subject);
    }
    *next++ = quiet("quiet", 1, elephants(third, fourth));
    *next++ = way_back(elephants(third, fourth));
    *next++ = loaded("switch", subject, elephants(third, fourth));
    *next++ = loaded("switch", subject, elephants(fourth, third));
    if (partner > 1)
      *next++ = quiet("quiet", 0.3, (struct sz_flow){SZ_MICE, 0, nodes[partner], PROBE_PACING});
  }
  return next;
}

int sz_phases_list(const struct sz_layout *layout, struct sz_phase *phases) {
  struct sz_phase *next = list_one_pair(layout, phases);
  if (layout->pair_count > 1)
    next = list_two_nodes(layout, next);
  if (layout->node_count == 4)
    next = list_four_nodes(layout->nodes, next);
  for (struct sz_phase *phase = phases; phase < next; phase++)
    phase->number = (int)(phase - phases);
  return (int)(next - phases);
}
