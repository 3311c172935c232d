/* The program behind `smpi-zoo spy`. It needs neither MPI nor R. */
#include "spy/record.h"
#include "spy/watcher/summary.h"
#include "spy/watcher/supervise.h"
#include "spy/watcher/text.h"
#include "spy/watcher/watch.h"

#include <getopt.h>
#include <stdlib.h>
#include <unistd.h>

enum { DONE = 0, FAILED = 1, WRONG_USAGE = 2 };
static const double DEFAULT_TRACE_MB = 1000;

static const char USAGE[] =
    "Usage: smpi-zoo spy [-o DIR] [--trace [--fold]] [--live] -- COMMAND [ARGUMENTS]\n"
    "       smpi-zoo spy --report DIR [--campaign DIR] [--latency L] [--bandwidth B]\n"
    "       smpi-zoo spy --tables DIR\n"
    "Logs an unmodified program's messages, memory and CPU use. It goes in front of the launcher\n"
    "or behind it. The command's output and exit status stay as they are.\n"
    "\n"
    "  -o, --output DIR   the log's folder, which all nodes must share (default: results/spy-...)\n"
    "  --trace            keep every call, for Paje and for predictions (default: only counters)\n"
    "  --trace-limit MB   the same, and cut each rank's trace at this size (default 1000)\n"
    "  --fold             trace more ranks than there are cores, each by its own CPU time\n"
    "  --live             show the load every second\n"
    "  --report DIR       analyse a log, and predict its run time on a campaign's platform;\n"
    "                     `smpi-zoo spy --report --help` lists the options\n"
    "  --tables DIR       write a log's tables again from its records, and trace.csv; needs no R\n"
    "  -h, --help         show this text\n";

static _Noreturn void wrong_usage(const char *format, const char *word) {
  sz_say(format, word);
  fputs("See `smpi-zoo spy --help`.\n", stderr);
  exit(WRONG_USAGE);
}

static long long trace_bytes(const char *megabytes) {
  char *end = NULL;
  double value = strtod(megabytes, &end);
  if (*end || !(value >= 1 && value <= 1e9))
    wrong_usage("--trace-limit takes a number of megabytes from 1 up, not '%s'", megabytes);
  return (long long)(value * 1e6);
}

static int write_tables(const char *output, int parts) {
  struct sz_launch launch;
  return sz_launch_reopen(&launch, output) && sz_summarise(&launch, parts) ? DONE : FAILED;
}

static int conclude_transcript(const char *output, char *name, char **command) {
  struct sz_launch launch = sz_launch_find(output);
  launch.rank = SZ_NO_RANK;
  launch.name = name;
  launch.records = sz_format("%s/records/%s", launch.output, name);
  struct sz_watching watching = {.launch = &launch, .command = command};
  return sz_conclude_transcript(&watching) ? DONE : FAILED;
}

/* A campaign has a resources.csv and a calls.csv of its own. */
static void protect_campaign(const char *output) {
  if (!*output)
    wrong_usage("%s needs a folder's name", "-o");
  if (sz_visit_files(output, "*.meta", NULL, NULL) > sz_visit_files(output, "spy.meta", NULL, NULL))
    wrong_usage("%s holds a campaign: choose another folder for the log", output);
}

static struct sz_spy_options options_from_environment(void) {
  struct sz_spy_options options = {.output = getenv(SZ_OUTPUT_VARIABLE)};
  const char *trace = getenv("SMPI_ZOO_SPY_TRACE_LIMIT");
  options.output = options.output && *options.output ? options.output : NULL;
  options.trace_bytes = trace && *trace ? trace_bytes(trace) : 0;
  return options;
}

int main(int argc, char **argv) {
  static const struct option known[] = {{"output", required_argument, NULL, 'o'},
                                        {"trace", no_argument, NULL, 't'},
                                        {"trace-limit", required_argument, NULL, 'm'},
                                        {"fold", no_argument, NULL, 'f'},
                                        {"live", no_argument, NULL, 'l'},
                                        {"tables", required_argument, NULL, 'T'},
                                        {"quiet-tables", required_argument, NULL, 'q'},
                                        {"quiet-trace", required_argument, NULL, 'Q'},
                                        {"transcript", required_argument, NULL, 'c'},
                                        {"help", no_argument, NULL, 'h'},
                                        {0}};
  sz_failure.program = "smpi-zoo spy";
  struct sz_spy_options options = options_from_environment();
  opterr = 0;
  for (int option, word = 1; (option = getopt_long(argc, argv, "+:o:h", known, NULL)) != -1;
       word = optind)
    switch (option) {
    case 'o':
      options.output = optarg;
      break;
    case 't':
      options.trace_bytes =
          options.trace_bytes ? options.trace_bytes : (long long)(DEFAULT_TRACE_MB * 1e6);
      break;
    case 'm':
      options.trace_bytes = trace_bytes(optarg);
      break;
    case 'f':
      options.is_folded = true;
      break;
    case 'l':
      options.is_live = true;
      break;
    case 'T':
      return write_tables(optarg, SZ_WITH_TRACE_TABLE | SZ_WITH_CLOSING_LINES);
    case 'q': /* this and the next two are for the R package */
      return write_tables(optarg, SZ_WITH_FAILURE);
    case 'Q':
      return write_tables(optarg, SZ_WITH_TRACE_TABLE);
    case 'c':
      return conclude_transcript(options.output, optarg, argv + optind);
    case 'h':
      fputs(USAGE, stdout);
      return DONE;
    default:
      wrong_usage(option == ':' ? "%s needs a value" : "unknown option '%s'", argv[word]);
    }
  if (optind == argc)
    wrong_usage("no command to run; try: %s", "smpi-zoo spy -- mpiexec -n 2 ./program");
  if (options.is_folded && !options.trace_bytes)
    wrong_usage("%s needs --trace: only a replay turns a folded run into a run time", "--fold");
  if (options.output)
    protect_campaign(options.output);
  options.command = argv + optind;
  sz_supervise(&options);
}
