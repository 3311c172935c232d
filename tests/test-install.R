# Installing this build, and what comes with it.

STAGE <- scratch("a stage")
PREFIX <- "/opt/it's $HOME [1]"
ROOT_DIR <- paste0(STAGE, PREFIX)
COMMAND <- file.path(ROOT_DIR, "bin", "smpi-zoo")
PLACE <- c(paste0("BUILD=", BUILD), paste0("PREFIX=", PREFIX), paste0("DESTDIR=", STAGE))

dir.create(file.path(ROOT_DIR, "bin"), recursive = TRUE)
writeLines("mine", file.path(ROOT_DIR, "bin", "other-tool"))
succeed(make("install", PLACE))

in_bash <- function(...) succeed(run_program(c("bash", "-c", ...)))$stdout

test_that("the installed command knows its version, and holds no path of the stage", {
  version <- paste0("smpi-zoo ", utils::packageVersion("smpizoo"), "\n")
  expect_identical(succeed(run_program(c(COMMAND, "--version")))$stdout, version)
  expect_identical(run_program(c("grep", "-rlF", STAGE, STAGE))$stdout, "")
})

test_that("the manual page renders cleanly, with every command and option", {
  page <- file.path(ROOT_DIR, "share/man/man1/smpi-zoo.1")
  manual <- succeed(run_program(c("man", "--warnings", "-l", page), c(MANWIDTH = 200)))
  expect_identical(manual$stderr, "")
  expect_false(grepl("cannot run it", manual$stdout))
  for (command in c("run", "fit", "sbatch", "testbed", "doctor")) {
    help <- succeed(smpi_zoo(command, "--help"))$stdout
    expect_match(manual$stdout, paste("smpi-zoo", command), fixed = TRUE)
    options <- unique(regmatches(help, gregexpr("--[a-z][a-z-]+", help))[[1]])
    expect_true(all(vapply(options, grepl, NA, manual$stdout, fixed = TRUE)))
  }
})

test_that("bash completes commands and options", {
  complete <- function(...) {
    in_bash(paste(
      "source \"$0\"; COMP_WORDS=(\"$@\") COMP_CWORD=$(($# - 1));",
      "_smpi_zoo \"$1\" \"${@: -1}\" \"${@: -2:1}\"; echo -n \"${COMPREPLY[*]}\""
    ), file.path(ROOT_DIR, "share/bash-completion/completions/smpi-zoo"), COMMAND, ...)
  }
  expect_identical(complete("sb"), "sbatch")
  expect_identical(complete("sbatch", "--re"), "--resume --repeat")
  expect_identical(complete("run", "--bud"), "--budget")
  expect_identical(complete("fit", "--out"), "--output")
  expect_identical(complete("testbed", "--", "ls", "--r"), "")
})

test_that("the modulefile puts the prefix on the PATH", {
  modules <- scratch("modules")
  file.symlink(file.path(ROOT_DIR, "share", "modulefiles"), modules)
  path <- in_bash(
    "source /usr/share/modules/init/bash; module use \"$0\"; module load smpi-zoo; echo \"$PATH\"",
    modules
  )
  expect_true(startsWith(path, paste0(PREFIX, "/bin:")))
})

test_that("the doctor finds a whole installation whole, and explains each gap", {
  expect_match(succeed(run_program(c(COMMAND, "doctor")))$stdout, "Nothing is missing")

  bare <- scratch("bin")
  dir.create(bare)
  tools <- list.files("/usr/bin")
  tools <- setdiff(tools, c("Rscript", "smpirun", "pandoc", "sbatch"))
  file.symlink(file.path("/usr/bin", tools), bare)
  gaps <- succeed(run_program(c(COMMAND, "doctor"), c(PATH = bare)))$stdout
  for (part in c("R", "SimGrid", "pandoc", "Slurm")) {
    expect_match(gaps, sprintf("missing  %s [^\n]+\n +costs: [^\n]+\n +mend: ", part))
  }

  other_mpi <- c(PATH = bare, SMPI_ZOO_MPIEXEC = "mpiexec.openmpi")
  mismatched <- run_program(c(COMMAND, "doctor"), other_mpi)
  expect_identical(mismatched$status, 1L)
  expect_match(mismatched$stdout, "missing  launcher +mpiexec.openmpi: it starts one-rank worlds")
})

test_that("uninstalling removes all that was installed, and nothing else", {
  succeed(make("uninstall", PLACE))
  left <- list.files(ROOT_DIR, recursive = TRUE, all.files = TRUE, include.dirs = TRUE)
  expect_identical(left, c("bin", "bin/other-tool"))
  expect_refusal(make("uninstall", PLACE), "is not installed under", 2L)
})

test_that("a package that is too old for the plots is named, with the version that is needed", {
  description <- scratch("DESCRIPTION")
  writeLines("Imports: stats, ggplot2 (>= 99.0), xml2 (>= 0.1),\n  nosuchpackage", description)
  lacking <- run_program(c("Rscript", file.path(ROOT, "calibrate", "lacking.R"), description))
  expect_identical(trimws(lacking$stdout), "ggplot2 >= 99.0, nosuchpackage")
})
