#include "core/options.h"

#include "common/fail.h"

#include <getopt.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Stores the value in a field of the options. Returns NULL, or what it expected instead. */
typedef const char *reader(const char *value, void *field);

static const char *read_flag(const char *value, void *field) {
  (void)value;
  *(bool *)field = true;
  return NULL;
}

static const char *read_text(const char *value, void *field) {
  *(const char **)field = value;
  return NULL;
}

static const char *read_budget(const char *value, void *field) {
  return sz_parse_number(value, 0.1, 1e7, field) ? NULL
                                                 : "a number of seconds from 0.1 to 10000000";
}

static const char *read_size(const char *value, void *field) {
  return sz_parse_size(value, field) ? NULL : "a size from 0 to 1GiB, such as 1500, 64KiB or 10MB";
}

/* GSL's generator keeps 32 bits. */
static const char *read_seed(const char *value, void *field) {
  double seed = 0;
  if (!sz_parse_number(value, 0, 4294967295.0, &seed) || seed != floor(seed))
    return "a whole number from 0 to 4294967295";
  *(unsigned long *)field = (unsigned long)seed;
  return NULL;
}

static const char *read_cores(const char *value, void *field) {
  double cores = SZ_ALL_SPARE_CORES;
  if (strcasecmp(value, "all") != 0 &&
      (!sz_parse_number(value, 0, 1024, &cores) || cores != floor(cores)))
    return "'all' or a whole number from 0 to 1024";
  *(int *)field = (int)cores;
  return NULL;
}

static const char *read_rounds(const char *value, void *field) {
  double rounds = SZ_AUTOMATIC_ROUNDS;
  if (strcasecmp(value, "auto") != 0 &&
      (!sz_parse_number(value, 0, SZ_MOST_ROUNDS, &rounds) || rounds != floor(rounds)))
    return "'auto' or a whole number from 0 to 100";
  *(int *)field = (int)rounds;
  return NULL;
}

static const char *read_percent(const char *value, void *field) {
  char *unit = NULL;
  double percent = *(double *)field = strtod(value, &unit);
  bool is_sound = percent >= 0.01 && percent <= 100 && (!*unit || strcasecmp(unit, "%") == 0);
  return is_sound ? NULL : "a percentage from 0.01 to 100";
}

#define FIELD(name) offsetof(struct sz_options, name)

/* The rows after list-options are also those of `smpi-zoo measure`. */
static const struct row {
  const char *name;
  const char *value; /* its name in the help; NULL for a flag */
  reader *read;
  size_t field;
  const char *help;
  char letter;
} ROWS[] = {
    {"output", "DIR", read_text, FIELD(output),
     "the campaign's folder; it must not hold a campaign yet", 'o'},
    {"speed", NULL, read_flag, FIELD(wants_speed),
     "time the computing kernel on this machine and stop; needs no launcher", 0},
    {"triad", NULL, read_flag, FIELD(wants_triad),
     "print a triad's bytes per second on one core and stop; needs no launcher", 0},
    {"cores", NULL, read_flag, FIELD(wants_cores),
     "print the cores that this process may use, and its kernel's id; needs no launcher", 0},
    {"rdma", NULL, read_flag, FIELD(wants_rdma),
     "print an active RDMA port and the limit on locked memory; needs no launcher", 0},
    {"probe", NULL, read_flag, FIELD(wants_probe), "print the world that the launcher makes", 0},
    {"rank-hosts", "LIST", read_text, FIELD(rank_hosts), "fail unless the ranks are on these hosts",
     0},
    {"patterns", "LIST", read_text, FIELD(patterns), "of the patterns, run only these", 0},
    {"help", NULL, read_flag, FIELD(wants_help), "show this text", 'h'},
    {"dry-run", NULL, read_flag, FIELD(wants_dry_run),
     "check the options and stop; needs no launcher", 0},
    {"list-options", NULL, read_flag, FIELD(wants_option_list),
     "print the options below, each with a tab before its text", 0},
    {"budget", "SECONDS", read_budget, FIELD(budget_s),
     "time for all the measuring (default: as needed, up to 30; 50 on four hosts)", 0},
    {"only", "LIST", read_text, FIELD(only),
     "experiments to run: zoo (random sizes), ping (small ones), jumbo (contention)...", 0},
    {"seed", "N", read_seed, FIELD(seed), "seed of the random draws (default: a new one, recorded)",
     0},
    {"min-size", "SIZE", read_size, FIELD(min_size_bytes),
     "smallest message of the zoo, from 0 (default 1)", 0},
    {"max-size", "SIZE", read_size, FIELD(max_size_bytes),
     "largest message of the zoo, up to 1GiB (default 10MB)", 0},
    {"busy-cores", "N", read_cores, FIELD(busy_cores),
     "keep N other cores of each node computing, or 'all' (default 0)", 0},
    {"no-bind", NULL, read_flag, FIELD(keeps_binding),
     "leave the ranks where the launcher puts them (default: a core for each)", 0},
    {"ping-sizes", "LIST", sz_grid_read_sizes, FIELD(ping_sizes),
     "sizes of ping's messages (default 2,200,2000)", 0},
    {"ping-sleeps", "LIST", sz_grid_read_sleeps, FIELD(ping_sleeps),
     "sleeps between ping's messages, in latencies (default 0,1,10)", 0},
    {"capture", NULL, read_flag, FIELD(wants_captured_pass),
     "add a pass of the zoo and of jumbo whose packets are captured", 0},
    {"no-capture", NULL, read_flag, FIELD(wants_no_capture), "capture no packets, even ping's", 0},
    {"payload", "SIZE", read_size, FIELD(capture_payload_bytes),
     "payload to keep of each captured packet (default 0: headers only)", 0},
    {"plan", "FILE", read_text, FIELD(plan),
     "add the follow-ups of a plan.csv from `fit`, or time only FILE's operation,size_bytes rows",
     0},
    {"rest", "SECONDS", read_budget, FIELD(rest_s),
     "sleep before each sample of the zoo, so that none feels the one before", 0},
    {"rounds", "N", read_rounds, FIELD(rounds),
     "rounds of follow-ups, planned by R meanwhile (default: auto for `run`, else 0)", 0},
    {"precision", "P", read_percent, FIELD(precision_percent),
     "follow up until every piece is known to P percent, or the budget ends", 0},
};

