"""Macro F1 of `relations` beside TF-IDF, and reading SKOS beside rdflib's own graph.

python -m benchmarks.relations [--work FOLDER] [--grid eurlex italian] [--seeds N]
"""

import lzma

from rdflib import Graph

from benchmarks.analyses import analysed, argument_parser, print_row
from benchmarks.measure import DATA, cpu_seconds
from sensemill.tasks.taxonomy.reading import read_taxonomy

TAXONOMIES = {"eurlex": DATA / "taxonomy/eurovoc.ttl.xz", "italian": DATA / "taxonomy/italian-headings.csv"}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--grid", nargs="+", default=[], choices=TAXONOMIES, help="Run the grid on these.")
    parser.add_argument("--seeds", type=int, help="Splits to average over. Default: 3.")
    arguments = parser.parse_args()
    for name, taxonomy in TAXONOMIES.items():
        settings = {"taxonomy": taxonomy, "grid": name in arguments.grid, "seeds": arguments.seeds}
        results = analysed(arguments.work, name, "relations", f"{name}-relations", **settings)
        print_row(name, results, "rulings", "macro_f1", "tfidf_macro_f1", "cpu_seconds")
        for row in results["models"]:
            label = f"  {row['representation']}, {row['classifier']}"
            print_row(label, row, "validation_f1", "macro_f1", "macro_f1_deviation")
        if results["link_check"]:
            print_row("  links", results["link_check"], "known_among_best", "known_among_all")
    path = TAXONOMIES["eurlex"]
    ours = cpu_seconds(lambda: read_taxonomy(path), 1)
    peer = cpu_seconds(lambda: Graph().parse(data=lzma.decompress(path.read_bytes())), 1)
    print(f"reading EuroVoc: {ours:.1f} s, rdflib's graph {peer:.1f} s, {peer / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
