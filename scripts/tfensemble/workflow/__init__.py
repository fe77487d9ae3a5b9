"""What the Snakefile needs while it is parsed. Nothing here imports Snakemake, and parsing stays light."""
