# A new folder, in which the tree has built the benchmark.
built_in_tree <- function() {
  skip_without_tree()
  work <- dirname(scratch())
  sources <- c("Makefile", "common", "bench", "spy", "calibrate", "analysis")
  file.copy(file.path(ROOT, sources), work, recursive = TRUE)
  in_tree(work, "make -s build/bin/smpi-zoo-bench-smpi")
  work
}

test_that("SimGrid 4 gives an export the same times as this machine's, from 1 byte up", {
  work <- built_in_tree()
  planted <- disturbed_campaign(simulated_campaign())
  succeed(smpi_zoo("fit", planted))
  for (campaign in c(planted, judged_fit("graphene")$campaign, judged_fit("stampede")$campaign)) {
    edges <- outer(exported_thresholds(campaign), -1:0, `+`)
    here <- simulated_times(campaign, unique(pmax(c(round(10^seq(0, 7, 0.05)), edges), 1)))
    writeLines(sprintf("%s,%.0f", here$operation, here$size_bytes), file.path(work, "plan.csv"))
    file.copy(file.path(campaign, c("platform.xml", "hostfile")), work, overwrite = TRUE)
    in_tree(work, paste(
      "rm -rf there; smpirun -np 2 -platform platform.xml -hostfile hostfile",
      "--cfg=smpi/simulate-computation:no build/bin/smpi-zoo-bench-smpi",
      "--only zoo --plan plan.csv --budget 1e7 -o there"
    ))
    expect_match(zoo_metadata(file.path(work, "there"))[["MPI-Library"]], "Version 4[.]")
    there <- zoo_samples(file.path(work, "there"))
    expect_lt(max(abs(there$duration_s / here$duration_s - 1)), 1e-5)
  }
})

test_that("SimGrid 4 routes each sort of machine as this machine's does", {
  testthat::skip_if_not(nzchar(TREE), "needs root, and a Debian 13 tree in SMPI_ZOO_SIMGRID4_ROOT")
  work <- dirname(scratch())
  file.copy(file.path(ROOT, "tests", "programs", "flows.c"), work)
  in_tree(work, "smpicc flows.c -o flows")
  conf <- written_file("topology.conf", FOUR_RACKS, "SwitchName=far Nodes=m[001-120],oak")
  machines <- list(
    c("--topology", conf, "--kinds", paste0("n[01-08]=", network_table(2.5e7, 9e-6))),
    c("--fat-tree", "2x2x4", "--oversubscription", 2), c("--torus", "4x4"),
    c("--dragonfly", "2x2x2x2")
  )
  for (machine in machines) {
    folder <- fit_machine(machine)
    hosts <- readLines(file.path(folder, "hostfile"))
    hosts <- flow_ends(hosts[1:4], rev(hosts)[1:4])
    file.copy(file.path(folder, "platform.xml"), work, overwrite = TRUE)
    writeLines(hosts, file.path(work, "hostfile"))
    there <- in_tree(work, paste(
      "smpirun -np 8 -platform platform.xml -hostfile hostfile --cfg=smpi/simulate-computation:no",
      "./flows 1000 0 1 2 3 4 5 6 7"
    ))
    rates <- 1000 / scan(text = there$stdout, quiet = TRUE)
    expect_equal(rates, simulated_rates(folder, hosts, 1000), tolerance = 1e-3, label = machine[1])
  }
})

# The tree has built the runtime and the programs that test it here.
delayedAssign("runtime_work", {
  work <- built_in_tree()
  programs <- file.path(ROOT, "tests", "programs", c("messages.c", "collectives.c", "timings.c"))
  file.copy(c(file.path(ROOT, c("runtime", "common")), programs), work, recursive = TRUE)
  in_tree(work, paste(
    "make -s -j2 -C runtime OUT=../built CPPFLAGS=-Werror;",
    'for name in messages collectives timings; do smpicc -O1 "$name.c" -lm -o "$name"; done'
  ))
  work
})

# Starts the simulation as run_simgrid() does, and returns the program's lines.
lines_in_tree <- function(platform, placement, command, flags = smpizoo:::NO_COMPUTATION,
                          more_environment = NULL) {
  staged <- smpizoo:::stage_simulation(platform, placement, runtime_work, flags)
  seen_there <- function(text) gsub(runtime_work, "/mnt", text, fixed = TRUE)
  environment <- replace(staged$environment, "LD_PRELOAD", "/mnt/built/runtime.so")
  wrapper <- smpizoo:::wrapper_lines(command, c(environment, more_environment))
  writeLines(seen_there(wrapper), file.path(runtime_work, "wrapper"))
  options <- paste(shQuote(seen_there(staged$options)), collapse = " ")
  there <- in_tree(runtime_work, paste(
    "rm -rf campaign; smpirun", options, "-wrapper 'sh wrapper' program 4>&1 5>&2 >/dev/null"
  ))
  strsplit(there$stdout, "\n")[[1]]
}

