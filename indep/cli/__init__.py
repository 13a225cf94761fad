"""The command line. `main` runs the commands that the modules of `commands` register."""
