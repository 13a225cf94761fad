"""The formats of networks with numbers, a module each."""
