test_alone("a cancelled run is fitted, and resuming submits only what is missing", {
  folder <- scratch("session")
  dir.create(file.path(folder, "modules"), recursive = TRUE)
  writeLines(c("#%Module", "setenv UCX_RNDV_THRESH 20000"), file.path(folder, "modules", "site"))
  result <- succeed(testbed_script("--slurm", c(
    "source /usr/share/modules/init/bash; module use modules",
    "! smpi-zoo sbatch --campaign refused -p nowhere",
    paste(
      "smpi-zoo sbatch --campaign c --module site --budget 0.2 --only zoo --hold --parsable",
      "--launcher 'srun --mpi=pmi2'",
      "--setting default --setting 'MINE=\"a b\"' --setting MINE=c >job"
    ),
    "smpi-zoo sbatch --resume c; smpi-zoo sbatch --status c >held; scancel $(<job)",
    # Only the second run is long enough to be cancelled while it measures.
    "sed -i 's/--budget 0.2/--budget $((SLURM_ARRAY_TASK_ID == 2 ? 600 : 2))e-1/' c/job.sh",
    "job=$(sbatch --parsable c/job.sh)", await_samples("c/runs/setting2"),
    "scancel $job; while squeue --noheader | grep -q .; do sleep 0.1; done",
    "smpi-zoo sbatch --status c >cancelled; sed -i 's/? 600/? 2/' c/job.sh",
    "smpi-zoo sbatch --resume c --wait >resumed"
  ), folder))
  states <- function(file) {
    lines <- grep("^setting", readLines(file.path(folder, file)), value = TRUE)
    sub("^\\S+ +(\\S+).*", "\\1", lines)
  }
  expect_match(result$stderr, "Slurm refused the job")
  expect_false(file.exists(file.path(folder, "refused")))
  expect_match(result$stderr, "nothing is missing")
  expect_identical(states("held"), rep("pending", 3))
  expect_identical(states("cancelled"), c("done", "partial", "missing"))
  expect_identical(states("resumed"), rep("done", 3))
  logs <- list.files(file.path(folder, "c", "logs"))
  expect_identical(substr(logs, 1, 5), c("run-1", "run-2", "run-2", "run-3"))
  run <- file.path(folder, "c", "runs", "setting2")
  expect_match(recorded(run, "Transport-Variables"), "MINE=a b .*UCX_RNDV_THRESH=20000")
  expect_fitted_as_partial(file.path(run, "partial-1"))
})
