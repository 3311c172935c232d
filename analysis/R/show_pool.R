# What a pool says of its runs, for the terminal, the page and compare.

pool_sentences <- function(pool) {
  unusable <- sprintf("%s (%s)", pool$runs$run, pool$runs$use)[!nzchar(pool$runs$hosts)]
  c(
    sprintf(
      "Pooled %d of %d runs%s.", sum(pool$runs$use == "pooled"), nrow(pool$runs),
      paste0("", sprintf(" of the setting %s", pool$setting))
    ),
    fault_sentences(pool$runs),
    if (length(unusable)) sprintf("Not used: %s.", list_some(unusable))
  )
}

runs_columns <- function(pool) {
  runs <- pool$runs
  list(
    run = runs$run, hosts = runs$hosts, samples = ifelse(is.na(runs$samples), "-", runs$samples),
    use = paste0(runs$use, ifelse(runs$finished == "no", ", partial", "")), note = runs$note
  )
}

# The pooled runs' one-way times by decade, or NULL for fewer than two.
spread_columns <- function(pool) {
  spread <- pool$spread[pool$spread$run %in% pool$runs$run[pool$runs$use == "pooled"], ]
  if (length(unique(spread$run)) < 2) {
    return(NULL)
  }
  decades <- split(spread, spread$from_bytes)
  over <- function(summarise) vapply(decades, function(rows) summarise(rows$time_s), 1)
  list(
    sizes = vapply(decades, function(rows) format_range(rows[1, ]), ""),
    runs = over(length), median = format_seconds(over(median)),
    fastest = format_seconds(over(min)), slowest = format_seconds(over(max)),
    spread = format_percent(over(function(time_s) expm1(stats::sd(log(time_s)))))
  )
}

format_pool <- function(pool) {
  spread <- spread_columns(pool)
  c(
    format_table(runs_columns(pool), left = c("run", "hosts", "use", "note")),
    if (length(spread)) {
      c("One-way time across the pooled runs (spread: standard deviation)", format_table(spread))
    },
    pool_sentences(pool)
  )
}

# A sentence for each node, pair or run that was left out. `runs` has the verdicts and the names.
fault_sentences <- function(runs) {
  odd <- runs[runs$use != "pooled" & nzchar(runs$culprit), ]
  if (!NROW(odd)) {
    return(character())
  }
  fault <- paste(odd$use, odd$culprit)
  vapply(split(odd, factor(fault, unique(fault))), function(part) {
    shown <- paste0(part$run, ifelse(nzchar(part$note), sprintf(" (%s)", part$note), ""))
    sprintf(
      "%s%s: %s%s. Left out: %s.", toupper(substr(part$use[1], 1, 1)), substring(part$use[1], 2),
      if (endsWith(part$use[1], "run")) "on " else "", part$culprit[1], list_some(shown, 4)
    )
  }, "", USE.NAMES = FALSE)
}
