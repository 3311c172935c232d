# `check` against files as users write them, and against SimGrid itself.

check_untidy <- function(file, ...) smpizoo::check_configuration(untidy(file), ...)

faults_of <- function(check) with(check$findings, paste0(line, ": ", problem)[severity == "fault"])

# `time_s` is that of 1 B and of 16 MiB.
expect_times <- function(check, time_s, run = 1) {
  expect_identical(faults_of(check), character())
  expect_lt(max(abs(check$runs[[run]]$times$time_s[c(1, 5)] / time_s - 1)), 0.005)
}

test_that("what SimGrid aborts on is a fault, at its line", {
  says <- c(
    bad_selector.xml = "^4: smpi/coll-selector .*'openmpi'",
    bad_host_speed.xml = "^4: smpi/host-speed .*GHz",
    "profile/missing.xml" = "^8: .*nowhere.profile",
    no_routing_attribute.xml = "^5: .*routing", key_value.txt = "^4: .* in the wrong order"
  )
  for (file in names(says)) expect_match(faults_of(check_untidy(file)), says[[file]])
  check <- check_untidy("bad_bcast.sh", untidy("cluster.xml"))
  expect_match(faults_of(check), "^2: smpi/bcast .*'binomial'")
  expect_refusal(smpi_zoo("check", untidy("dash_radical.xml")), "xml:4: .* dash: write 1-4")
})

test_that("a platform's times are SimGrid's, and its defaults no fault", {
  check <- check_untidy("two_hosts.xml", hostfile = untidy("hosts_with_counts"))
  expect_identical(check$runs[[1]]$route$hosts, c("oak", "elm"))
  expect_times(check, c(8.03e-6, 33.6e-3))
  expect_times(check_untidy("profile/slow.xml"), c(8.34e-6, 0.336))
  expect_times(check_untidy("blank_first_line.xml"), c(16.2e-6, 35.8e-3))
  check <- check_untidy("vivaldi.xml")
  expect_times(check, c(7e-3, 7e-3))
  expect_match(format(check), "7 ms and no limit of bandwidth", all = FALSE)
  expect_identical(nrow(check$findings), 0L)
  said <- succeed(smpi_zoo("check", untidy("plain_shared_link.xml")))$stdout
  expect_match(said, "warning: network/crosstraffic is on by default")
})

test_that("each command of a script gets its own model, platform and times", {
  cluster <- untidy("cluster.xml")
  expect_times(check_untidy("model_cm02.sh", cluster), c(8.04e-6, 33.6e-3))
  expect_times(check_untidy("model_lv08.sh", cluster), c(16.07e-6, 67.1e-3))
  expect_times(check_untidy("no_flags.sh", cluster), c(16.2e-6, 35.8e-3))
  expect_times(check_untidy("names_its_platform.sh"), c(8.04e-6, 33.6e-3))
  check <- check_untidy("two_commands.sh", cluster)
  expect_identical(nrow(check$findings), 0L)
  expect_times(check, c(8.04e-6, 33.6e-3))
  expect_times(check, c(8.07e-6, 67.1e-3), run = 2)
})

test_that("a precision too coarse for the latency is named", {
  problems <- function(precision) {
    writeLines(paste0("--cfg=surf/precision:", precision), flags <- scratch("flags"))
    smpizoo::check_configuration(flags, untidy("two_hosts.xml"))$findings$problem
  }
  expect_identical(problems("1e-5"), "surf/precision is 10 us, too coarse for a latency of 8 us")
  expect_identical(problems("1e-8"), character())
})

test_that("checking writes no trace, and finds a profile in a folder with a space", {
  dir.create(folder <- scratch("my platforms"))
  file.copy(untidy("profile/slow.profile"), folder)
  trace <- file.path(dirname(folder), "trace")
  props <- c(
    '<prop id="tracing" value="yes"/><prop id="tracing/filename" value="%s"/>',
    '<prop id="smpi/test" value="1e-6 tracing:yes tracing/filename:%s"/>'
  )
  for (prop in c("", sprintf(props, trace))) {
    lines <- sub("<config>", paste0("<config>", prop), readLines(untidy("profile/slow.xml")))
    writeLines(lines, file.path(folder, "platform.xml"))
    expect_times(smpizoo::check_configuration(folder), c(8.34e-6, 0.336))
    expect_false(file.exists(trace))
  }
})

test_that("check agrees with SimGrid on random platforms and flags", {
  expect_setequal(vapply(1:8, expect_check_agrees, TRUE), c(TRUE, FALSE))
})
