test_alone("a campaign over pairs names the slowed node, and odd names stay text", {
  folder <- scratch("session")
  name <- ODD_NAME
  testbed <- c("--nodes", 4, "--rate", "800mbit", "--rate", "node3=80mbit", "--slurm")
  result <- succeed(testbed_script(testbed, c(
    "mkdir -- \"$NAME\"",
    paste(
      "smpi-zoo sbatch -J \"$NAME\\\\\" -D \"$NAME\" --campaign \"$NAME/$NAME\" -N 4 --pairs ring",
      "--budget 1.5 --only zoo --max-size 500kB --wait"
    ),
    "squeue --states=all --noheader --format='%j|%Z|%N' >jobs"
  ), folder, env = c(NAME = name, SBATCH_JOB_NAME = "outranked")))
  expect_match(result$stdout, "4 of 4 done")
  nodes <- c("node[1-2]", "node[2-3]", "node[3-4]", "node[1,4]")
  expect_setequal(
    readLines(file.path(folder, "jobs")), paste0(name, "\\|", folder, "/", name, "|", nodes)
  )
  campaign <- file.path(folder, name, name)
  expect_length(list.files(file.path(campaign, "logs")), 4)
  expect_length(list.files(folder, "^ran$", recursive = TRUE), 0)
  expect_match(succeed(smpi_zoo("fit", campaign))$stdout, "Slow node: node3")
})
