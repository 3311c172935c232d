# The colours of plots and traces.

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS <- c(
  grey = "#8c8c8c", blue = "#0072B2", red = "#D55E00", green = "#009E73", orange = "#E69F00",
  purple = "#CC79A7", sky = "#56B4E9"
)
