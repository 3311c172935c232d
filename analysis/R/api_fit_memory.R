# The part of a fit's request that describes the nodes' memory: the `file`, its `cache_bytes` and
# its `cores_per_domain`.

CACHE_RANGE_BYTES <- c(64e3, 8e9)

# The file is read before the long work of a fit.
read_memory_request <- function(request) {
  require_count(request$cores_per_domain, "cores_per_domain", MOST_MEMORY_CORES)
  cache_bytes <- request$cache_bytes
  if (!is.null(cache_bytes) && !isTRUE(findInterval(cache_bytes, CACHE_RANGE_BYTES) == 1)) {
    refuse_usage(
      "--cache takes the size of a domain's caches, such as 50MB, from %s",
      format_size_range(CACHE_RANGE_BYTES[1], CACHE_RANGE_BYTES[2])
    )
  }
  has_file <- !is.null(request$file) && request$file != "none"
  Filter(length, c(request, list(triads = if (has_file) read_triads(request$file))))
}

# A fit that names no file keeps the memory that the `last` fit was given.
with_memory_request <- function(model, request, last) {
  memory <- model[["memory"]]
  if (!is.null(request$triads)) {
    memory <- describe_memory(request$triads, basename(request$file))
  } else if (is.null(request$file) && isTRUE(last[["memory"]]$is_given)) {
    memory <- last[["memory"]]
    message(sprintf("Kept the last fit's memory (%s); `--memory none` drops it", memory$source))
  }
  is_changed <- !is.null(request$triads) || length(c(request$cache_bytes, request$cores_per_domain))
  if (is_changed) {
    if (is.null(memory)) {
      refuse_usage("--cache and --cores-per-domain need --memory: the campaign has no such rates")
    }
    known <- function(name, assumption) {
      request[[name]] %||% if (!assumption %in% memory$assumed) memory[[name]]
    }
    memory <- c(is_given = TRUE, describe_memory(
      memory$triads, memory$source, known("cores_per_domain", "domains"),
      known("cache_bytes", "cache")
    ))
  }
  model[["memory"]] <- memory
  model
}
