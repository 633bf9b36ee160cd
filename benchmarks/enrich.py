"""How often `enrich` puts a hidden leaf back under its parent, beside string matching.

python -m benchmarks.enrich [--work FOLDER]
"""

from benchmarks.analyses import analysed, argument_parser, print_row
from benchmarks.measure import DATA

CASES = (("eurovoc", "eurlex"), ("stw", "bgh"))
FIGURES = ("accuracy", "baseline_accuracy", "top_five", "baseline_top_five", "surest_quarter_accuracy")


def main() -> None:
    work = argument_parser(__doc__).parse_args().work
    for taxonomy, rulings in CASES:
        path = DATA / f"taxonomy/{taxonomy}.ttl.xz"
        results = analysed(work, rulings, "enrich", f"{taxonomy}-enrich", taxonomy=path)
        print_row(taxonomy, results, "language", "hidden_leaves", *FIGURES, "proposals", "cpu_seconds")


if __name__ == "__main__":
    main()
