#include "fullnode/replay.h"

#include "common/fail.h"
#include "core/run.h"
#include "fullnode/together.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Short enough to keep the clock's digits, and longer than what a stray message could disturb. */
static const double REST_S = 0.05;

struct row {
  int action, nodes, ranks_per_node, bytes;
  double notice_s;
};

static int next_int(void) { return (int)strtol(strtok(NULL, " "), NULL, 10); }

static struct row parse(char *line) {
  struct row row = {0};
  const char *name = strtok(line, " ");
  while (strcmp(SZ_ACTIONS[row.action].name, name) != 0)
    if (++row.action == SZ_ACTION_COUNT)
      sz_fail("the plan names an unknown operation, %s", name);
  row.nodes = next_int();
  row.ranks_per_node = next_int();
  row.bytes = next_int();
  row.notice_s = strtod(strtok(NULL, " "), NULL);
  return row;
}

static struct row *read_plan(const char *path, int *count) {
  FILE *file = fopen(path, "r");
  if (!file)
    sz_fail("cannot read %s", path);
  char line[128];
  for (*count = 0; fgets(line, sizeof line, file);)
    ++*count;
  rewind(file);
  struct row *rows = sz_allocate((size_t)*count + 1, sizeof *rows);
  for (int i = 0; i < *count && fgets(line, sizeof line, file); i++)
    rows[i] = parse(line);
  fclose(file);
  return rows;
}

static double take(struct sz_together *together, const struct row *row) {
  double duration_s = NAN;
  for (double notice_s = row->notice_s > 0 ? row->notice_s : REST_S; isnan(duration_s);
       notice_s *= 2) {
    together->notice_s = notice_s;
    /* A shorter series than the real one would not drain a token bucket as that did. */
    duration_s = row->notice_s > 0
                     ? sz_together_sample(together, row->action, row->bytes, SZ_WHOLE_SERIES)
                     : sz_together_call(together, row->action, row->bytes, REST_S);
  }
  return duration_s / sz_action_steps(&SZ_ACTIONS[row->action], row->bytes);
}

/* Takes the rows that share the first one's layout, and returns the next row. */
static const struct row *take_layout(const struct sz_world *world, struct sz_buffers buffers,
                                     const struct row *row) {
  struct sz_layout layout = sz_layout_choose(world, row->nodes, row->ranks_per_node);
  sz_layout_connect(&layout);
  struct sz_offset offset = {0};
  struct sz_together together = {.layout = &layout, .buffers = buffers, .offset = &offset};
  for (; row->nodes == layout.nodes && row->ranks_per_node == layout.ranks_per_node; row++)
    if (layout.me == 0)
      printf("%.6e\n", take(&together, row));
  if (layout.me == 0)
    sz_together_dismiss(&together);
  else if (layout.me > 0)
    sz_together_follow(&together);
  sz_layout_free(&layout);
  return row;
}

void sz_fullnode_replay(const struct sz_world *world, const char *plan) {
  struct sz_run run = {0};
  /* The runtime never touches folded memory, so the buffers need not be as large as they claim. */
  sz_run_reserve(&run, 1 << 16);
  int count = 0;
  struct row *rows = read_plan(plan, &count);
  /* A stream's receives start at several places of the buffer, which must all lie in it. */
  for (const struct row *row = rows; row < rows + count; row++)
    if (SZ_ACTIONS[row->action].kind == SZ_PAIRS)
      sz_run_reserve(&run, row->bytes * sz_action_steps(&SZ_ACTIONS[row->action], row->bytes));
  for (const struct row *row = rows; row < rows + count;)
    row = take_layout(world, (struct sz_buffers){run.outgoing, run.incoming}, row);
  free(rows);
  sz_run_close(&run);
}
