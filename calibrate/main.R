positions <- seq_len(as.integer(Sys.getenv("SMPI_ZOO_ARGUMENTS"))) - 1
options(smpizoo.may_copy = TRUE)
quit(status = smpizoo::main(unname(Sys.getenv(paste0("SMPI_ZOO_ARGUMENT_", positions)))))
