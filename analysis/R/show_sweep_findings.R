# What a user is told while a long simulation runs, and of its steps and its memory.

MEMORY_ADVICE <- paste(
  "A trace needs none of the program's arrays: make one where they fit, with --record or with",
  "`smpi-zoo spy --fold --trace` on several nodes, and give it to --trace"
)

format_duration <- function(seconds) {
  scales <- c(s = 1, min = 60, h = 3600, days = 86400)
  scale <- scales[max(findInterval(seconds, 2 * scales), 1)]
  paste(format_whole(max(seconds / scale, 1)), names(scale))
}

format_progress <- function(progress) {
  needs <- c(
    if (!is.null(progress$left_s)) format_duration(progress$left_s),
    if (!is.null(progress$peak_bytes)) {
      paste(format_bytes(signif(progress$peak_bytes, 2)), "of memory")
    }
  )
  paste0(
    sprintf("%d of %d %s done", progress$done, progress$total, progress$unit),
    if (length(needs)) paste("; the rest needs about", paste(needs, collapse = " and "))
  )
}

format_stepping <- function(fit) {
  if (!is.null(fit)) {
    format_paragraph(indent = 0, sprintf(
      "From runs of %s steps: %s of set-up, and %s for each of %s steps.", toString(fit$counts),
      format_seconds(fit$setup_s), format_seconds(fit$step_s), format_count(fit$steps)
    ))
  }
}

sweep_wordings <- function() {
  list(
    run_out_of_memory = paste("the simulation ran out of memory.", MEMORY_ADVICE),
    run_too_large = \(found) {
      sprintf(
        paste(
          "%s ranks would take %s of memory or more, and %s may be used here. %s. To go on",
          "regardless, give --without watchdog"
        ),
        format_count(found$ranks), format_bytes(found$needed_bytes),
        format_bytes(found$machine_bytes), MEMORY_ADVICE
      )
    },
    memory_short = \(found) {
      sprintf(
        "the ranks took %s, so about %.0f fit in this machine; a replay with --trace needs less",
        format_bytes(found$peak_bytes), found$most_ranks
      )
    },
    steps_unseen = \(found) {
      sprintf(paste(
        "runs of %s steps show no growth in time. Either {steps} is not where the program takes",
        "their number, or its set-up hides them: simulate it without --steps"
      ), toString(found$counts))
    },
    steps_changing = \(found) {
      sprintf(
        paste(
          "the step keeps changing: it takes %s from step %d to %d, and %s from there to %d. The",
          "prediction takes it to stay so, and the range to go on changing"
        ),
        format_seconds(found$step_s[1]), found$counts[1], found$counts[2],
        format_seconds(found$step_s[2]), found$counts[3]
      )
    },
    timed_in_turn = paste(
      "runs whose computing is timed take turns on this machine, so --jobs speeds up only replays.",
      "In a Slurm allocation, each node takes one"
    ),
    executed_for_each_network = paste(
      "a replay cannot stand for this program, so each network executed it anew, and the points",
      "differ by the noise of its computing too"
    )
  )
}
