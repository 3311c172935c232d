test_alone("in the conda environment, an ordinary user builds, measures and fits", {
  made <- conda_prefix("environment", c("-f", file.path(ROOT, "packaging", "environment.yml")))
  home <- tempfile("home", "/tmp")
  dir.create(home)
  withr::defer(unlink(home, recursive = TRUE))
  succeed(make("dist", paste0("DIST=", file.path(home, "sources.tar.gz"))))
  Sys.chmod(home, "777", use_umask = FALSE)
  # The machine's own programs must not stand in for what the environment lacks.
  dir.create(tools <- file.path(home, "tools"))
  programs <- list.files("/usr/bin", full.names = TRUE)
  hidden <- "^(smpi|mpi|R$|Rscript|pandoc|make$|cc$|gcc|[gc][+]{2})"
  file.symlink(programs[!grepl(hidden, basename(programs))], tools)
  in_environment <- function(line) {
    script <- paste(
      'export PATH=$1/bin:$HOME/local/bin:$HOME/tools CONDA_PREFIX=$1; cd "$HOME"',
      'for script in "$1"/etc/conda/activate.d/*.sh; do . "$script"; done', line, sep = "\n"
    )
    words <- c(as_ordinary_user(home), "bash", "-c", script, "bash", made)
    run_program(words, timeout_s = 600, wd = home)
  }
  built <- succeed(in_environment(
    "tar -xf sources.tar.gz && make -sj2 -C smpi-zoo-* install PREFIX=$HOME/local"
  ))
  expect_match(built$stderr, "No smpicc here")
  expect_match(in_environment("ldd local/bin/smpi-zoo-bench")$stdout, file.path(made, "lib/libmpi"))
  ran <- succeed(in_environment("smpi-zoo run --budget 4 -o campaign"))
  expect_match(ran$stdout, "Measured with MPICH.* over shared memory")
  expect_match(ran$stderr, "not validated.*SimGrid")
  expect_true(all(file.exists(file.path(home, "campaign", c("platform.xml", "report.html")))))
  expect_match(in_environment("smpi-zoo doctor")$stdout, "missing +SimGrid")
})
