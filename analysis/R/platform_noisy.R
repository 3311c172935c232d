# The platform library, which draws the noise and keeps the curve inside a node apart. Its source is
# the same for every model: inst/platform-noisy.cpp, which also says how it reads the tables.

NOISY_FORMAT <- 1

# The library answers for these, and SimGrid refuses to have both.
CALLBACK_OPTIONS <- c("smpi/os", "smpi/or", "smpi/ois", "smpi/lat-factor", "smpi/bw-factor")

noisy_file <- function(folder, extension) file.path(folder, paste0("platform-noisy.", extension))

noise_table <- function(noise) {
  if (is.null(noise)) {
    return(rbind(c(0, rep(1, length(NOISE_PROBABILITIES)))))
  }
  cbind(noise$bands$from_bytes, noise_quantiles(noise, NOISE_PROBABILITIES))
}

table_lines <- function(name, cells) {
  cells <- as.data.frame(cells)
  words <- lapply(cells, sprintf, fmt = "%.12g")
  c(paste(name, nrow(cells), ncol(cells)), do.call(paste, unname(words)))
}

library_tables <- function(name, solved, noise) {
  noisy <- c("pingpong", "send", "recv", "isend")
  tables <- c(
    solved[c("send", "recv", "isend", "transfer")],
    stats::setNames(
      lapply(noisy, \(operation) noise_table(noise[[operation]])), paste0("noise.", noisy)
    )
  )
  stats::setNames(tables, paste0(name, ".", names(tables)))
}

# Only the ping-pong is measured inside a node. Sends and receives there cost what they do between
# nodes, as far as the one-way time has room, and vary as it does.
local_tables <- function(model) {
  local <- model
  local$curves$pingpong <- model$inside$pingpong
  local$range_bytes[2] <- max(model$range_bytes, model$inside$range_bytes)
  solved <- solve_smpi(local, nominal_link(local))
  solved$isend <- solved$send
  noise <- model$inside$noise
  library_tables("local", solved, list(pingpong = noise, send = noise, recv = noise, isend = noise))
}

noisy_tables <- function(model) {
  link <- nominal_link(model)
  c(
    list(
      format_version = NOISY_FORMAT, nominal_link = link, probabilities = rbind(NOISE_PROBABILITIES)
    ),
    library_tables("network", solve_smpi(model, link), model$noise),
    if (!is.null(model$inside)) local_tables(model)
  )
}

# The library's source, with the export's own constants.
noisy_source <- function() {
  lines <- readLines(system.file("platform-noisy.cpp", package = "smpizoo"))
  constants <- list(
    FORMAT_VERSION = NOISY_FORMAT, ENVELOPE_BYTES = ENVELOPE_BYTES,
    SMALLEST_LATENCY_FACTOR = SMALLEST_LATENCY_FACTOR,
    SMALLEST_TRANSFER_PART = SMALLEST_TRANSFER_PART
  )
  definitions <- sprintf("constexpr double %s = %s;", names(constants), constants)
  at <- grep("^extern const double", lines)
  append(lines[-at], definitions, at[1] - 1)
}

# Against the SimGrid whose smpirun is on the PATH, which a module may have put anywhere.
compile_library <- function(source, library) {
  smpirun <- Sys.which("smpirun")
  prefix <- if (nzchar(smpirun)) dirname(dirname(normalizePath(smpirun)))
  folders <- file.path(prefix, c("lib", "lib64"))
  write_atomically(library, function(draft) {
    words <- c(
      "-std=c++17", "-O1", "-shared", "-fPIC", sprintf("-I%s/include", prefix),
      normalizePath(source), "-o", draft, sprintf("-L%s", folders),
      sprintf("-Wl,-rpath,%s", folders), "-lsimgrid", "-ldl"
    )
    command <- paste(Sys.getenv("CXX", "c++"), paste(shQuote(words), collapse = " "), "2>&1")
    output <- suppressWarnings(system(paste(command, "|| exit 1"), intern = TRUE))
    if (!is.null(attr(output, "status"))) {
      refuse(
        "%s. It needs a C++ compiler and SimGrid's headers; the top of %s says how to build it",
        c(grep("error", output, value = TRUE), output)[1], source
      )
    }
  })
}

# Unless `is_asked`, this only keeps an earlier export in `folder` up to date.
export_noisy <- function(model, platform, path, is_asked, folder) {
  if (!is_asked && !file.exists(noisy_file(folder, "txt"))) {
    return(invisible())
  }
  if (is.null(model$noise)) {
    caution("this input has no single samples to take noise from: the library will draw none")
  }
  platform$config <- platform$config[!names(platform$config) %in% CALLBACK_OPTIONS]
  write_simgrid(without_mechanisms(platform), path, stem = "platform-noisy")
  tables <- noisy_tables(model)
  write_text(unlist(Map(table_lines, names(tables), tables)), noisy_file(path, "txt"))
  if (is_asked) {
    write_text(noisy_source(), noisy_file(path, "cpp"))
    compile_library(noisy_file(path, "cpp"), noisy_file(path, "so"))
  }
}
