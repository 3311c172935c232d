# Seeded platforms and flags, sound and spoiled, to hold `check` against SimGrid itself.

one_of <- function(...) sample(c(...), 1)

random_zones <- function() {
  rate <- function() one_of("125MBps", "10Gbps", "3.2GBps", "1e9Bps", "200Mbps")
  delay <- function() one_of("300ns", "2us", "50us", "8ms")
  hosts <- sprintf('<host id="n%d" speed="1Gf"%%s/>', 1:3)
  cluster <- function(more) {
    sprintf(
      '<cluster id="c" prefix="n" suffix="" radical="1-4" speed="1Gf" bw="%s" lat="%s" %s/>',
      rate(), delay(), more
    )
  }
  routed <- function(more) {
    c(
      sprintf('<zone id="z" routing="%s">', one_of("Full", "Floyd", "Dijkstra")),
      sprintf(hosts, ""),
      sprintf('<link id="l%d" bandwidth="%s" latency="%s" %s/>', 1:2, rate(), delay(), more),
      sprintf('<route src="n1" dst="n%d"><link_ctn id="l%d"/></route>', 2:3, 1:2), "</zone>"
    )
  }
  switch(sample(7, 1),
    cluster(one_of("", 'sharing_policy="SHARED"')),
    cluster(sprintf('bb_bw="%s" bb_lat="%s"', rate(), delay())),
    cluster('topology="TORUS" topo_parameters="2,2"'),
    cluster('topology="FAT_TREE" topo_parameters="2;2,2;1,1;1,1"'),
    routed(one_of("", 'sharing_policy="FATPIPE"')),
    routed('bandwidth_file="rate.profile"'),
    c(
      '<zone id="z" routing="Vivaldi">', sprintf(hosts, sprintf(' coordinates="%d 1 2"', 1:3)),
      "</zone>"
    )
  )
}

SOUND_OPTIONS <- c(
  "smpi/bw-factor:0:0.4;2000:0.9", "smpi/lat-factor:0:1.5;70000:3", "smpi/os:0:1e-6:1e-10",
  "smpi/or:0:2e-7:0;1000:1e-6:1e-11", "smpi/async-small-thresh:4096", "network/crosstraffic:0",
  "network/TCP-gamma:30000", "smpi/wtime:1e-6", "smpi/coll-selector:mpich", "smpi/bcast:flattree",
  "smpi/host-speed:2Gf", "network/optim:Full", "network/weight-S:100", "surf/precision:1e-5"
)
SOUND_MODELS <- c("network/model:CM02", "network/model:LV08", "network/model:IB")

SPOILED_OPTIONS <- c(
  "smpi/coll-selector:openmpi", "smpi/allreduce:ring", "smpi/host-speed:2GHz", "smpi/test:1us",
  "network/model:cm02", "network/model:Constant", "network/crosstraffic:No", "smpi/bwfactor:0:1",
  "smpi/simulate-computation:maybe", "smpi/send-is-detached-thresh:64k", "smpi/ois:0:NA:0",
  "smpi/bcast:ompi_pipelined", "cpu/model:fast", "smpi/privatization:2", "smpi/cpu-threshold:low",
  "smpi/shared-malloc:some", "contexts/factory:fibers", "smpi/IB-penalty-factors:1;2,x"
)

# From the first text to the second.
SPOILED_XML <- list(
  c('speed="1Gf"', 'speed="1GHz"'), c('speed="1Gf"', 'power="1Gf"'), c("<!DOCTYPE.*", ""),
  c('version="4.1"', 'version="4.2"'), c('(bw|bandwidth)="[^"]*"', '\\1="1GB/s"'),
  c("rate.profile", "none.profile"), c(' routing="[A-Za-z]*"', ""), c('dst="n2"', 'dst="n9"'),
  c("</platform>", "<config/></platform>"), c("<config>", '<config name="mine">'),
  c("</platform>", "notes</platform>"), c('id="n2"', 'id="n1"'), c(".*dst=\"n2\".*", ""),
  c('speed="1Gf"', 'speed="1Gf" core="two"'), c("2,2", "2;2"), c('radical="1-4"', 'radical="3-4"')
)

# A folder with run.sh and its files, and the `flags` of its command. Every other one is spoiled.
random_configuration <- function(seed) {
  set.seed(seed)
  dir.create(folder <- scratch("configuration"))
  way <- if (seed %% 2 == 0) one_of("option", "xml") else "sound"
  options <- sample(SOUND_OPTIONS, sample(0:5, 1))
  if (stats::runif(1) < 0.3) {
    options <- c(one_of(SOUND_MODELS), grep("factor", options, value = TRUE, invert = TRUE))
  }
  if (way == "option") options <- c(options, one_of(SPOILED_OPTIONS))
  is_flag <- stats::runif(length(options)) < 0.5
  lines <- c(
    '<?xml version="1.0"?>', '<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">',
    '<platform version="4.1">', "<config>",
    sub("([^:]*):(.*)", '<prop id="\\1" value="\\2"/>', options[!is_flag]), "</config>",
    random_zones(), "</platform>"
  )
  if (way == "xml") {
    edit <- sample(Filter(\(edit) any(grepl(edit[1], lines)), SPOILED_XML), 1)[[1]]
    lines <- sub(edit[1], edit[2], lines)
  }
  flags <- sprintf("--cfg=%s", options[is_flag])
  writeLines(lines, file.path(folder, "platform.xml"))
  writeLines("0 4e7", file.path(folder, "rate.profile"))
  writeLines(c("n1", "n2"), file.path(folder, "hostfile"))
  command <- c("smpirun -np 2 -platform platform.xml -hostfile hostfile", shQuote(flags), "./pp")
  writeLines(paste(command, collapse = " \\\n"), file.path(folder, "run.sh"))
  list(folder = folder, flags = flags, is_sound = way == "sound")
}

# Returns whether SimGrid aborted.
expect_check_agrees <- local({
  program <- NULL
  function(seed) {
    if (is.null(program)) program <<- compile(file.path("..", "untidy", "pp.c"), "smpicc")
    made <- random_configuration(seed)
    # Given last, so that SimGrid still reads a wrong value of it among the flags.
    is_own <- any(grepl("simulate-computation", readLines(file.path(made$folder, "platform.xml"))))
    truth <- run_program(wd = made$folder, c(
      "smpirun", "-np", 2, "-platform", "platform.xml", "-hostfile", "hostfile", made$flags,
      if (!is_own) "--cfg=smpi/simulate-computation:no", program
    ))
    said <- regmatches(truth$stdout, gregexpr("TRUTH \\d+ B \\K\\S+", truth$stdout, perl = TRUE))
    check <- smpizoo::check_configuration(file.path(made$folder, "run.sh"))
    faults <- check$findings$problem[check$findings$severity == "fault"]
    aborts <- truth$status != 0 || length(said[[1]]) < 2
    label <- paste("seed", seed)
    if (aborts) {
      testthat::expect_gt(length(faults), 0, label = label)
      testthat::expect_null(check$runs[[1]]$times, label = label)
    } else {
      error <- check$runs[[1]]$times$time_s[c(1, 5)] / (1e-6 * as.numeric(said[[1]])) - 1
      testthat::expect_true(length(error) == 2 && all(abs(error) < 0.01), label = label)
      if (made$is_sound) testthat::expect_identical(faults, character(), label = label)
    }
    aborts
  }
})