enum { ROW_COUNT = sizeof ROWS / sizeof *ROWS, FIRST_CODE = 256 };

bool sz_list_names(const char *list, const char *name) {
  char *words = sz_format(",%s,", list ? list : "");
  char *word = sz_format(",%s,", name);
  bool is_named = strcasestr(words, word);
  free(word);
  free(words);
  return is_named;
}

bool sz_options_name(const struct sz_options *options, const char *experiment) {
  return sz_list_names(options->only, experiment);
}

void sz_options_print_usage(void) {
  puts("Usage: LAUNCHER smpi-zoo-bench -o DIR [options]\n"
       "Measures the network between the ranks, and writes a campaign for `smpi-zoo fit`.\n");
  for (const struct row *row = ROWS; row < ROWS + ROW_COUNT; row++) {
    char letter[] = {'-', row->letter, ',', ' ', '\0'};
    char words[40];
    snprintf(words, sizeof words, "%s--%s %s", row->letter ? letter : "", row->name,
             row->value ? row->value : "");
    printf("  %-18s  %s\n", words, row->help);
  }
}

void sz_options_print_list(void) {
  bool is_listed = false;
  for (const struct row *row = ROWS; row < ROWS + ROW_COUNT; row++) {
    if (is_listed)
      printf("--%s %s\t%s\n", row->name, row->value ? row->value : "", row->help);
    is_listed |= row->field == FIELD(wants_option_list);
  }
}

static int code_of(const struct row *row) {
  return row->letter ? row->letter : FIRST_CODE + (int)(row - ROWS);
}

static char *take_option(struct sz_options *options, int code, const char *value) {
  const struct row *row = ROWS;
  while (code_of(row) != code)
    row++;
  options->has_seed |= row->read == read_seed;
  const char *expected = row->read(value, (char *)options + row->field);
  return expected ? sz_format("--%s takes %s, not '%s'", row->name, expected, value) : NULL;
}

char *sz_options_parse(struct sz_options *options, int argc, char **argv) {
  struct option known[ROW_COUNT + 1] = {0};
  for (int i = 0; i < ROW_COUNT; i++)
    known[i] = (struct option){ROWS[i].name, ROWS[i].value ? required_argument : no_argument, NULL,
                               code_of(&ROWS[i])};
  *options = (struct sz_options){.min_size_bytes = 1, .max_size_bytes = 10000000};
  optind = 0; /* simulated ranks share getopt's state */
  for (int code; (code = getopt_long(argc, argv, "+:o:h", known, NULL)) != -1;) {
    if (code == '?')
      return sz_format("unknown option '%s'", argv[optind - 1]);
    if (code == ':')
      return sz_format("%s needs a value", argv[optind - 1]);
    char *problem = take_option(options, code, optarg);
    if (problem)
      return problem;
  }
  if (optind < argc)
    return sz_format("unexpected argument '%s'", argv[optind]);
  if (options->min_size_bytes >= options->max_size_bytes)
    return sz_format("--min-size (%d) must be below --max-size (%d)", options->min_size_bytes,
                     options->max_size_bytes);
  if (options->wants_captured_pass && options->wants_no_capture)
    return sz_format("--capture and --no-capture contradict each other");
  bool only_answers = options->wants_help || options->wants_option_list || options->wants_speed ||
                      options->wants_triad || options->wants_cores || options->wants_rdma ||
                      options->wants_probe;
  if (!only_answers && (!options->output || !*options->output))
    return sz_format("-o DIR is required");
  return NULL;
}
