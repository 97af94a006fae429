"""The subcommands of `homein`."""
