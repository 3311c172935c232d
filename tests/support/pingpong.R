# SimGrid's one-way time of each size on a folder's platform, or NULL if it does not get there.
simulated_pingpong <- local({
  program <- NULL
  function(folder, size_bytes, flags = character()) {
    if (is.null(program)) program <<- compile("pingpong.c", "smpicc")
    words <- c(program, sprintf("%.0f", size_bytes))
    result <- simulate_on(folder, words, flags = c("--cfg=smpi/wtime:0", flags))
    time_s <- suppressWarnings(as.numeric(strsplit(result$stdout, "\n")[[1]]))
    if (length(time_s) == length(size_bytes) && !anyNA(time_s)) time_s
  }
})
