# RDMA verbs, over software RoCE in qemu. Protocols and counters are real there, and times are not.

# Runs the lines on node1 of two hosts. `record NAME COMMAND...` keeps a command's output.
on_roce <- function(lines) {
  image <- file.path(BUILD, "roce-image")
  helper <- function(name) file.path(ROOT, "tests", "long", "roce", name)
  if (!file.exists(file.path(image, "vmlinuz"))) {
    succeed(run_program(c(helper("make-image"), image), timeout_s = 600))
  }
  dir.create(folder <- scratch("roce"))
  writeLines(con = file.path(folder, "script"), c(
    'record() { timeout -k 10 300 "${@:2}" >"$1.out" 2>&1; echo "status $?" >>"$1.out"; }',
    lines
  ))
  succeed(run_program(c(helper("boot"), image, folder), timeout_s = 1000))
  folder
}

test_alone("RoCE is recorded and its eager limit found; TCP and locked memory are named", {
  # A plan, so that a slow emulator changes how long they take, but not what they hold.
  plan <- write_zoo_plan(round(10^seq(0, 5, length.out = 30)))
  measure <- paste(
    "smpi-zoo measure --hosts node1,node2 --only zoo --budget 100 --plan", shQuote(plan)
  )
  limited <- "setpriv --bounding-set -ipc_lock --inh-caps -ipc_lock prlimit --memlock=65536"
  # R is slow to start there, and has no part in this.
  without_r <- copy_build(scratch("build"))
  unlink(file.path(dirname(without_r), "..", "lib", "smpi-zoo", "R"), recursive = TRUE)
  folder <- on_roce(c(
    "export UCX_TLS=rc_verbs,ud_verbs,tcp,self",
    "record ucx ucx_info -e -u t -P inter -n 2",
    paste("record mpich", measure, "-o mpich"),
    paste("record openmpi", measure, "--mpi openmpi -o openmpi"),
    paste("record locked", limited, "env UCX_TLS=rc_verbs,ud_verbs,self", measure, "-o locked"),
    paste("record doctor", limited, "env UCX_TLS=rc_verbs,ud_verbs,self", without_r, "doctor"),
    # With the same variables, UCX now falls back in silence.
    "mount -t tmpfs tmpfs /dev/infiniband",
    paste("record tcp", measure, "-o tcp")
  ))
  said <- function(name) readLines(file.path(folder, paste0(name, ".out")))
  path <- function(name) file.path(folder, name)
  own_limit <- function(call) {
    sub(".*[.]([0-9]+)..<rndv>.*", "\\1", grep(paste0(" ", call, ":"), said("ucx"), value = TRUE))
  }
  limits <- c(mpich = own_limit("tag_send"), openmpi = own_limit("tag_send_nbr"))
  for (library in names(limits)) {
    expect_match(said(library), "^status 0", all = FALSE)
    expect_no_match(said(library), "lay idle|may lock")
    facts <- c("Transport", "Device", "Locked-Memory-Bytes", "Synchronous-From-Bytes")
    expect_identical(
      vapply(facts, recorded, "", campaign = path(library), USE.NAMES = FALSE),
      c("RoCE", "rxe0:1", "none", limits[[library]])
    )
  }
  expect_match(succeed(smpi_zoo("fit", path("mpich")))$stdout, "MPICH 4\\S+ over RoCE on rxe0:1")

  warning <- "over TCP on \\w+, while the faster RoCE on rxe0:1 lay idle"
  expect_match(said("tcp"), warning, all = FALSE)
  expect_match(succeed(smpi_zoo("fit", path("tcp")))$stderr, warning)
  succeed(smpi_zoo("fit", path("mpich"), path("tcp"), "-o", path("pool")))
  expect_identical(recorded(path("pool"), "Pooled-Runs"), "1")
  expect_identical(recorded(path("pool/settings/over-TCP"), "Transport"), "TCP")

  remedy <- "limit on locked memory is 64 KiB on node., too low for RDMA.*ulimit -l unlimited"
  expect_match(said("locked"), remedy, all = FALSE)
  expect_match(said("locked"), "^status 1", all = FALSE)
  expect_lt(length(said("locked")), 40)
  expect_match(said("doctor"), "^missing +RDMA +the limit on locked memory is 64 KiB", all = FALSE)
  expect_no_match(said("doctor"), "MPI module")
})