test_that("the runtime gives every value right in SimGrid 4", {
  skip_without_tree()
  platform <- smpizoo:::campaign_platform(smpizoo::read_model(released("campaign")), 5, 3)
  for (layout in list(c(1, 2), c(2, 1), c(5, 3))) {
    placement <- smpizoo:::filled_placement(platform$topology, layout[1], layout[2])
    lines <- lines_in_tree(platform, placement, c("./messages", sum(layout)), SLOW_POLLS)
    expect_identical(lines, "all 480 messages right", label = toString(layout))
    words <- collective_trials(sum(layout), rounds = 8, except = "^i")
    lines <- lines_in_tree(platform, placement, c("./collectives", words))
    expect_collectives_right(list(stdout = paste(lines, collapse = "\n")), toString(layout))
  }
})

test_that("programs that SimGrid 4 gets wrong give their right values", {
  skip_without_tree()
  in_tree(runtime_work, stage_value_cases(VALUE_CASES, runtime_work))
  writeLines(c("libhabits.so", "/mnt/libhabits.so"), file.path(runtime_work, "libraries"))
  platform <- smpizoo:::campaign_platform(smpizoo::read_model(released("campaign")), 4, 1)
  expect_right_values(VALUE_CASES, function(nodes, command) {
    placement <- smpizoo:::filled_placement(platform$topology, nodes, 1)
    libraries <- if (command[1] == "./habits") c(SMPI_ZOO_LIBRARIES = "/mnt/libraries")
    lines_in_tree(platform, placement, command, more_environment = libraries)
  })
})

test_that("each mechanism takes the same time in SimGrid 4", {
  skip_without_tree()
  expect_same_step <- function(platform, what, bytes, seconds = 0, hosts = c("left", "right")) {
    command <- c("./timings", what, sprintf("%.0f", bytes), seconds)
    expect_equal(
      1e6 * as.numeric(lines_in_tree(platform, hosts, command)),
      1e6 * simulated_step_s(platform, what, bytes, seconds, hosts),
      tolerance = 1e-4, label = toString(command)
    )
  }
  longer <- BUSY
  longer$topology$links$latency_s[1] <- 12e-6
  expect_same_step(BUSY, "pingpong", 1000, hosts = c("left", "left"))
  expect_same_step(longer, "pingpong", 1)
  expect_same_step(longer, "pingpong", 1e6)
  expect_same_step(BUSY, "absent", 1e5, 0.01)
  expect_same_step(BUSY, "stream", 1000)
  expect_same_step(BUSY, "exchange", 1000)
  expect_same_step(BUSY, "exchange", 1e6)
  expect_same_step(BUSY, "fresh", 2e5)
  expect_same_step(SHAPED, "mouse", 1e6, hosts = rep(c("left", "right"), 2))
  expect_same_step(SHAPED, "absent", 4000)
  expect_same_step(SHAPED, "stream", 4000)
  burst_us <- replicate(3, 1e6 * as.numeric(
    lines_in_tree(BUSY, c("left", "left"), c("./timings", "pingpong", 0, 20e-6), character())
  ))
  expect_equal(min(burst_us), 20.5, tolerance = 0.05)
})

