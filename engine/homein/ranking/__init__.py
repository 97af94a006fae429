"""From a task to ranked files and ranked chunks: analysis, signals and the fitted weights that join them."""
