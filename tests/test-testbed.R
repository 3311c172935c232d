# The testbed: real nodes, known rates, and nothing left behind, for root and for anyone else.

# The words that start the testbed as this user, and as an ordinary one.
testbed_commands <- function(folder) {
  testbed <- c(copy_build(folder), "testbed")
  list(own = testbed, ordinary = c(as_ordinary_user(folder), testbed))
}

machine_state <- function() {
  look <- "hostname; ip -o link | cut -d: -f2; ip netns; cat /etc/hosts /proc/self/mounts"
  run_program(c("sh", "-c", paste(look, "; ls -d /run/testbed /run/munge/*")))$stdout
}

test_that("the command gets its arguments, input and status, on a node with its own name", {
  script <- "hostname; on-node node3 hostname; cat; echo \"$1\"; exit 7"
  line <- paste("echo input | smpi-zoo testbed --nodes 3 -- sh -c", shQuote(script), "sh '$(id) x'")
  result <- run_program(c("sh", "-c", line))
  expect_identical(result$stdout, "node1\nnode3\ninput\n$(id) x\n")
  expect_identical(result$status, 7L)
})

test_that("wrong options are refused", {
  expect_refusal(on_testbed(c("--rate", "200mbps"), "true"), "takes a rate such as", 2L)
  expect_refusal(on_testbed(c("--rate", "node3=1gbit"), "true"), "no node named node3", 2L)
  expect_refusal(on_testbed(c("--rate", "node1:up=1gbit"), "true"), "no node named node1:up", 2L)
  expect_refusal(on_testbed(c("--loss", "100"), "true"), "takes a percentage", 2L)
  expect_refusal(on_testbed(c("--nodes", 17), "true"), "from 2 to 16", 2L)
  expect_refusal(smpi_zoo("testbed", "--slurm"), "no command to run", 2L)
  expect_refusal(on_testbed(character(), "no-such-command"), "cannot find the command")
})

test_that("a loss and one direction's rate are planted where they were asked for", {
  options <- c("--rate", "200mbit", "--rate", "node2:out=100mbit", "--loss", "0.1%")
  script <- "for n in 1 2; do on-node node$n 'tc qdisc show dev eth0; nft list ruleset'; done"
  shown <- succeed(on_testbed(options, c("sh", "-c", script)))$stdout
  expect_match(shown, "rate 200Mbit.*mod 1000000 < 1000 drop.*rate 100Mbit.*< 1000 drop")
})

test_alone("a node's rate holds in both directions, and the trunk's only between the switches", {
  folder <- public_folder()
  writeLines(c("operation,size_bytes", rep("pingpong,500000", 5)), file.path(folder, "plan.csv"))
  pairs <- c(free = "node1,node2", trunk = "node1,node3", node = "node3,node4")
  script <- sprintf(
    "smpi-zoo measure --only zoo --plan plan.csv --budget 3 --hosts %s -o %s", pairs, names(pairs)
  )
  succeed(run_program(c(
    testbed_commands(folder)$ordinary, "--nodes", 4, "--rate", "node4=100mbit",
    "--trunk", "200mbit", "--", "sh", "-ec", paste(script, collapse = "\n")
  ), wd = folder))
  mbit_per_s <- vapply(names(pairs), function(name) {
    round_trips_s <- smpizoo::read_campaign(file.path(folder, name))$zoo$duration_s
    2 * 8 * (500000 - 16384) / min(round_trips_s) / 1e6
  }, 0)
  # Noise only slows a transfer, so the upper bounds are the tight ones.
  expect_lt(mbit_per_s[["node"]], 100)
  expect_gt(mbit_per_s[["node"]], 50)
  expect_lt(mbit_per_s[["trunk"]], 200)
  expect_gt(mbit_per_s[["trunk"]], 100)
  expect_gt(mbit_per_s[["free"]], 200)
})

test_that("nothing is left behind, however a testbed with Slurm and running jobs is ended", {
  folder <- public_folder()
  commands <- testbed_commands(folder)
  before <- machine_state()
  endings <- list(
    list("own", tools::SIGKILL), list("ordinary", tools::SIGKILL), list("ordinary", tools::SIGTERM),
    list("own", tools::SIGINT)
  )
  for (ending in endings) {
    ready <- tempfile("ready", folder)
    script <- paste(
      "on-node node2 'setsid sleep 600 &';",
      "srun -N 2 sh -c \"touch $1; sleep 600\" & exec sleep 600"
    )
    words <- c(commands[[ending[[1]]]], "--slurm", "--", "sh", "-c", script, "sh", ready)
    process <- start_program(words, wd = folder)
    wait_until(function() file.exists(ready), "a job ran")
    children <- descendants(process)
    expect_true(all(c("munged", "slurmctld", "slurmd") %in% vapply(children, process_name, "")))
    tools::pskill(process$get_pid(), ending[[2]])
    expect_false(finish_program(process)$status == 0)
    wait_until_gone(children)
    expect_identical(machine_state(), before)
  }
})
