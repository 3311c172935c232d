flags_of <- function(...) read_simgrid_runs(text_file(c(...)))

findings_of_flags <- function(flag, version = "3.32") {
  settings <- flags_of(flag, "--cfg=smpi/lat-factor:0:1")[[1]]$settings
  settings_findings(with_file(settings, "flags"), numeric_version(version))
}

codes_of <- function(...) {
  flags <- paste0("--cfg=", c("smpi/bw-factor:0:1", ...))
  setdiff(finding_codes(findings_of_flags(flags)), "set_twice")
}

test_that("what only 3.32 fails on is no fault for a later SimGrid", {
  flags <- c(
    "network/bandwidth-factor:0:0.5", "smpi/bw-factor:0.5", "smpi/bw-factor:0:1,network/model:CM02"
  )
  for (flag in paste0("--cfg=", flags)) {
    expect_true(has_fault(findings_of_flags(flag)))
    expect_false(has_fault(findings_of_flags(flag, "4.0")))
  }
  expect_true(has_fault(findings_of_flags("--cfg=network/bandwidth-factor:0:7e29", "4.0")))
})

test_that("flags are read however a script quotes them", {
  spellings <- list(
    "--cfg=smpi/bw-factor:0:1;9:2", "smpirun '--cfg=smpi/bw-factor:0:1;9:2' ./a",
    'OPTIONS="--cfg=smpi/bw-factor:0:1;9:2" OTHER="x"', 'smpirun --cfg="smpi/bw-factor:0:1;9:2"',
    "smpirun --cfg=smpi/bw-factor:0:1\\;9:2 # it's a comment", "smpi/bw-factor:0:1;9:2",
    "smpi/bw-factor = 0:1;9:2\r",
    "time /opt/bin/smpirun ./a --cfg=smpi/bw-factor:'0:1;9:2' | tee log",
    c("T='0:1;9:2'", 'export F="--cfg=smpi/bw-factor:${T}"', "smpirun -np $N $F ./a"),
    c("F=(", "  '--cfg=smpi/bw-factor:0:1;9:2' # fitted", ")", 'smpirun "${F[@]}" ./a'),
    c("F=-map", 'F+=" --cfg=smpi/bw-factor:0:1;9:2"', "S=smpirun", "$S \\\r", "  $F ./a"),
    c("F = --cfg=smpi/bw-factor:0:1\\;9:2", "run:", "\tsmpirun $(F) ./a"),
    sprintf("smpirun $(cat %s) ./a", text_file("--cfg=smpi/bw-factor:0:1;9:2"))
  )
  for (lines in spellings) {
    runs <- flags_of(lines)
    expect_length(runs, 1)
    expect_identical(runs[[1]]$settings$value, "0:1;9:2", info = lines[1])
    expect_length(c(runs[[1]]$cut_line, runs[[1]]$unknown), 0)
  }
  expect_identical(flags_of("", "smpirun --cfg=smpi/bw-factor:0:1;9:2")[[1]]$cut_line, 2L)
  expect_identical(flags_of("smpirun $MORE -np $N ./a $1")[[1]]$unknown, "$MORE")
})

test_that("each command of a script is a run, with the variables of its moment", {
  runs <- flags_of(
    "F=--cfg=smpi/test:1", "smpirun -platform a.xml $F ./a && smpirun -platform b.xml ./a",
    "F=--cfg=smpi/test:2", "which smpirun; echo 'smpirun -np 2'", "smpirun -hostfile h $F ./a"
  )
  expect_identical(lapply(runs, \(run) run$settings$value), list("1", character(), "2"))
  expect_identical(lapply(runs, \(run) run$settings$line), list(1L, integer(), 3L))
  expect_identical(lapply(runs, `[[`, "platform"), list("a.xml", "b.xml", NULL))
  expect_error(flags_of("A=a", rep('A="$A$A$A$A"', 40)), "grows past the limit")
})

test_that("a <config> alone is read, and a comment does not shift its lines", {
  found <- check_text(text_file(c(
    '<?xml version="1.0"?>', '<config id="General"><!-- <prop id="old"', 'value="1"/> -->',
    '<prop id="smpi/send_is_detached_thres" value="17408"/></config>'
  )))$findings
  expect_identical(found$line[1], 4L)
  expect_identical(found$fix[1], "write smpi/send-is-detached-thresh")
})

test_that("a bandwidth factor above 1 is a fault, unless it is SimGrid's own or has its burst", {
  expect_identical(codes_of("smpi/bw-factor:0:0.5;100:1.2"), "beats_link")
  expect_length(codes_of(paste0("smpi/bw-factor:", DEFAULT_BANDWIDTH_FACTORS)), 0)
  edited <- sub("0.940694", "0.95", DEFAULT_BANDWIDTH_FACTORS)
  expect_identical(codes_of(paste0("smpi/bw-factor:", edited)), "beats_link")
  platform <- function(outer, inner = "") {
    text_file(c(
      PLATFORM_DOCTYPE, '<platform version="4.1"><config><prop id="smpi/lat-factor" value="0:1"/>',
      '<prop id="smpi/bw-factor" value="0:3;9000:1"/></config><zone id="a" routing="Full">', outer,
      '<zone id="b" routing="Full">', inner, '<host id="h" speed="1f"/></zone></zone></platform>'
    ))
  }
  burst <- '<prop id="smpi-zoo/burst-bytes" value="9000"/>'
  problems <- function(...) check_text(...)$findings$problem
  expect_length(problems(platform(burst)), 0)
  expect_match(problems(platform("", burst)), "has the factor 3, above 1")
  expect_match(problems(platform(sub("9000", "0", burst))), "above 1")
  expect_match(problems(text_file("--cfg=smpi/bw-factor:0:5"), platform(burst)), "factor 5")
})

test_that("unsafe selectors and algorithms earn a warning, and no export does", {
  for (selector in c("default", "mpich", "ompi", "mvapich2", "impi")) {
    expect_identical(codes_of(paste0("smpi/coll-selector:", selector)), "unsafe_selector")
  }
  expect_identical(codes_of("smpi/alltoall:pair"), "unsafe_algorithm")
  for (library in c("MPICH", "Open MPI", "MVAPICH2", "Intel(R) MPI", "another")) {
    config <- collective_config(library)
    expect_length(codes_of(paste0(names(config), ":", config)), 0)
  }
})

test_that("without SimGrid, the output says what was left out", {
  check <- check_text(text_file("--cfg=smpi/bw-factor:0:1;1e+05:0.5"))
  expect_match(check$findings$effect[1], "reads it as 1,")
  expect_match(format(check), "Left out: whether SimGrid loads", all = FALSE)
})

test_that("the export's gate stops what check calls a fault", {
  model <- fit_model(import_lines(osu_lines()))
  link <- nominal_link(model)
  config <- smpi_config(model, link)
  expect_length(export_faults(config, link, model), 0)
  expect_match(export_faults(replace(config, "smpi/bw-factor", "0:7e29"), link, model), "7e[+]29")
  expect_match(export_faults(replace(config, "smpi/bw-factor", "0:0.1"), link, model), "would miss")
})
