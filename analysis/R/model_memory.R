# The model's `memory`, from the triad's total rates on some numbers of cores that fill a node in
# order. What those do not tell is `assumed`.

# Server processors have 1.5 to 5 MB for each core, in all levels together.
ASSUMED_CACHE_BYTES_PER_CORE <- 2.5e6

# A full node slows a triad by 2.4 to 4.5 times on eight public systems.
ASSUMED_TRIAD_SLOWDOWN <- 3.3

# A core's rate falls until its domain is full, and then stays, since further cores bring their own
# memory. NULL unless the table shows that, with a second domain.
visible_domain_cores <- function(triads) {
  each <- triads$bytes_per_s / triads$cores
  least_later <- rev(cummin(rev(each)))
  is_full <- least_later > 0.97 * each & exceeds(each[1], each, "clear") &
    triads$cores <= max(triads$cores) / 2
  if (any(is_full)) triads$cores[which(is_full)[1]]
}

# The rates of 1, 2, 3... cores of one domain. A core's squared time for a byte is taken to be
# linear in the squared number of cores, which bends from perfect scaling to a saturated memory.
domain_rates <- function(triads, domain_cores) {
  known <- triads[seq_len(min(sum(triads$cores < domain_cores) + 1, nrow(triads))), ]
  x <- pmin(known$cores, domain_cores)^2
  y <- cummax(known$cores / known$bytes_per_s)^2
  cores <- seq_len(domain_cores)
  beyond <- if (length(x) > 1) diff(range(y)) / diff(range(x)) * pmax(cores^2 - max(x), 0) else 0
  within <- if (length(x) > 1) stats::approx(x, y, cores^2, rule = 2)$y else y
  data.frame(cores, bytes_per_s = cores / sqrt(within + beyond))
}

describe_memory <- function(triads, source, cores_per_domain = NULL, cache_bytes = NULL) {
  first <- triads[1, ]
  single <- if (first$cores > 1) {
    slowdown <- min(ASSUMED_TRIAD_SLOWDOWN, sqrt(first$cores))
    data.frame(cores = 1, bytes_per_s = slowdown * first$bytes_per_s / first$cores)
  }
  domain_cores <- cores_per_domain %||% visible_domain_cores(triads) %||% max(triads$cores)
  is_assumed <- c(
    cache = is.null(cache_bytes), domains = is.null(cores_per_domain),
    single_core = !is.null(single)
  )
  Filter(length, list(
    source = source, triads = triads, rates = domain_rates(rbind(single, triads), domain_cores),
    cores = max(triads$cores, domain_cores), cores_per_domain = domain_cores,
    cache_bytes = cache_bytes %||% (ASSUMED_CACHE_BYTES_PER_CORE * domain_cores),
    assumed = names(which(is_assumed))
  ))
}
