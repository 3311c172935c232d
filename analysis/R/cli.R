# The R side of the smpi-zoo command. Only the functions of cli*.R print.

# NAME_command() gives a command's `usage`, `description`, `options`, how many
# `inputs` it takes, and `run`, which returns the exit status. One option may be `repeated`; and if
# it `takes_command`, the words after -- are its option `command`.
find_command <- function(name) get(paste0(name, "_command"), topenv(), inherits = FALSE)()

option <- function(flags, metavar, help) {
  optparse::make_option(flags, type = "character", metavar = metavar, help = help)
}

verbose_flag <- function() {
  optparse::make_option("--verbose", action = "store_true", help = "print every table and finding")
}

is_verbose <- function(options) isTRUE(options[["verbose"]])

# As a shell gives it after Ctrl-C.
INTERRUPTED_STATUS <- 130L

# optparse would read a command's words as options, and keeps only the last of a repeated option.
set_aside_words <- function(arguments, command) {
  aside <- list()
  if (isTRUE(command$takes_command) && "--" %in% arguments) {
    aside$command <- arguments[-seq_len(match("--", arguments))]
    arguments <- arguments[seq_len(match("--", arguments) - 1)]
  }
  flag <- command$repeated
  if (!is.null(flag)) {
    is_apart <- c(FALSE, utils::head(arguments, -1) == flag)
    is_joined <- startsWith(arguments, paste0(flag, "="))
    aside[[sub("^--", "", flag)]] <- sub(
      paste0("^", flag, "="), "", arguments[is_apart | is_joined]
    )
    arguments <- arguments[!(is_apart | is_joined | c(is_apart[-1], FALSE))]
  }
  list(arguments = arguments, options = Filter(length, aside))
}

run_command <- function(name, arguments) {
  command <- find_command(name)
  aside <- set_aside_words(arguments, command)
  flags <- sub("=.*", "", grep("^--[a-z]", aside$arguments, value = TRUE, useBytes = TRUE))
  valued <- Filter(\(option) option@action == "store", command$options)
  repeated <- intersect(flags[duplicated(flags)], lapply(valued, \(option) option@long_flag))
  if (length(repeated)) refuse_usage("%s is given twice, and only one could count", repeated[[1]])
  parser <- optparse::OptionParser(
    usage = paste("smpi-zoo", name, command$usage), option_list = command$options,
    description = command$description
  )
  wrong <- function(condition) {
    refuse_usage("%s", trimws(sub("^Error in .*:\\s+", "", conditionMessage(condition))))
  }
  parsed <- tryCatch(
    optparse::parse_args(
      parser, aside$arguments,
      print_help_and_exit = FALSE, positional_arguments = TRUE
    ),
    error = wrong, warning = wrong
  )
  if (parsed$options$help) {
    optparse::print_help(parser)
    return(0L)
  }
  if (isTRUE(command$takes_command) && length(parsed$args) > command$inputs[2]) {
    refuse_usage("if %s is the program, put -- before it", excerpt(parsed$args[-1][1]))
  }
  if (length(parsed$args) < command$inputs[1] || length(parsed$args) > command$inputs[2]) {
    refuse_usage("expected: smpi-zoo %s %s", name, command$usage)
  }
  command$run(parsed$args, c(parsed$options, aside$options))
}

#' Run a command of smpi-zoo
#'
#' The entry point of the `smpi-zoo` command.
#'
#' @param arguments The command's name, then its arguments.
#' @return The exit status: 0 done, 1 failed, 2 wrong usage.
#' @keywords internal
#' @export
main <- function(arguments) {
  say <- function(...) message("smpi-zoo ", arguments[1], ": ", ...)
  tryCatch(
    withCallingHandlers(
      run_command(arguments[1], arguments[-1]),
      smpizoo_warning = function(condition) {
        say("warning: ", conditionMessage(condition))
        invokeRestart("muffleWarning")
      }
    ),
    smpizoo_usage_error = function(condition) {
      say(conditionMessage(condition), sprintf("\nSee `smpi-zoo %s --help`.", arguments[1]))
      2L
    },
    interrupt = function(condition) INTERRUPTED_STATUS,
    error = function(condition) {
      # The reader, such as `head`, has gone.
      if (grepl("SIGPIPE", conditionMessage(condition))) {
        return(1L)
      }
      is_ours <- inherits(condition, "smpizoo_error")
      say(if (!is_ours) "internal error: ", conditionMessage(condition))
      1L
    }
  )
}
