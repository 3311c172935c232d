# Job scripts, and campaigns on the testbed's Slurm.

script_for <- function(...) strsplit(succeed(smpi_zoo("sbatch", "--print", ...))$stdout, "\n")[[1]]

directives <- function(script) sub("^#SBATCH ", "", grep("^#SBATCH", script, value = TRUE))

budget_s <- function(script) as.numeric(sub(".*--budget ([^ ]+).*", "\\1", script[length(script)]))

test_that("the budget fills most of the time limit, in each of Slurm's six formats", {
  limits_s <- c(
    "09" = 540, "9:30" = 570, "1:02:03" = 3723, "1-2" = 93600, "1-2:30" = 95400, "0-0:08:09" = 489
  )
  for (limit in names(limits_s)) {
    script <- script_for("-t", limit)
    expect_true(paste0("--time=", limit) %in% directives(script))
    expect_equal(budget_s(script), 0.9 * limits_s[[limit]] - 20, tolerance = 0.002)
  }
  expect_true("--time=12" %in% directives(script_for("--budget", 600)))
  expect_match(smpi_zoo("sbatch", "--print", "-t1", "--budget", 90)$stderr, "does not fit")
})

test_that("sbatch's options keep their meaning, however they are typed", {
  script <- script_for(
    "-Jname", "-p", "debug", "--nodes", 4, "-n4", "-D", "/tmp", "-o", "%j.log", "-e", "%j.err",
    "--account=lab", "--mail-type", "END,FAIL", "--get-user-env", "--qos", "high", "-c", 2,
    "--requeue", "--campaign", "/data/c", "--module", "gcc/12", "--module", "mpich",
    "--seed", 7, "--", "--no-capture"
  )
  expect_setequal(directives(script), c(
    "--job-name=name", "--partition=debug", "--nodes=4", "--ntasks=4", "--chdir=/tmp",
    "--output=%j.log", "--error=%j.err", "--account=lab", "--mail-type=END,FAIL", "--get-user-env",
    "--qos=high", "-c2", "--requeue", "--exclusive", "--time=2"
  ))
  expect_true(all(c("campaign=/data/c", "module load gcc/12 mpich || exit") %in% script))
  expect_match(script[length(script)], "measure --retry --seed 7 --no-capture -o")
  expect_false("--exclusive" %in% directives(script_for("--no-exclusive")))
  expect_false("--nodes=2" %in% directives(script_for("-w", "a,b,c,d")))
})

test_that("repeats, pairs and settings multiply into one array", {
  script <- script_for(
    "-w", "a,b,c,d", "--pairs", "all", "--repeat", 2, "--every", "1:00:00",
    "--setting", "default", "--setting", "UCX_TLS=tcp,self"
  )
  runs <- grep("^[0-9]+\\) ", script, value = TRUE)
  expect_true("--array=1-24%1" %in% directives(script))
  expect_length(unique(sub(".* run=([^ ]+).*", "\\1", runs)), 24)
  expect_length(unique(sub(".* hosts=([^ ]+).*", "\\1", runs)), 6)
  expect_length(grep("after_s=3600; export UCX_TLS=tcp,self ", runs), 6)
})

test_that("mistakes are refused before anything is submitted", {
  mistakes <- list(
    "takes M, M:S" = c("-t", "1h"), "takes M, M:S" = c("-t", "1:2:3:4"), "needs a value" = "-p",
    "made from --repeat" = "--array=1-3", "unexpected argument" = "results",
    "needs the nodes" = c("--pairs", "all"), "pairs of two nodes" = c("--pairs", "a,b"),
    "a pair twice" = c("--pairs", "a:b,a:b"), "NAME=VALUE" = c("--setting", "tcp"),
    "1000 at most" = c("--repeat", 1001), "needs --repeat" = c("--every", 5),
    "line break" = c("-J", "a\nb"), "--budget takes" = c("--budget", "long"),
    "is no experiment" = c("--only", "zo"), "name them with -w" = c("--hosts", "a,b")
  )
  for (index in seq_along(mistakes)) {
    expect_refusal(smpi_zoo("sbatch", "--print", mistakes[[index]]), names(mistakes)[index], 2L)
  }
  expect_refusal(smpi_zoo("sbatch", "--status", tempdir()), "has no job.sh")
})

test_that("a job's name and folder stay text", {
  folder <- scratch("session")
  result <- succeed(testbed_script("--slurm", c(
    "smpi-zoo sbatch -J \"$NAME\" --campaign \"$NAME\" --launcher \"echo {ranks}\" --wait || true",
    "squeue --states=all --noheader --format=%j >jobs"
  ), folder, env = c(NAME = ODD_NAME)))
  expect_identical(readLines(file.path(folder, "jobs")), ODD_NAME)
  expect_setequal(list.files(folder), c(ODD_NAME, "jobs"))
  log <- readLines(file.path(folder, ODD_NAME, "logs", "job-1.out"))
  expect_match(log, paste("-o", file.path(folder, ODD_NAME)), fixed = TRUE, all = FALSE)
  expect_match(result$stdout, "failed +logs/job-1.out: the launch ended, but no samples")
})
