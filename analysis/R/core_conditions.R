# Stops for a reason that lies in the input, without R's call.
refuse <- function(format, ..., class = NULL) {
  stop(errorCondition(sprintf(format, ...), class = c(class, "smpizoo_error")))
}

refuse_usage <- function(format, ...) refuse(format, ..., class = "smpizoo_usage_error")

caution <- function(format, ...) {
  warning(warningCondition(sprintf(format, ...), class = "smpizoo_warning"))
}

# A damaged capture must not cost the answers that the timings give.
or_caution <- function(work, consequence, otherwise = NULL) {
  tryCatch(work, smpizoo_error = function(condition) {
    caution("%s; %s", conditionMessage(condition), consequence)
    otherwise
  })
}