test_that("the planted mechanisms come back from a campaign that is measured in SimGrid 4", {
  skip_without_tree()
  recovered_in_tree <- function(platform, ...) {
    command <- c("build/bin/smpi-zoo-bench-smpi", recovery_options(...))
    lines_in_tree(platform, rep(c("left", "right"), 2), command)
    campaign <- smpizoo::read_campaign(file.path(runtime_work, "campaign"))
    expect_match(campaign$metadata$zoo[["MPI-Library"]], "Version 4[.]")
    smpizoo::fit_model(campaign)
  }
  busy <- recovered_in_tree(BUSY, 2.2)
  pair <- c(busy$processor$between, busy$freshness$between)
  expect_identical(busy$inside$synchronous_from_bytes, 4000)
  inside_us <- curve_us(busy$inside$pingpong, c(10, 1000, 1e5))
  expect_equal(inside_us, c(0.503, 0.8, 13), tolerance = 0.01)
  expect_identical(busy$handshake$between, list(needs_receiver = TRUE, needs_sender = TRUE))
  expect_identical(busy$handshake$inside, list(needs_receiver = TRUE, needs_sender = FALSE))
  expect_equal(curve_us(pair$exchange, c(10, 1000)), c(15, 16.2), tolerance = 0.02)
  expect_equal(curve_us(pair$next_send, c(10, 1000)), c(6, 6.5), tolerance = 0.01)
  expect_equal(curve_us(pair$fresh, 2e5) - curve_us(pair$clean, 2e5), 100, tolerance = 0.03)
  longer <- BUSY
  longer$topology$links$latency_s[1] <- 12e-6
  found <- smpizoo:::model_mechanisms(recovered_in_tree(longer, 0.3, "20kB"))
  expect_equal(1e6 * found$latency$latency.measured_s, 20 - 8 - 4, tolerance = 0.005)
  shaped <- smpizoo:::model_mechanisms(recovered_in_tree(SHAPED, 30))
  expect_equal(shaped$queues$queues.depth_bytes, 5e4, tolerance = 0.25)
  expect_identical(shaped$queues$between.queues.hold_handshakes, 1)
  expect_equal(shaped$bursts$bursts.bytes, 16000, tolerance = 0.1)
})

test_that("the noisy library of SimGrid 4 draws the same times from a seed", {
  work <- runtime_work
  file.copy(list.files(noisy_truth(), "^platform-noisy[.](txt|xml)$", full.names = TRUE), work)
  file.copy(file.path(work, "built", "runtime.so"), file.path(work, "platform-noisy.so"))
  sizes <- round(10^seq(0, 7, 0.05))
  writeLines(sprintf("pingpong,%.0f", sizes), file.path(work, "plan.csv"))
  for (hosts in list(c("left", "right"), c("left", "left"))) {
    writeLines(hosts, file.path(work, "hostfile"))
    in_tree(work, paste(
      "rm -rf there; smpirun -np 2 -platform ./platform-noisy.so -hostfile hostfile",
      "--cfg=smpi/simulate-computation:no build/bin/smpi-zoo-bench-smpi",
      "--only zoo --plan plan.csv --budget 1e5 --seed 1 -o there"
    ))
    there <- smpizoo::read_campaign(file.path(work, "there"))
    expect_match(there$metadata$zoo[["MPI-Library"]], "Version 4[.]")
    there_s <- smpizoo:::sample_times(there, seq_along(sizes))
    expect_lt(max(abs(there_s / noisy_pingpongs(sizes, hosts = hosts) - 1)), 0.005)
  }
})

test_that("on SimGrid 4 and here, S4U, link tracing and the graphicator take 2, 16 and 64 nodes", {
  skip_without_tree()
  work <- dirname(scratch())
  file.copy(file.path(ROOT, "examples", c("transfer.cpp", "stencil.c", "example.h")), work)
  here <- function(folder, script) succeed(run_program(c("sh", "-ec", script), wd = folder))
  example <- file.path(ROOT, "results", "example")
  conf <- written_file("topology.conf", FOUR_RACKS)
  exports <- list(
    fit_machine(input = example), fit_machine("--nodes", 16), fit_machine("--topology", conf)
  )
  for (run in c(here, in_tree)) {
    run(work, "g++ -std=c++17 transfer.cpp -o transfer -lsimgrid; smpicc stencil.c -o stencil -lm")
    for (export in exports) {
      file.copy(file.path(export, c("platform.xml", "platform-s4u.xml")), work, overwrite = TRUE)
      hosts <- unique(readLines(file.path(export, "hostfile")))
      writeLines(hosts[c(1, length(hosts))], file.path(work, "hostfile"))
      said <- run(work, paste(c("./transfer platform-s4u.xml", S4U_SIZES), collapse = " "))$stdout
      expect_one_way_times(said, export)
      run(work, paste(
        "rm -f graph.dot links.paje; simgrid-graphicator platform-s4u.xml graph.dot;",
        "smpirun -np 2 -platform platform.xml -hostfile hostfile -trace -trace-resource",
        "-trace-file links.paje ./stencil 64 2"
      ))
      expect_gte(length(loaded_links(file.path(work, "links.paje"))), 4)
      expect_match(read_all(file.path(work, "graph.dot")), " -- ")
    }
  }
})
