"""The commands that need no config and no Snakemake. Each module that `cli.py` names has a `main(arguments)`."""
