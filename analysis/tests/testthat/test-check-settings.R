findings_of_flags <- function(lines, version = "3.32") {
  read <- read_configuration(text_file(c(lines, "--cfg=smpi/lat-factor:0:1")))
  findings(read$findings, settings_findings(read$settings, numeric_version(version)))
}

test_that("what only 3.32 fails on is a warning for a later SimGrid", {
  flags <- c(
    "network/bandwidth-factor:0:2", "smpi/bw-factor:2", "smpi/bw-factor:0:1,network/model:CM02"
  )
  for (flag in paste0("--cfg=", flags)) {
    expect_true(has_fault(findings_of_flags(flag)))
    expect_identical(findings_of_flags(flag, "4.0")$severity, "warning")
  }
  expect_true(has_fault(findings_of_flags("--cfg=network/bandwidth-factor:0:7e29", "4.0")))
})

test_that("flags are read however a script quotes them", {
  spellings <- c(
    "--cfg=smpi/bw-factor:0:1;9:2", "smpirun '--cfg=smpi/bw-factor:0:1;9:2' ./a",
    'OPTIONS="--cfg=smpi/bw-factor:0:1;9:2" OTHER="x"', 'smpirun --cfg="smpi/bw-factor:0:1;9:2"',
    "smpirun --cfg=smpi/bw-factor:0:1\\;9:2 # a comment", "smpi/bw-factor:0:1;9:2"
  )
  for (line in spellings) {
    expect_identical(read_configuration(text_file(line))$settings$value, "0:1;9:2")
    expect_equal(nrow(findings_of_flags(line)), 0)
  }
  expect_match(findings_of_flags("smpirun --cfg=smpi/bw-factor:0:1;9:2")$problem, "not quoted")
})

test_that("a <config> alone is read, and a comment does not shift its lines", {
  read <- read_configuration(text_file(c(
    '<?xml version="1.0"?>', '<config id="General"><!-- <prop id="old"', 'value="1"/> -->',
    '<prop id="smpi/send_is_detached_thres" value="17408"/></config>'
  )))
  found <- settings_findings(read$settings, OLDEST_SIMGRID)
  expect_identical(found$line[1], 4L)
  expect_identical(found$fix[1], "write smpi/send-is-detached-thresh")
})

test_that("the export's gate stops what check calls a fault", {
  model <- fit_model(import_lines(osu_lines()))
  link <- nominal_link(model)
  config <- smpi_config(model, link)
  expect_length(export_faults(config, link, model), 0)
  expect_match(export_faults(replace(config, "smpi/bw-factor", "0:7e29"), link, model), "7e[+]29")
  expect_match(export_faults(replace(config, "smpi/bw-factor", "0:0.1"), link, model), "would miss")
})
