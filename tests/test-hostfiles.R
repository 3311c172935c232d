# Every command reads a hostfile by one grammar.

# The ranks' hosts, by the file's text.
HOSTFILES <- list(
  "b:2\na:2\n" = "b b a a", "b : 2:binding=user\na:ifhn=ib0\nb" = "b b a b",
  "# mine\nb slots=2\n\n  a\tslots=2 max_slots=8 # two\n" = "b b a a",
  "b\nb\na\na\nc\n" = "b b a a c", "b 2 a 2\n" = "b b a a", "b b a a" = "b b a a",
  "b 2 all.q@b UNDEFINED\na 2 all.q@a 0,1\n" = "b b a a", "b, a\r\n" = "b a", "b\ra\r" = "b a",
  "\"b\";2\r\n\"a\";2" = "b b a a", "1\n2\n" = "1 2", "n[1-2,07]:2" = "n1 n1 n2 n2 n07 n07"
)

hostfile_of <- function(text) {
  writeBin(c(as.raw(c(0xef, 0xbb, 0xbf)), charToRaw(text)), path <- scratch("my hosts"))
  path
}

test_that("the hostfiles of MPICH, Open MPI, PBS, LSF, Grid Engine and Slurm give their ranks", {
  for (text in names(HOSTFILES)) {
    hosts <- strsplit(HOSTFILES[[text]], " ")[[1]]
    path <- hostfile_of(text)
    expect_identical(smpizoo:::read_hostfile(path), hosts, label = text)
    # scontrol, which expands the lists for the shell, needs a cluster.
    if (!grepl("[", text, fixed = TRUE)) {
      script <- succeed(smpi_zoo("sbatch", "--print", "-F", path))$stdout
      expect_match(script, sprintf("--nodelist=%s\n", paste(unique(hosts), collapse = ",")))
    }
  }
  expect_error(smpizoo:::read_hostfile(hostfile_of("a:2000000")), "more than the limit")
  expect_error(smpizoo:::read_hostfile(hostfile_of("a\nn[3-1]")), "my hosts:2: the range 3-1")
})

test_that("measure takes the compute nodes of LSF's hostfiles", {
  # This launcher prints its hosts, and starts nothing.
  measure <- function(name) {
    launcher <- "echo LAUNCH {hosts}"
    smpi_zoo("measure", "--hostfile", untidy(name), "--launcher", launcher, "-o", scratch())$stderr
  }
  expect_match(measure("lsf_hosts_on_one_line"), "LAUNCH 127.0.0.2,127.0.0.3[, ]")
  said <- measure("lsf_launch_node_first")
  expect_match(said, "LAUNCH 127.0.0.2,127.0.0.3[, ]")
  expect_match(said, "left out 127.0.0.1: .* a launch node")
})
