#include "core/options.h"

#include "core/fail.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char SZ_USAGE[] =
    "Usage: LAUNCHER smpi-zoo-bench -o DIR [options]\n"
    "Measures the network between the ranks, and writes a campaign for `smpi-zoo fit`.\n"
    "\n"
    "  -o, --output DIR   the campaign's folder; it must not hold a campaign yet\n"
    "  --budget SECONDS   time for all the measuring (default 30)\n"
    "  --only LIST        run only these experiments\n"
    "  --seed N           seed of the random draws (default: a new one, recorded)\n"
    "  --min-size SIZE    smallest message of the zoo, from 0 (default 1)\n"
    "  --max-size SIZE    largest message of the zoo, up to 1GiB (default 10MB)\n"
    "  --plan FILE        time the operation,size_bytes rows of FILE, not random draws\n"
    "  --dry-run          check the options and stop; needs no launcher\n"
    "  -h, --help         show this text\n";

static const double LONGEST_BUDGET_S = 1e7;
static const double LARGEST_SEED = 4294967295.0; /* GSL's generator keeps 32 bits */

static bool parse_number(const char *text, double lowest, double highest, double *value) {
  char *end = NULL;
  *value = strtod(text, &end);
  return end != text && *end == '\0' && *value >= lowest && *value <= highest;
}

bool sz_parse_size(const char *text, int *bytes) {
  static const struct {
    const char *name;
    double bytes;
  } units[] = {{"", 1},     {"B", 1},         {"kB", 1e3},      {"MB", 1e6},
               {"GB", 1e9}, {"KiB", 1 << 10}, {"MiB", 1 << 20}, {"GiB", 1 << 30}};
  char *unit = NULL;
  double number = strtod(text, &unit);
  if (unit == text)
    return false;
  unit += strspn(unit, " ");
  for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
    double value = number * units[i].bytes;
    if (strcasecmp(unit, units[i].name) == 0 && value >= 0 && value <= SZ_LARGEST_SIZE &&
        fabs(value - round(value)) < 1e-6) {
      *bytes = (int)round(value);
      return true;
    }
  }
  return false;
}

enum { BUDGET = 256, ONLY, SEED, MIN_SIZE, MAX_SIZE, PLAN, DRY_RUN };

static char *take_size(const char *name, const char *value, int *bytes) {
  if (sz_parse_size(value, bytes))
    return NULL;
  return sz_format("%s takes a size from 0 to 1GiB, such as 1500, 64KiB or 10MB, not '%s'", name,
                   value);
}

static char *take_option(struct sz_options *options, int code, const char *value) {
  double seed = 0;
  switch (code) {
  case 'o':
    options->output = value;
    break;
  case 'h':
    options->wants_help = true;
    break;
  case DRY_RUN:
    options->wants_dry_run = true;
    break;
  case ONLY:
    options->only = value;
    break;
  case PLAN:
    options->plan = value;
    break;
  case BUDGET:
    if (!parse_number(value, 0.1, LONGEST_BUDGET_S, &options->budget_s))
      return sz_format("--budget takes a number of seconds from 0.1 to %.0f, not '%s'",
                       LONGEST_BUDGET_S, value);
    break;
  case SEED:
    if (!parse_number(value, 0, LARGEST_SEED, &seed) || seed != floor(seed))
      return sz_format("--seed takes a whole number from 0 to %.0f, not '%s'", LARGEST_SEED, value);
    options->seed = (unsigned long)seed;
    options->has_seed = true;
    break;
  case MIN_SIZE:
    return take_size("--min-size", value, &options->min_size_bytes);
  case MAX_SIZE:
    return take_size("--max-size", value, &options->max_size_bytes);
  default:
    break;
  }
  return NULL;
}

char *sz_options_parse(struct sz_options *options, int argc, char **argv) {
  static const struct option known[] = {{"output", required_argument, NULL, 'o'},
                                        {"budget", required_argument, NULL, BUDGET},
                                        {"only", required_argument, NULL, ONLY},
                                        {"seed", required_argument, NULL, SEED},
                                        {"min-size", required_argument, NULL, MIN_SIZE},
                                        {"max-size", required_argument, NULL, MAX_SIZE},
                                        {"plan", required_argument, NULL, PLAN},
                                        {"dry-run", no_argument, NULL, DRY_RUN},
                                        {"help", no_argument, NULL, 'h'},
                                        {NULL, 0, NULL, 0}};
  *options = (struct sz_options){.budget_s = 30, .min_size_bytes = 1, .max_size_bytes = 10000000};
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
  if (!options->wants_help && (!options->output || !*options->output))
    return sz_format("-o DIR is required");
  return NULL;
}
