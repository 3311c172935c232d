# From the sources to the main job, as a user of a shared cluster would go.

french_locale <- function(folder) {
  succeed(run_program(c("localedef", "-i", "fr_FR", "-f", "UTF-8", "./fr_FR.UTF-8"), wd = folder))
  c(paste0("LOCPATH=", folder), "LC_ALL=fr_FR.UTF-8", "LANG=fr_FR.UTF-8")
}

# `fetch` has the bash lines that make the folder "les sources".
expect_installs_and_runs <- function(home, fetch) {
  shell <- c(as_ordinary_user(home), french_locale(home), "bash", "-ec")
  in_home <- function(...) {
    run_program(c(shell, paste(c(...), collapse = "\n")), timeout_s = 900, wd = home)
  }
  succeed(in_home(
    "[ $(env printf %.1f 1) = 1,0 ]", fetch,
    "make -sj2 -C 'les sources' install PREFIX=\"$HOME/mes outils\"", "rm -rf 'les sources'",
    "mkdir $'mesures d\\'\\xc3\\xa9t\\xc3\\xa9'"
  ))
  run <- function(budget_s) {
    in_home(
      "PATH=\"$HOME/mes outils/bin:$PATH\"", "cd mesures*",
      paste("smpi-zoo run -o 'une campagne' --budget", budget_s)
    )
  }
  expect_main_job_done(run(4.5), file.path(home, "mesures d'\u00e9t\u00e9", "une campagne"))
}

test_alone("installed from the tarball, it runs for an ordinary user under a French locale", {
  home <- public_folder()
  succeed(make("dist", paste0("DIST=", home, "/sources.tar.gz")))
  expect_installs_and_runs(home, "tar -xzf sources.tar.gz; mv smpi-zoo-* 'les sources'")
})

test_alone("installed from a git URL, it does the same", {
  skip_if_not(file.exists(file.path(ROOT, ".git")), "needs a git clone")
  home <- public_folder()
  succeed(run_program(c("git", "clone", "--bare", "--no-local", ROOT, "theirs.git"), wd = home))
  # Git refuses to clone from another user's repository.
  expect_installs_and_runs(home, c(
    "cp -R theirs.git own.git", "git clone -q \"file://$HOME/own.git\" 'les sources'"
  ))
})

test_alone("a machine with only MPI and GSL builds, installs and measures; this one fits", {
  home <- public_folder()
  tools <- setdiff(list.files("/usr/bin"), c("R", "Rscript", "smpicc", "smpirun", "pandoc"))
  dir.create(bare <- file.path(home, "bare"))
  file.symlink(file.path("/usr/bin", tools), bare)
  build <- paste0("BUILD=", home, "/build")
  in_bare <- function(...) succeed(run_program(c(...), c(PATH = bare, MAKEFLAGS = ""), 600, ROOT))
  built <- in_bare("make", "-sj2", build, "MPICC=mpicc.openmpi", "CC=gcc", "PCAP=no", "CFLAGS=-O1")
  expect_match(built$stderr, "can measure, but not fit. It lacks: R")
  in_bare("make", "-s", "install", build, paste0("PREFIX=", home))
  libraries <- in_bare("ldd", file.path(home, "bin", "smpi-zoo-bench"))$stdout
  expect_match(libraries, "libmpi.so")
  expect_no_match(libraries, "pcap")
  campaign <- file.path(home, "campaign")
  in_bare(file.path(home, "bin", "smpi-zoo"), "measure", "--budget", 2, "-o", campaign)
  succeed(smpi_zoo("fit", campaign))
})
