# What `check` finds where SimGrid is not installed.
check_text <- function(path, ...) withr::with_envvar(c(PATH = ""), check_configuration(path, ...))
